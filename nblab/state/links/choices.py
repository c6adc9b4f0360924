"""A visitor's choices as a value, and how they are written in a link and in words."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, urlencode

from nbcore.coded.tokens import STOP_WORD_LABELS
from nbcore.factors import FAMILY_LABELS
from nbcore.messages import message
from nbcore.settings import MDL
from nblab.formats import cell, cut, listing
from nblab.language import _, translate
from nblab.state.links.params import OF_DATASET, OF_PAGE, OF_VIEW, OF_VISITOR, PARAMS
from nblab.state.links.parsers import Number, encode, flag

PAGE = "page"  # among changes, the page to open
Changes: TypeAlias = Mapping[str, Any]  # None, or the default, forgets a choice
# A function is given the choices as they are when the change is made, which may be later than the screen was drawn.
Change: TypeAlias = "Changes | Callable[[Choices], Changes]"


class Choices(Mapping[str, Any]):
    """The dataset, and whatever differs from its default. Looking up any other parameter gives its default.

    >>> choices = Choices({"data": "iris", "alpha": 1, "bins": 3})
    >>> dict(choices), choices["alpha"]
    ({'data': 'iris', 'bins': 3}, 1)
    """

    def __init__(self, given: Changes | None = None) -> None:
        given = given or {}
        self._given = {name: given[name] for name in PARAMS if name in given and not _is_idle(name, given[name])}

    def __getitem__(self, name: str) -> Any:
        return self._given.get(name, PARAMS[name].default)

    def __contains__(self, name: object) -> bool:
        return name in self._given

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)

    def __repr__(self) -> str:
        return f"Choices({self._given!r})"

    def having(self, **changes: Any) -> "Choices":
        """These choices with some replaced, and nothing else dropped."""
        return Choices(self._given | changes)

    def changed(self, change: Change) -> "Choices":
        """The choices after a control or a link has acted, without what belonged to the dataset or page that is left.

        >>> Choices({"data": "iris", "row": 3, "alpha": 0}).changed({"data": "votes"})
        Choices({'data': 'votes', 'alpha': 0})
        """
        changes = change(self) if callable(change) else change
        left: dict[str, Any] = {}
        if changes.get("data", self["data"]) != self["data"]:
            left |= OF_DATASET | OF_VIEW
        if PAGE in changes:
            left |= OF_PAGE | OF_VIEW
        return Choices(self._given | dict.fromkeys(left) | dict(changes))

    def on_another_page(self) -> "Choices":
        """The choices that a change of page keeps. On leaving a lesson, those from before it return."""
        if "lesson" not in self:
            return self.changed({PAGE: None})
        before, _notes = from_link(dict(parse_qsl(self["back"] or "")))
        return before.changed({PAGE: None} | {name: self[name] for name in OF_VISITOR})

    def pick(self, name: str, options: Sequence[str], default: str | None = None) -> str:
        """A choice, if it is one of the options; otherwise the default, or else the first option."""
        if self[name] in options:
            return self[name]
        return options[0] if default is None else default

    def pick_many(self, name: str, options: Collection[str]) -> list[str]:
        """The items of a chosen list that are among the options."""
        return [item for item in dict.fromkeys(self[name] or ()) if item in options]

    def link(self) -> dict[str, str]:
        """The parameters of a link, in a fixed order."""
        return {name: encode(value) for name, value in self._given.items()}

    def query_string(self) -> str:
        """The part of a link after the question mark."""
        return urlencode(self.link())


def afresh(choices: Changes) -> dict[str, Any]:
    """The changes that leave these choices and no others."""
    return dict.fromkeys(PARAMS) | dict(choices)


def _is_idle(name: str, value: Any) -> bool:
    if value is None:
        return True
    if name in ("data", "query"):  # an empty query is a row of blanks
        return False
    return value in ("", [], {}, PARAMS[name].default)


def parse_link(link: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """What a link says, defaults included, and a note on each parameter that could not be used."""
    given: dict[str, Any] = {}
    notes: list[str] = []
    for name, text in link.items():
        try:
            if name in PARAMS:
                given[name] = PARAMS[name].parse(text)
            elif name == "tan":  # the short way to say classifier=tan
                given.setdefault("classifier", "tan" if flag(text) else "naive")
            else:
                notes.append(_unknown(name))
        except (ValueError, KeyError, OverflowError, RecursionError):
            notes.append(_unreadable(name, text))
    return given, notes


def from_link(link: Mapping[str, str]) -> tuple[Choices, list[str]]:
    """The choices that a link holds, and a note on each parameter that could not be used."""
    given, notes = parse_link(link)
    return Choices(given), notes


def _unknown(name: str) -> str:
    return message("The link's parameter “{name}” is not known, and was ignored.", name=cut(name, 40))


def _unreadable(name: str, text: str) -> str:
    span = PARAMS[name].parse if name in PARAMS else None
    if not isinstance(span, Number):
        return refusal(name, text)
    setting = f"{name}={cut(text, 60)}"
    return message(
        "The link's {setting} cannot be used here (it takes a number from {low:g} to {high:g}), "
        "so the default is shown.",
        setting=setting,
        low=span.low,
        high=span.high,
    )


def refusal(name: str, value: Any) -> str:
    """The note on a link parameter whose value does not fit."""
    setting = f"{name}={cut(encode(value), 60)}"
    return message(
        "The link's {setting} cannot be used here, so the default is shown.", setting=setting, id="link-misfit"
    )


def describe(name: str, value: Any) -> str:
    """A choice in the visitor's words.

    >>> describe("alpha", 0.5), describe("lowercase", False)
    ('Smoothing α = 0.5', 'Lower case off')
    """
    setting = translate(PARAMS[name].label)
    if isinstance(value, bool):
        return setting if value else _("{setting} off", setting=setting)
    if name == "bins" and value == MDL:
        return _("Supervised bins")
    if name == "stop_words" and value:
        return _("{setting} ({values})", setting=setting, values=STOP_WORD_LABELS[value])
    if isinstance(value, int | float):
        return f"{setting} = {value:g}"
    if not value or name not in ("families", "prior", "gap_levels", "u"):
        return setting
    if name == "families":
        value = {column: FAMILY_LABELS.get(family, family) for column, family in value.items()}
    if name in ("families", "prior"):
        value = [f"{key}: {cell(item)}" for key, item in value.items()]
    return _("{setting} ({values})", setting=setting, values=listing(value, 3))
