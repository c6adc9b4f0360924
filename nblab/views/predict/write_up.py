"""The worked solution in full, to print or to hand in."""

from collections.abc import Sequence

from nbcore.inspection.other_solutions import spode_solutions
from nbcore.inspection.solution import Solution
from nblab.documents import Blocks, Formula, Heading, Row, Table, aside, b, say
from nblab.documents.downloads import document_downloads
from nblab.formats import cell, cut, number
from nblab.language import _, ngettext
from nblab.study import Study
from nblab.views.predict import fractions, remarks
from nblab.views.predict.answer import verdict
from nblab.views.predict.estimates import gaussian_estimates
from nblab.views.predict.spodes import votes
from nblab.views.predict.substitution import normalising, substitution
from nblab.views.predict.working import origins, shown_classes, working_table

MOST_ROWS = 30  # a longer table is shown only by its start
FIRST_ROWS = 5
MOST_COLUMNS = 10
LONGEST_CELL = 70


def downloads(study: Study) -> Blocks:
    yield Row(document_downloads(_("Worked solution"), lambda: write_up(study)))


def write_up(study: Study) -> Blocks:
    found = study.query.solution
    classes = shown_classes(found, *study.classes.pair(found.ranking))
    yield Heading(_("The table"))
    yield from _table(study)
    yield Heading(_("The question"))
    yield from _question(study)
    if spodes := spode_solutions(study.query.model, study.query.as_rows):
        yield from _averaged(study, {column: solution for column, (_share, solution) in spodes.items()})
    else:
        yield from _multiplied(study, found, classes)
    yield Heading(_("The conclusion"))
    yield from verdict(study)


def _table(study: Study) -> Blocks:
    data = study.data
    used = study.features.in_table_order
    columns = used if len(used) <= MOST_COLUMNS else study.features.names[:MOST_COLUMNS]
    shown = len(data.rows) if len(data.rows) <= MOST_ROWS else FIRST_ROWS
    yield say(
        ngettext("{table} has {n:,} row.", "{table} has {n:,} rows.", len(data.rows), table=b(study.source.title)),
        _("The class is {target}.", target=b(study.target)),
        shown < len(data.rows) and _("These are the first {rows}.", rows=shown),
        len(columns) < len(used)
        and _(
            "Only its {shown} most telling features of {features:,} are shown.", shown=len(columns), features=len(used)
        ),
        study.query.is_held
        and _("The model is counted without row {row:,} and the rest of its fold.", row=study.query.row),
    )
    rows = []
    for i in range(shown):
        cells = data.row(i + 1)
        k = data.y.codes[i]
        rows.append([i + 1, *_texts(cells, columns), study.classes.names[k] if k >= 0 else ""])
        if data.y.weights is not None:
            rows[-1].append(number(data.y.weights[i], 7))
    weights = [] if data.y.weights is None else [_("times counted")]
    yield Table([_("row"), *columns, study.target, *weights], rows)


def _texts(cells: dict[str, object], columns: Sequence[str]) -> list[str]:
    return [cut(cell(cells.get(column)), LONGEST_CELL) for column in columns]


def _question(study: Study) -> Blocks:
    cells = study.query.cells
    columns = [column for column in study.features.in_table_order if column in cells]
    if not columns:
        yield say(_("Which class is a row about which nothing is known?"))
        return
    yield say(_("Which class is this row?"))
    for start in range(0, min(len(columns), 3 * MOST_COLUMNS), MOST_COLUMNS):
        some = columns[start : start + MOST_COLUMNS]
        yield Table(some, [[cell(cells[column]) for column in some]])
    if (more := len(columns) - 3 * MOST_COLUMNS) > 0:
        yield aside(ngettext("{n:,} more column is not shown.", "{n:,} more columns are not shown.", more))


def _multiplied(study: Study, found: Solution, classes: Sequence[int]) -> Blocks:
    yield Heading(_("The formula"))
    yield from _formula(study, found)
    yield from gaussian_estimates(study, found, classes)
    yield Heading(_("The counts"))
    yield say(remarks.smoothing(study, found, advise=False), *remarks.left_out(found))
    yield origins(study, found)
    yield Heading(_("The substitution"))
    if len(classes) < len(found.joint):
        yield say(
            _(
                "{shown} of the {classes} classes are shown; the sum is over all.",
                shown=len(classes),
                classes=len(found.joint),
            )
        )
    for k in classes:
        yield from substitution(study, found, k)
    yield from normalising(study, found, classes)


def _formula(study: Study, found: Solution) -> Blocks:
    model = study.query.model
    if not model.uses_prior:
        yield say(
            _("The complement model uses no prior. It divides by each word's probability θ in all the other classes.")
        )
        yield Formula(r"p(k \mid x) \propto \prod_i \theta_{\bar{k}i}^{-x_i}")
        return
    term = r"p(x_i \mid k)"
    if model.settings_.tan:
        yield say(_("By Bayes' rule, with each feature depending on the class and on at most one parent feature:"))
        term = r"p(x_i \mid k, x_{\mathrm{pa}(i)})"
    else:
        yield say(_("By Bayes' rule, with the features taken as independent within a class:"))
    if any(line.weight != 1 for line in found.lines):
        term += "^{v_i}"
    yield Formula(rf"p(k \mid x) \propto p(k) \prod_i {term}")
    yield say(
        any(line.weight != 1 for line in found.lines) and _("Each factor is raised to its feature's weight v."),
        any(line.partner is not None for line in found.lines)
        and _("A pair of features that act together has a factor of its own too."),
    )


def _averaged(study: Study, spodes: dict[str, Solution]) -> Blocks:
    yield Heading(_("The formula"))
    yield say(_("Each feature in turn is the superparent of all the others, and the products are added up:"))
    yield Formula(r"p(k \mid x) \propto \sum_i p(k, x_i) \prod_{j \ne i} p(x_j \mid k, x_i)")
    yield say(remarks.smoothing(study, next(iter(spodes.values())), advise=False))
    yield Heading(_("The substitution"))
    for column, found in list(spodes.items())[: fractions.MOST_PRODUCT]:
        yield say(_("With {column} as the superparent:", column=b(column)))
        yield working_table(study, found)
    yield from votes(study)
