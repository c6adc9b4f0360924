"""Which table is studied, and which of its columns is the class."""

from nbcore.examples import EXAMPLES
from nbcore.messages import label
from nblab.charts.style import MOST_COLOURS
from nblab.documents import Blocks, Tool
from nblab.language import _, local, ngettext
from nblab.links.choices import Changes
from nblab.links.params import OF_LESSON, OF_THE_CLASS
from nblab.study import Study
from nblab.study.arriving import switch_to
from nblab.study.dataset import has_many_values
from nblab.views.shared import controls


def data_picker(study: Study) -> Blocks:
    """One menu of the visitor's own tables and the examples, and the two ways to add a table."""
    tables = study.tables
    recent = tables.recent()
    titles = {name: source.title for name, source in tables.own.items()} | tables.titles()
    titles |= {name: f"{name}: {local(label(example.title))}" for name, example in EXAMPLES.items()}
    in_use = tables.name_of(study.choices) or study["data"]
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
    def retarget(column: str) -> Changes:
        return dict.fromkeys(OF_THE_CLASS) | {"target": column}

    yield controls.select("target", study.target, study.source.frame.columns.tolist(), store=retarget)
    if has_many_values(study.source, study.target) or study["class_bins"]:
        shown = study.data.bins if study["class_bins"] is None else study["class_bins"]
        offered = {n: ngettext("{n} bin", "{n} bins", n) for n in sorted({2, 3, 4, 5, 10, shown or 2})}
        yield controls.select("class_bins", shown, {0: _("every value is a class")} | offered)
    names = study.classes.names
    if len(names) > MOST_COLOURS:
        chosen = study.choices.pick_many("classes", names)[:MOST_COLOURS]
        yield controls.select_many("classes", chosen, names, most=MOST_COLOURS, placeholder=_("The ten largest"))
