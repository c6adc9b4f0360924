"""The app without a browser."""

import html
import json
import re
from pathlib import Path

import pyarrow as pa
from streamlit.testing.v1 import AppTest

from nbui.params import encode

ROOT = Path(__file__).parent.parent
VIEWS = {
    "overview": [None],
    "data": [None],
    "probabilities": [None],
    "weights": ["pair", "each", "counts", "row"],
    "dirichlet": ["table", "density", "rows", "alpha"],
    "boundary": ["panels", "lines", "odds", "paint"],
    "predict": ["worked", "libraries", "python", "file"],
    "compare": ["scores", "errors", "threshold", "calibration", "learning", "alpha", "copies"],
    "graph": ["graph", "draw", "sample", "pairs", "tree"],
    "lessons": [None],
}
EVERY_VIEW = [(page, view) for page, views in VIEWS.items() for view in views]


def checked(app):
    """Run, and insist on no traceback, no NaN and no empty chart."""
    app.run()
    assert not app.exception, "\n".join([app.exception[0].value, *app.exception[0].stack_trace[-6:]])
    assert not re.search(r"\b(nan|inf)\b", text(app) + " ".join(formula.value for formula in app.latex)), text(app)
    for title, frames in charts(app).items():
        assert len(frames["rows"]), f"{title} is empty"
        for frame in frames.values():
            numbers = frame.select_dtypes("number")
            assert (numbers.abs() < float("inf")).all().all(), f"{title} would draw NaN or ∞"
    return app


def visit(page, **link):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=300)
    if page != "overview":
        app.switch_page(f"pages/{page}.py")
    app.query_params.update({name: encode(value) for name, value in link.items() if value is not None})
    return checked(app)


def go(app, page, **choices):
    """Change page within a visit, then make choices there."""
    checked(app.switch_page(f"pages/{page}.py"))
    return choose(app, **choices) if choices else app


def choose(app, **choices):
    app.session_state["state"].update(choices)
    return checked(app)


def upload(app, content, name="mine.csv"):
    content = content.encode() if isinstance(content, str) else content
    app.sidebar.file_uploader[0].set_value((name, content, "text/csv"))
    return checked(app)


def control(app, kind, label):
    return next(widget for widget in app.get(kind) if widget.label == label)


def click(app, label):
    control(app, "button", label).click()
    return checked(app)


def text(app):
    bodies = " ".join(element.proto.body for element in app.get("html"))
    bodies = re.sub(r"<style>.*?</script>|<style>.*?</style>|</?(b|span)\b[^>]*>", "", bodies, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", bodies)).split())


def charts(app):
    """Each chart's frames, by its title."""
    return {
        chart.proto.alt or json.loads(chart.proto.spec)["description"]: {
            dataset.name: pa.ipc.open_stream(dataset.data.data).read_pandas() for dataset in chart.proto.datasets
        }
        for chart in app.get("vega_lite_chart")
    }


def address(app):
    return dict(app.session_state["state"].address)
