"""Names that mean something in JavaScript or Markdown are text, on screen and in exports."""

import numpy as np
import pandas as pd
import pytest

import nblab
from nblab.charts.style import VEGA_KEYWORDS
from nblab.documents import Figure
from nblab.documents.figures import to_svg

pytestmark = pytest.mark.slow
rng = np.random.default_rng(0)
K = np.arange(60) % 3
TABLE = pd.DataFrame(
    {
        "colour:red": np.array(["if", "10:30", "valueOf"])[(K + rng.integers(2, size=60)) % 3],
        "__proto__": np.array(["toString", "a:b[c]"])[(K + rng.integers(2, size=60)) // 2],
        "constructor": K + rng.normal(size=60),
        "if": K + rng.normal(size=60),
        "class": np.array(["if", "__proto__", "to:String"])[K],
    }
)


@pytest.mark.parametrize("name", sorted(VEGA_KEYWORDS))
def test_exported_figures_name_the_column_and_the_class(name):
    frame = pd.DataFrame({name: TABLE["if"], "y": np.where(K, name, "other")})
    figures = nblab.show("probabilities", frame, target="y").find(Figure)
    assert len(figures) > 1
    assert all(f">{name}<" in to_svg(figure) for figure in figures)


def test_pages_draw_and_label_them(screen):
    tab = screen().open("").upload(TABLE.to_csv(index=False))
    for page in ("probabilities", "weights", "boundary", "dirichlet", "graph", "data"):
        for _view in tab.go(page).tabs():
            assert "[object" not in tab.text
    tab.go("predict")
    for name in TABLE.columns[:-1]:
        assert name in tab.main.get_by_test_id("stWidgetLabel").all_inner_texts()
