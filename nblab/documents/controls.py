"""The blocks that a visitor acts on. Each shows a value, and says how a new one changes the address."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import pandas as pd

from nbcore.tables import to_csv
from nblab.documents.blocks import Block
from nblab.language import translate
from nblab.state.links.choices import Change, Changes

Width: TypeAlias = int | Literal["stretch"] | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Control(Block):
    """Sets the link parameter `param` to its new value, or else makes the change that `store` gives for it."""

    label: str
    value: Any
    param: str = ""
    store: Callable[[Any], Change] | None = None
    help: str = ""
    width: Width = None
    hide_label: bool = False

    def change(self, value: Any) -> Change:
        """What happens when the visitor gives it this value."""
        return self.store(value) if self.store else {self.param: value}


@dataclass(frozen=True, eq=False, kw_only=True)
class Toggle(Control):
    """On or off."""

    tick: bool = False  # drawn as a tick box rather than a switch


@dataclass(frozen=True, eq=False, kw_only=True)
class Slider(Control):
    """Rests at `stops`, or else at each step from `low` to `high`."""

    low: float = 0
    high: float = 1
    step: float = 1
    stops: Sequence[float] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberBox(Control):
    """With a `placeholder` it can be blank, which is None."""

    low: float | None = None
    high: float | None = None
    step: float = 1
    whole: bool = False
    placeholder: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class TextBox(Control):
    """Text, on one line or several."""

    placeholder: str = ""
    lines: int = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Select(Control):
    """One of `options`, which may map each value to its name. With `typed`, the visitor can type another."""

    options: Sequence[Any] | Mapping[Any, str]
    placeholder: str = ""
    typed: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.options, Mapping):
            self._set("options", {value: translate(name) for value, name in self.options.items()})

    def name_of(self, value: Any) -> str:
        """What an option is called."""
        return str(self.options.get(value, value) if isinstance(self.options, Mapping) else value)


@dataclass(frozen=True, eq=False, kw_only=True)
class SelectMany(Select):
    """A list of up to `most` options."""

    most: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Tabs(Select):
    """A few options side by side."""


@dataclass(frozen=True, eq=False)
class Button(Block):
    """Makes a change. `key` keeps it the same button, with its focus, when its label changes."""

    label: str
    change: Change
    kind: Literal["primary", "secondary", "tertiary"] = "secondary"
    help: str = ""
    icon: str = ""  # the name of a Material symbol
    disabled: bool = False
    shortcut: str = ""
    width: Width = None
    key: str = ""


@dataclass(frozen=True, eq=False)
class Link(Block):
    """Opens a page, and makes `changes` on the way."""

    label: str
    page: str
    changes: Changes = field(default_factory=dict)
    icon: str = ""
    help: str = ""


@dataclass(frozen=True, eq=False)
class Download(Block):
    """A file that is made only when it is asked for."""

    label: str
    file_name: str
    content: Callable[[], bytes | str]
    kind: Literal["primary", "secondary", "tertiary"] = "secondary"
    help: str = ""


def file_name(title: str, suffix: str) -> str:
    """The name of a download with this title.

    >>> file_name("Weights of both models", "csv")
    'weights-of-both-models.csv'
    """
    stem = re.sub(r"\W+", "-", translate(title).lower()).strip("-")[:60]
    return f"{stem or 'naive-bayes'}.{suffix}"


def csv_download(label: str, title: str, table: Callable[[], pd.DataFrame], **options: Any) -> Download:
    """A button that saves a table as CSV."""
    return Download(label, file_name(title, "csv"), lambda: to_csv(table()), **options)
