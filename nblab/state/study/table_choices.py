"""A table's choices belong to the table. Every change of the address passes through here.

A table, a workbook's sheet and a class column each come back as they were left. A table that is new starts from the
general settings on screen, such as α, and from nothing else.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from nbcore import InputError
from nbcore.tables.examples import EXAMPLES
from nblab.state.links.choices import Changes, Choices, from_link
from nblab.state.links.params import GENERAL, OF_DATASET, OF_THE_CLASS, OF_VIEW, PAINTED, UPLOAD
from nblab.state.study.sources import LAST_USED, DataSources
from nblab.state.study.study import Study

LEFT = "choices-left"  # the kind of record that holds the choices of a sheet or a class column that is not in use
EDITS_OF = "edits-of"  # the kind of record that says to which tables a set of edits belongs
SETTINGS = (*(name for name, param in GENERAL.items() if param.argument), "C", "seed", "folds")
OF_THE_MODEL = ("classifier", "until", "use")  # what suited one file says nothing about another
OF_THE_TABLE = ("data", *OF_DATASET, *OF_THE_MODEL, *SETTINGS)
BY_COLUMN = ("families", "unticked", "u")


def apply(study: Study, changes: Changes) -> Choices:
    """The choices after a control has acted. Those that it leaves behind are kept for the way back."""
    after = Study(preview(study, changes), study.sources)
    _note_edits(after)
    if _name(after) != _name(study) or "lesson" in after.choices:
        _keep(study, LAST_USED, _name(study))
    elif after["read"] != study["read"]:
        _keep(study, LEFT, _sheet_key(study))
        _keep(study, LEFT, _reading_key(study))
    elif after["target"] != study["target"]:
        _keep(study, LEFT, _column_key(study, study["target"], "class"))
        if _class_column(study, after["target"]) != _class_column(study, study["target"]):
            _keep(study, LEFT, _column_key(study, after["target"], "feature"))
    return after.choices


def preview(study: Study, changes: Changes) -> Choices:
    """What `apply` would give. Nothing is kept."""
    choices = study.choices
    if changes.keys() >= set(OF_THE_TABLE):  # a lesson's step or a project, which says everything itself
        return choices.changed(changes)
    plain = Study(choices.changed(changes), study.sources)
    if "data" in changes and _name(plain) != _name(study):
        return _to_table(study, plain).changed(changes)
    if _sheet_asked(plain) != _sheet_asked(study) and _sheet_key(plain) != _sheet_key(study):
        return _to_sheet(study, plain)
    if plain["read"] != study["read"]:
        return _to_reading(study, plain)
    if plain["target"] != study["target"]:
        return _to_class_column(study, plain)
    return plain.choices


def remember(study: Study, by_control: bool = True) -> None:
    """Note the table on screen. A link and Back only look at a table, so they overwrite none of its choices."""
    _note_edits(study)
    kept = None if by_control else last_used(study)
    if kept is not None:
        study = Study(kept, study.sources)
    if by_control or _name(study) not in EXAMPLES:
        _keep(study, LAST_USED, _name(study))


def last_used(study: Study) -> Choices | None:
    """The choices that the study's table was last used with, if it ever was."""
    link = study.sources.last_used().get(_name(study))
    return None if link is None else from_link(link)[0]


def overwrites_work(study: Study, choices: Choices) -> bool:
    """Whether these choices would replace edits or settings that the visitor has for their table."""
    other = Study(choices, study.sources)
    is_on_screen = _name(other) == _name(study) and "lesson" not in study.choices
    mine = study.choices if is_on_screen else last_used(other) or Choices()
    return any(mine[name] != choices[name] for name in mine if name in OF_THE_TABLE and name != "keep_guesses")


def is_used(sources: DataSources, digest: str) -> bool:
    """Whether any table's choices name this item, as the table itself or as its file to score."""
    links = [*sources.last_used().values(), *sources.user_store.records(LEFT).values()]
    return any(digest in link.values() for link in links)


def remove_table(sources: DataSources, name: str) -> None:
    """Delete the table that is listed under this name, with its choices and all its versions."""
    user_store = sources.user_store
    for edits, names in user_store.records(EDITS_OF).items():
        if names == [name]:
            user_store.remove(edits)
        elif name in names:  # the same edits were made to another table
            user_store.keep(EDITS_OF, edits, [other for other in names if other != name], table=edits)
    versions = [record.key for record in user_store.listed("points")] if name == PAINTED else [name]
    for digest in versions:
        user_store.remove(digest)


def _note_edits(study: Study) -> None:
    user_store = study.sources.user_store
    edits = study["edited"]
    if user_store.get(edits) and (name := study.sources.name_of(study.choices)):
        names = user_store.fetch(EDITS_OF, edits) or []
        if name not in names:
            user_store.keep(EDITS_OF, edits, [*names, name], table=edits)


def _to_table(old: Study, new: Study) -> Choices:
    choices = old.choices
    if "lesson" in choices:
        return preview(Study(choices.on_another_page(), old.sources), _table_of(new))
    choices = choices.having(**dict.fromkeys(OF_VIEW))
    if kept := last_used(new):
        return _with(choices, OF_THE_TABLE, kept)
    dropped = [*OF_DATASET, *(OF_THE_MODEL if UPLOAD in (old["data"], new["data"]) else ["use"])]
    return choices.having(**dict.fromkeys(dropped) | {"data": new["data"]})


def _table_of(study: Study) -> Changes:
    return {name: study[name] for name in ("data", "source", "edited") if name in study.choices}


def _to_sheet(old: Study, new: Study) -> Choices:
    """Another sheet is another table, with its own layout and columns."""
    choices = new.choices.having(**dict.fromkeys(OF_VIEW))
    if kept := _left(old.sources, _sheet_key(new)):
        return _with(choices, OF_THE_TABLE, kept)
    dropped = {*OF_DATASET, *OF_THE_MODEL} - {"source", "read", "segment"}
    return choices.having(**dict.fromkeys(dropped))


def _to_reading(old: Study, new: Study) -> Choices:
    """A wrong header or separator renames the columns. What was chosen about them returns with their names."""
    kept = _left(old.sources, _reading_key(new))
    named = {name for choice in (*BY_COLUMN, "gap_levels", "query") for name in kept[choice] or ()}
    named |= {kept[choice] for choice in ("target", "frequency") if choice in kept}
    with suppress(InputError):
        if named <= set(old.source.frame.columns):
            return new.choices
    return _with(new.choices, tuple(OF_DATASET), kept) if kept else new.choices


def _to_class_column(old: Study, new: Study) -> Choices:
    """The old class column is a feature again, and is modelled as it was before."""
    freed = _class_column(old, old["target"])
    if freed == _class_column(old, new["target"]):
        return new.choices
    as_class = _left(old.sources, _column_key(old, new["target"], "class"))
    choices = _with(new.choices, OF_THE_CLASS, as_class)
    kept = _left(old.sources, _column_key(old, freed, "feature"))
    for name in BY_COLUMN:
        if freed in (kept[name] or {}):
            choices = choices.having(**{name: (choices[name] or {}) | {freed: kept[name][freed]}})
    if freed in (kept["gap_levels"] or []):
        choices = choices.having(gap_levels=list(dict.fromkeys([*(choices["gap_levels"] or []), freed])))
    return choices


def _with(choices: Choices, names: tuple[str, ...], kept: Mapping[str, Any]) -> Choices:
    return choices.having(**{name: kept[name] for name in names})


def _name(study: Study) -> str:
    return study.sources.name_of(study.choices) or study["data"]


def _sheet_asked(study: Study) -> Any:
    return (study["read"] or {}).get("sheet")


def _sheet_key(study: Study) -> str:
    """A sheet that the reader chose is the same sheet when it is asked for by name."""
    sheet = _sheet_asked(study)
    if sheet is None and study["data"] == UPLOAD:
        with suppress(InputError):
            sheet = study.having(edited=None).source.table.options.get("sheet")
    return json.dumps([_name(study), sheet])


def _reading_key(study: Study) -> str:
    return _sheet_key(study) + json.dumps(study["read"], sort_keys=True)


def _class_column(study: Study, target: str | None) -> str | None:
    """The same for a class column that was guessed."""
    with suppress(InputError):
        return study.having(target=target).target
    return target


def _column_key(study: Study, target: str | None, role: str) -> str:
    return _sheet_key(study) + json.dumps([_class_column(study, target), role])


def _left(sources: DataSources, key: str) -> Choices:
    return from_link(sources.user_store.fetch(LEFT, key) or {})[0]


def _keep(study: Study, kind: str, key: str) -> None:
    """A lesson's choices are not the visitor's, and those of a link that waits for its table have no table yet."""
    sources = study.sources
    item = sources.table_item(study.choices)
    if "lesson" in study.choices or not (study["data"] in EXAMPLES or sources.name_of(study.choices)):
        return
    digest = item.digest if item else None
    choices = _with(Choices(), OF_THE_TABLE, study.choices).having(source=digest)
    own = digest or choices["edited"]  # an edited example expires with its edits
    sources.user_store.keep(kind, key, choices.link(), table=own if sources.user_store.get(own) else "")
