"""The sidebar: the data, its class column, the model, α, and the other settings folded away."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from nbcore import InputError
from nbcore.coded.kinds import Kind
from nbcore.coded.tokens import STOP_WORD_LABELS
from nbcore.inspection.features import has_counts, options_in_use, text_columns
from nbcore.messages import message
from nbcore.tables.examples import EXAMPLES
from nbcore.tuning import STEPS, TITLES
from nblab.charts.style import MAX_COLOURS
from nblab.documents import Block, Blocks, Button, Fold, Heading, Live, Tabs, Tool, aside, note
from nblab.documents.blocks import on_screen
from nblab.documents.renaming import renamed
from nblab.formats import capital, listing
from nblab.language import _, language, own_names, translate
from nblab.locale.names import names_of
from nblab.state.links.choices import Changes, describe
from nblab.state.links.params import GENERAL, OF_LESSON, PARAMS
from nblab.state.links.parsers import flag
from nblab.state.study import Study
from nblab.state.study.arriving import switch_to
from nblab.state.study.dataset import frequency_columns, has_many_values
from nblab.state.study.model_kinds import CLASSIFIERS, NAIVE
from nblab.views.shared import controls
from nblab.views.shared.controls import conventions_picker

IN_SIGHT = ("alpha", "segment", "root", "penalty")  # here, or on the graph that they change

OF_VARIANCES = ("shared", "ddof", "var_floor", "var_smoothing")
OF_TEXT = ("lowercase", "word_pairs", "tfidf", "stop_words", "min_count", "max_words")


def sidebar(study: Study) -> Blocks:
    return renamed(_sidebar(study), names_of(study["data"]))


def _sidebar(study: Study) -> Blocks:
    yield from data_picker(study)
    with suppress(InputError):
        yield from class_column(study)
    models = {kind.id: capital(kind.name) for kind in CLASSIFIERS.values()}
    yield controls.select("classifier", study["classifier"], models)
    if CLASSIFIERS[study["classifier"]].tunes:
        yield controls.select("until", study["until"], {step: TITLES[step] for step in STEPS[1:]})


def smoothing(study: Study, shown: Iterable[Block] = ()) -> Blocks:
    """α has one slider, so the sidebar has none if the page has shown its own."""
    if any(_has_alpha(block) for block in on_screen(shown)):
        return
    with suppress(InputError):
        if study.models.chooses_alpha:
            yield aside(_("Tuning chooses α."))
            return
    yield controls.slider(study, "alpha")
    with suppress(InputError):
        yield from _why_alpha_does_nothing(study)


def _has_alpha(block: Block) -> bool:
    if isinstance(block, Live):
        return bool(block.model.get("has_slider", True))
    return getattr(block, "param", "") == "alpha"


def sidebar_foot(study: Study) -> Blocks:
    return renamed(_sidebar_foot(study), names_of(study["data"]))


def _sidebar_foot(study: Study) -> Blocks:
    with suppress(InputError):
        if study["segment"] or study.data.has_chinese_text:
            yield controls.toggle(study, "segment")
    yield from _also_set(study)
    yield Fold(_("Model settings"), partial(settings, study))
    yield from _of_the_screen(study)


def _why_alpha_does_nothing(study: Study) -> Blocks:
    """Only on a small table, since the sidebar must not wait for a fit."""
    if study.is_quick and study.models.kind is NAIVE and not has_counts(study.models.naive_counts):
        yield aside(_("This model has no counts for α to smooth."))


def sidebar_without_data(study: Study) -> Blocks:
    """For a page on which the data and the model would change nothing."""
    yield aside(_("This page has its own tables and rules. Your data and model wait on the other pages."))
    yield from _of_the_screen(study)


def _of_the_screen(study: Study) -> Blocks:
    yield controls.toggle(study, "projector")
    about = PARAMS["lang"]
    yield Tabs(label=about.label, value=language(), param="lang", options=own_names(), hide_label=True)


def _also_set(study: Study) -> Blocks:
    """Settings that change the numbers, but whose controls are out of sight."""
    hidden = [name for name in study.choices if PARAMS[name].argument and name not in IN_SIGHT]
    if hidden:
        yield note(_("Also set: {settings}.", settings=listing(describe(name, study[name]) for name in hidden)))


def data_picker(study: Study) -> Blocks:
    """One menu of the visitor's own tables and the examples, and the two ways to add a table."""
    sources = study.sources
    recent = sources.recent()
    titles = {name: source.title for name, source in sources.own.items()} | sources.titles(study.choices)
    titles |= {name: f"{name}: {translate(message(example.title))}" for name, example in EXAMPLES.items()}
    in_use = sources.name_of(study.choices) or study["data"]
    titles.setdefault(in_use, _("The lesson's table") if in_use == OF_LESSON else _("Your own table"))

    def chosen(name: str) -> Changes:
        return switch_to(recent[name]) if name in recent else {"data": name, "edited": None}

    yield controls.select("data", in_use, titles, store=chosen)
    if not study["projector"]:
        yield Tool("upload")
        yield Tool("paste")
    example = EXAMPLES.get(study["data"])
    if example and example.generated:
        for name in ("rows", "noise", "correlation", "balance"):
            yield controls.slider(study, name, value=study[name] if name in study.choices else example.options[name])


def class_column(study: Study) -> Blocks:
    columns = study.source.frame.columns.tolist()
    yield controls.select("target", study.target, columns, store=lambda column: {"target": column})
    if has_many_values(study.source, study.target) or study["class_bins"]:
        shown = study.data.bins if study["class_bins"] is None else study["class_bins"]
        offered = {n: _("{n} bin", "{n} bins", n=n) for n in sorted({2, 3, 4, 5, 10, shown or 2})}
        yield controls.select("class_bins", shown, {0: _("every value is a class")} | offered)
    names = study.classes.names
    if len(names) > MAX_COLOURS:
        chosen = study.choices.pick_many("classes", names)[:MAX_COLOURS]
        yield controls.select_many("classes", chosen, names, most=MAX_COLOURS, placeholder=_("The ten largest"))


# The settings that are folded away. Only those that apply to the data, or are already set, are shown.


def settings(study: Study) -> Blocks:
    applying = {"class_alpha", "zero"} | set(study.choices)
    with suppress(InputError):
        applying |= _applying(study)
        yield conventions_picker(study)
    yield from _controls(study, [name for name in ("class_alpha", "zero", "em") if name in applying])
    for title, names in ((_("Numbers"), (*OF_VARIANCES, "bins")), (_("Text"), (*OF_TEXT, "normalise"))):
        if shown := [name for name in names if name in applying]:
            yield Heading(title)
            yield from _controls(study, shown)
    yield Heading(_("The rest"))
    with suppress(InputError):
        yield from _frequency(study)
    yield controls.slider(study, "C")
    yield controls.number(study, "seed")
    resettable = [name for name, param in GENERAL.items() if param.argument or name == "C"]
    yield Button(_("Reset these settings"), dict.fromkeys(resettable))


def _applying(study: Study) -> set[str]:
    model = study.models.naive_counts if study.models.kind.weighs else study.models.counted
    families = set(model.settings_.families.values())
    options = options_in_use(model)
    names = {name for name, param in GENERAL.items() if param.argument in options}
    if study.data.unlabelled:
        names.add("em")
    if "binned" in families or (study.models.kind.joins_features and Kind.NUMBER in study.data.kinds.values()):
        names.add("bins")
    if text_columns(model):
        names.update(OF_TEXT)
    return names


def _frequency(study: Study) -> Blocks:
    columns = [name for name in frequency_columns(study.source) if name != study["target"]]
    if columns:
        options = {"": _("(none)")} | {name: name for name in columns}
        yield controls.select("frequency", study.frequency or "", options)


def _controls(study: Study, names: Iterable[str]) -> Blocks:
    for name in names:
        if name == "bins":
            yield controls.bins(study)
        elif name == "stop_words":
            yield controls.select(name, study[name] or "", {"": _("(none)")} | STOP_WORD_LABELS)
        elif PARAMS[name].parse is flag:
            yield controls.toggle(study, name)
        else:
            yield controls.number(study, name)
