import re

import altair as alt
import pandas as pd
import pytest

from nblab.documents import AltairFigure
from nblab.documents.figures import to_svg

SIZES = pd.DataFrame({"class": ["No", "Yes"], "rows": [5, 9]})


def bars(frame=SIZES):
    return alt.Chart(frame).mark_bar().encode(x="rows", y="class")


RULE = alt.Chart(pd.DataFrame({"mean": [7.0]})).mark_rule().encode(x="mean")


@pytest.mark.parametrize(
    "chart",
    [bars(), bars() + RULE, bars() | RULE, bars().facet(row="class")],
    ids=["one", "layers", "beside", "facets"],
)
def test_a_plain_altair_chart_becomes_an_image_and_a_table(chart):
    before = chart.to_dict()
    figure = AltairFigure("Sizes", chart)
    svg = to_svg(figure)
    no, yes = sorted(float(width) for width in re.findall(r' d="M0,[\d.]+h([\d.]+)v[\d.]+h-[\d.]+Z" fill="#', svg))
    assert no / yes == pytest.approx(5 / 9)
    assert ">Sizes<" in svg
    assert figure.frame().to_dict("list") == SIZES.to_dict("list")
    assert chart.to_dict() == before


def test_other_data_keep_the_spec():
    first, second = AltairFigure("Sizes", bars()), AltairFigure("Sizes", bars(SIZES.assign(rows=[1, 2])))
    assert first.spec() == second.spec()
    assert second.columns()["rows"]["rows"] == [1, 2]
