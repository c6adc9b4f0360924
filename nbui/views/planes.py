"""The two features in view, and each model refitted on them."""

from itertools import islice

from nbcore import NaiveBayes
from nbcore.inspection.plane import Axis, Plane, Surface
from nbui.charts.style import LOGISTIC, TAN
from nbui.lab import Lab
from nbui.params import PAINTED

PAD = 4.0  # painted points lie within ± this


def candidates(lab: Lab) -> dict[str, tuple[str, str | None]]:
    """What can go on an axis, most telling first: each column, and each word of a text."""

    def work() -> dict[str, tuple[str, str | None]]:
        columns = [name for name in lab.data.rows.names if name in lab.star.counted.owner_]
        if len(columns) == 2 and not any(map(lab.is_text, columns)):  # nothing to choose, so keep the table's order
            return {column: (column, None) for column in columns}
        found = [(bits, column, (column, None)) for column, bits in lab.ranking.items() if not lab.is_text(column)]
        for column in filter(lab.is_text, lab.features):
            found += [(bits, f"{column}: {word}", (column, word)) for word, bits in lab.words(column).items()]
        found.sort(key=lambda entry: -entry[0])
        return {name: source for _, name, source in found}

    return lab.cached("candidates", lab.star.counting, work)


def axes(lab: Lab) -> tuple[str, str | None]:
    names = candidates(lab)
    first = list(islice(names, 2))
    x = lab.pick("x", [lab["x"]] if lab["x"] in names else first)
    others = [name for name in (lab["y"], *first) if name in names and name != x]
    return x, lab.pick("y", others) if others else None


def _span(lab: Lab) -> float | None:
    """Beside the pad, the charts have its axes."""
    return PAD if lab["data"] == PAINTED or lab["view"] == "paint" else None


def place_key(lab: Lab) -> list[object]:
    return [*axes(lab), _span(lab)]


def plane_of(lab: Lab) -> Plane:
    def work() -> Plane:
        (rows, y), span = lab.data.sample, _span(lab)
        sides = [
            Axis.of(lab.star.counted, rows, *candidates(lab)[name], span) if name else Axis.blank(len(rows))
            for name in axes(lab)
        ]
        return Plane(sides[0], sides[1], y)

    return lab.cached("plane", [lab.star.counting, place_key(lab)], work)


def surface_of(lab: Lab, model: str) -> Surface:
    flat = plane_of(lab)
    if model == LOGISTIC:
        return lab.cached(
            "logistic surface", [repr(lab.rival), place_key(lab)], lambda: flat.surface(flat.fit(lab.rival)), "Fitting"
        )
    chosen = lab.having(tan=model == TAN)
    counted = lab.cached(
        "plane model", [chosen.counting, place_key(lab)], lambda: flat.fit(NaiveBayes(**chosen.counting))
    )
    assert isinstance(counted, NaiveBayes)
    # Two Gaussian columns are not smoothed, so their picture need not be made again when α moves.
    smoothed = any(factor.uses_alpha for factor in counted.factors_)
    key = [{name: value for name, value in chosen.arguments.items() if smoothed or name != "alpha"}, place_key(lab)]
    return lab.cached("surface", key, lambda: flat.surface(counted.smoothed(**chosen.smoothing)))
