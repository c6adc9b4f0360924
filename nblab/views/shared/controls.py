"""The controls that several pages use: of any link parameter, of a library's conventions, the model and the query."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import floor, log10
from typing import Any

from nbcore.conventions import CONVENTIONS
from nbcore.fitting.estimator import Classifier
from nbcore.settings import MDL
from nblab.documents import (
    Blocks,
    Button,
    Control,
    Fold,
    NumberBox,
    Row,
    Select,
    SelectMany,
    Slider,
    TextBox,
    Toggle,
    note,
)
from nblab.formats import capital, cut, listing
from nblab.language import _
from nblab.state.links.choices import Change, Changes, Choices
from nblab.state.links.params import PARAMS
from nblab.state.links.parsers import Number
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC
from nblab.state.study.query import with_cells

OURS = "Naive Bayes Lab"
PARAM_OF = {param.argument: name for name, param in PARAMS.items() if param.argument}

ALL_IN_VIEW = 8  # with more features than this, only the most informative are in view
MAX_QUERY_FEATURES = 5
IN_FOLD = 64
BLANK = ""


def _words(name: str) -> dict[str, Any]:
    return {"param": name, "label": PARAMS[name].label, "help": PARAMS[name].help}


def _span(name: str) -> Number:
    span = PARAMS[name].parse
    assert isinstance(span, Number)
    return span


def toggle(study: Study, name: str, **options: Any) -> Toggle:
    shown: dict[str, Any] = {"value": bool(study[name])}
    return Toggle(**_words(name) | shown | options)


def slider(study: Study, name: str, **options: Any) -> Slider:
    span = _span(name)
    usual = {"value": study[name], "low": span.low, "high": span.high, "step": span.step, "stops": span.stops}
    return Slider(**_words(name) | usual | options)


def number(study: Study, name: str, **options: Any) -> NumberBox:
    span = _span(name)
    usual = {"value": study[name], "low": span.low, "high": span.high, "step": span.step, "whole": span.step == 1}
    if PARAMS[name].default is None:
        usual["placeholder"] = _("none")
    return NumberBox(**_words(name) | usual | options)


def select(name: str, value: Any, options: Sequence[Any] | Mapping[Any, str], **more: Any) -> Select:
    return Select(value=value, options=options, **_words(name) | more)


def select_many(name: str, values: Sequence[str], options: Sequence[str], **more: Any) -> SelectMany:
    return SelectMany(value=list(values), options=options, **_words(name) | more)


def bins(study: Study, **options: Any) -> Select:
    counts = range(int(_span("bins").low), int(_span("bins").high) + 1)
    equal = {n: _("{n} bin of equal counts", "{n} bins of equal counts", n=n) for n in counts}
    return select("bins", study["bins"], {MDL: _("supervised (MDL)"), **equal}, **options)


def class_pair(study: Study, k: int, j: int) -> Blocks:
    """Which two classes a difference is between, where there is a choice."""
    names = study.classes.names
    if len(names) == 2:
        return
    first, second = names[k], names[j]

    def favour(new: str) -> Changes:
        return {"for": new, "against": first if new == second else second}

    yield select("for", first, names, store=favour, width=170)
    others = [name for name in names if name != first]
    yield select("against", second, others, store=lambda new: {"for": first, "against": new}, width=170)


def feature_picker(study: Study, options: Sequence[str] | None = None, column: str | None = None) -> Blocks:
    """A feature and, if it is a text, one of its words."""
    features = study.features
    column = column or features.chosen
    yield select("feature", column, list(options or features.names), width=240)
    if column in features.texts:
        yield select("word", features.word(column), features.words(column).index.tolist(), width=170)


def next_button(label: str, name: str, last: int, **options: Any) -> Button:
    """Adds one to a choice as it is then, which a click during a run may find changed."""
    return Button(label, lambda choices: {name: min(choices[name] + 1, last)}, **options)


def family_button(label: str, families: Mapping[str, str], **changes: Any) -> Button:
    """Gives some columns other families."""

    def change(choices: Choices) -> Changes:
        return {"families": (choices["families"] or {}) | dict(families), **changes}

    return Button(label, change)


def counts_button(study: Study, columns: Sequence[str]) -> Button:
    """Gives these columns the nearest families that count."""
    features = [study.features[column] for column in columns]
    label = _("Use plain counts") if any(feature.in_bag for feature in features) else _("Cut into bins")
    return family_button(label, {feature.name: feature.nearest_counted for feature in features}, tfidf=False)


def conventions_picker(study: Study, **options: Any) -> Select:
    bundles = _bundles(study)
    matching = [title for title, bundle in bundles.items() if all(study[name] == bundle[name] for name in bundle)]
    current = matching[0] if matching else _("Your own settings")
    return Select(
        label=_("Conventions of"),
        value=current,
        options=list(dict.fromkeys([*bundles, current])),
        store=lambda title: bundles.get(title, {}),
        help=_("Sets α, the class prior's α, the variances and the handling of zeros to that library's defaults."),
        **options,
    )


def _bundles(study: Study) -> dict[str, dict[str, Any]]:
    """Each library's choices. Libraries that agree on all of them share an entry."""
    theirs = {
        library.title: {PARAM_OF[name]: value for name, value in library.changes(study.models.counted).items()}
        for library in CONVENTIONS.values()
    }
    ours = {name: PARAMS[name].default for bundle in theirs.values() for name in bundle}
    bundles = {OURS: ours} | {title: ours | bundle | {"ddof": bool(bundle["ddof"])} for title, bundle in theirs.items()}
    return {listing(title for title in bundles if bundles[title] == bundle): bundle for bundle in bundles.values()}


def model_picker(study: Study, width: int = 240) -> Select:
    names = {"chosen": capital(study.models.kind.name), LOGISTIC.id: capital(LOGISTIC.name)}
    return select("use", study["use"], names, width=width)


def decision_rule(model: Classifier) -> str:
    """Nothing, if it is simply the most probable class."""
    usage = model.usage_
    if usage.costs:
        return _("Each row is given the class of least expected cost, which need not be its most probable class.")
    if usage.threshold:
        name, threshold = usage.threshold
        return _(
            "A row is called {name} when its probability is at least {threshold:g}.", name=name, threshold=threshold
        )
    return ""


def row_picker(study: Study) -> NumberBox:
    def store(number: int | None) -> Changes:
        return {"row": number, "query": None, "held": study["held"] and number is not None}

    last = len(study.data.rows)
    words = {"label": _("Ask about row"), "placeholder": _("1 to {last}", last=last)}
    width = 125 + 9 * len(str(last))
    return number(study, "row", value=study.query.row, store=store, high=last, width=width, **words)


def query_editor(study: Study) -> Blocks:
    """The features in the table's order; if there are many, the most informative first and the rest folded away."""
    in_view = study.features.in_table_order
    others: list[str] = []
    if len(in_view) > ALL_IN_VIEW:
        in_view = study.features.names[:MAX_QUERY_FEATURES]
        others = study.features.names[MAX_QUERY_FEATURES:]
    width = 120 if len(in_view) > MAX_QUERY_FEATURES else 140
    held = [toggle(study, "held")] if study.query.can_be_held and not study["projector"] else []
    yield Row([row_picker(study), *(_cell(study, column, width) for column in in_view), *held])
    if study["held"] and study.query.can_be_held and not study.query.is_held:
        yield note(
            _("Its fold holds a whole class, which the model then cannot know. This is the model of all the rows.")
        )
    if others:
        title = _("The other {n:,} feature", "The other {n:,} features", n=len(others))
        yield Fold(title, partial(_others, study, others), theory=True)


def _others(study: Study, columns: Sequence[str]) -> Blocks:
    blank = Button(_("Blank every feature"), {"row": None, "query": {}, "held": None})
    if len(columns) <= IN_FOLD:
        yield blank
    else:
        chosen = study.choices.pick_many("features", columns)
        yield Row([blank, select_many("features", chosen, columns, placeholder=_("Search"), width=300)])
        columns = chosen or columns[:IN_FOLD]
    yield Row(_cell(study, column, 175) for column in columns)


def _with_cell(study: Study, column: str, cell: Any) -> Change:
    cells = {column: None if cell == BLANK else cell}
    return lambda choices: with_cells(Study(choices, study.sources).query, cells)


def _cell(study: Study, column: str, width: int) -> Control:
    feature = study.features[column]
    cell = study.query.cells.get(column)
    common: dict[str, Any] = {"label": column, "store": partial(_with_cell, study, column)}
    if feature.is_text:
        hint = _("Type a message and press Enter")
        line = " ".join((cell or "").splitlines())
        return TextBox(value=line, width="stretch", placeholder=hint, help=_("The text to classify."), **common)
    common["width"] = max(width, min(round(7.5 * len(column)) + 10, 260))
    if feature.levels is None:
        step = 1.0 if feature.whole or not cell else 10.0 ** (floor(log10(abs(cell))) - 1)
        return NumberBox(value=cell, step=step, placeholder=_("(blank)"), **common)
    options = {BLANK: _("(blank)")} | {level: str(level) for level in feature.levels}
    if cell is not None:
        options.setdefault(cell, str(cell))
    return Select(value=BLANK if cell is None else cell, options=options, **common)


def query_in_words(study: Study, most: int = ALL_IN_VIEW) -> str:
    """The cells that the model reads; if they are many, the most informative."""
    given = study.query.cells
    if study.data.rows.is_sparse:  # nearly all its cells are 0
        given = {name: cell for name, cell in given.items() if cell} or given
    names = [name for name in study.features.in_table_order if name in given]
    if len(names) > most:
        names = [name for name in study.features.names if name in given]
    cells = [_cell_in_words(name, given[name]) for name in names[:most]]
    if len(names) > most:
        cells.append("…")
    return ", ".join(cells) or _("all blank")


def _cell_in_words(name: str, cell: Any) -> str:
    return f"{name} = {cell:g}" if isinstance(cell, float) else f"{name} = {cut(str(cell), 80)}"
