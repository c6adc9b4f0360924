"""The script that draws the live figures, in the app, in a notebook and in a file.

Its files share one scope, and none reaches the network. `element.js` says how a gesture becomes a drawing.
"""

import json
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
SHARED = ("arithmetic", "drawing", "parts", "sentences", "plane", "element")


@cache
def live_script() -> str:
    """JavaScript that defines the element <nb-live>, unless the page has it already."""
    figures = sorted(path.stem for path in FOLDER.glob("*.js") if path.stem not in SHARED)
    own_styles = [name for name in figures if (FOLDER / f"{name}.css").exists()]
    code = "\n".join((FOLDER / f"{name}.js").read_text("utf-8") for name in (*SHARED, *figures))
    style = json.dumps("\n".join((FOLDER / f"{name}.css").read_text("utf-8") for name in ("live", *own_styles)))
    # The element is defined last, since that draws at once any that the page has.
    define = 'customElements.define("nb-live", LiveFigure);'
    return f'if (!customElements.get("nb-live")) (() => {{\nconst STYLE = {style};\n{code}\n{define}\n}})();'
