"""The blocks that hold words, numbers or other blocks. Their text is plain text, which each renderer escapes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
import numpy as np
import pandas as pd

from nbcore import InputError
from nbcore.messages import Message
from nblab.charts.style import Palette
from nblab.language import language, translate, use_language
from nblab.state.links.choices import Change, Changes

# Private characters that mark bold words until the text has been escaped.
BOLD = "\ue000"
END_BOLD = "\ue001"

Role: TypeAlias = Literal["lead", "aside", "info", "warning", "problem", "script", "answer", "model"]


@dataclass(frozen=True, eq=False)
class Block:
    """A piece of a document. A `Message` among its fields is put into the language in which the block is made."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, Message):
                self._set(name, translate(value))

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    def __bool__(self) -> bool:
        """An empty block is left out of its document."""
        return True

    def children(self) -> Sequence["Block"]:
        """The blocks that are on the screen inside this one."""
        return ()


Blocks: TypeAlias = Iterator[Block]


@dataclass(frozen=True, eq=False)
class Sentence(Block):
    """A paragraph, perhaps beside a LaTeX formula. Make one with `say`, `aside` or `note`."""

    text: str
    role: Role = "lead"
    formula: str = ""
    has_formulas: bool = False  # whether $…$ in the text is LaTeX, which it never is in a user's data

    def __bool__(self) -> bool:
        return bool(self.text or self.formula)


def b(text: Any) -> str:
    """Bold words, for a field of a sentence or a cell of a table."""
    return f"{BOLD}{translate(text)}{END_BOLD}"


def unmarked(text: Any) -> str:
    """The text without its bold marks."""
    return str(text).replace(BOLD, "").replace(END_BOLD, "")


def _joined(sentences: Iterable[Any], separator: str) -> str:
    """Join the sentences, leaving out False and None, so that one can be given as `condition and _("…")`."""
    text = ""
    for sentence in filter(None, sentences):
        # Full-width punctuation brings its own space.
        closed = separator == " " and unmarked(text).endswith(("。", "！", "？", "：", "；"))
        if text and not closed:
            text += separator
        text += translate(sentence)
    return text


def say(*sentences: Any, formula: str = "", role: Role = "lead") -> Sentence:
    """What stands above a chart: whole sentences, in one paragraph.

    >>> say("One.", False, "Two.").text
    'One. Two.'
    """
    return Sentence(_joined(sentences, " "), role, formula)


def aside(*sentences: Any) -> Sentence:
    """Small print, which the projector hides."""
    return Sentence(_joined(sentences, " "), "aside")


def note(*lines: Any, role: Role = "info") -> Sentence:
    """A boxed message: "info", "warning" or "problem"."""
    return Sentence(_joined(lines, "\n"), role)


@dataclass(frozen=True, eq=False)
class Heading(Block):
    """A heading within a page. With `page` it is also a link, which makes `changes` on the way."""

    text: str
    page: str = ""
    changes: Changes = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Formula(Block):
    """A line of LaTeX. A user's text may enter it only through `latex_text`."""

    latex: str


@dataclass(frozen=True, eq=False)
class Table(Block):
    """A short table of text. Its last `totals` rows stand under a rule, and the rows in `marked` are highlighted."""

    head: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    totals: int = 0
    marked: Sequence[int] = ()
    title: str = ""
    wraps: bool = False  # whether even short cells break across lines, so that the last column fits a phone

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("head", [str(translate(cell)) for cell in self.head])
        self._set("rows", [[str(translate(cell)) for cell in row] for row in self.rows])

    def frame(self) -> pd.DataFrame:
        """Its cells, without bold marks."""
        cells = [[unmarked(cell) for cell in row] for row in self.rows]
        return pd.DataFrame(cells, columns=[unmarked(cell) for cell in self.head])


@dataclass(frozen=True, eq=False)
class DataTable(Block):
    """A long table that scrolls and sorts. With `action`, each row has a button, and `on_pick` gets its position."""

    title: str
    cells: pd.DataFrame
    height: int | None = None
    index: bool = True
    action: str = ""
    on_pick: Callable[[int], Change] | None = None

    def frame(self) -> pd.DataFrame:
        """Its cells."""
        return self.cells


@dataclass(frozen=True, eq=False)
class Legend(Block):
    """One legend for the small charts that follow it."""

    palette: Palette
    title: str = ""


@dataclass(frozen=True, eq=False)
class Picture(Block):
    """A small still picture, given as a data URL."""

    title: str
    url: str


@dataclass(frozen=True, eq=False)
class Code(Block):
    """Source code, to copy."""

    source: str
    language: str = "python"


class Mark(NamedTuple):
    """A piece of a text, on a colour such as "#1F7FC066", with a tooltip."""

    text: str
    colour: str = ""
    tip: str = ""
    faint: bool = False


@dataclass(frozen=True, eq=False)
class MarkedText(Block):
    """A user's text with its words highlighted."""

    marks: Sequence[Mark]


@dataclass(frozen=True, eq=False)
class Tool(Block):
    """The place of a live tool, such as the uploader, which only the app can draw. Files show `instead`."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    instead: Sequence[Block] = ()


def guarded(blocks: Iterable[Block]) -> Blocks:
    """A view's blocks as far as its input allows, and then the cause, so that the rest of the page still shows."""
    try:
        yield from filter(None, blocks)
    except InputError as error:
        yield note(error.message)


@dataclass(frozen=True, eq=False)
class Group(Block):
    """Blocks one under another. `style` names a rule of the style sheet, such as "card"."""

    blocks: Iterable[Block]
    style: str = ""

    def __post_init__(self) -> None:
        self._set("blocks", tuple(filter(None, self.blocks)))

    def __bool__(self) -> bool:
        return bool(self.blocks)

    def children(self) -> Sequence[Block]:
        return tuple(self.blocks)


@dataclass(frozen=True, eq=False)
class Row(Group):
    """A line of controls or short blocks, which wraps on a narrow screen."""


@dataclass(frozen=True, eq=False)
class Columns(Group):
    """Blocks side by side, which stack on a narrow screen. A column of several blocks is a `Group`."""

    widths: Sequence[float] = ()


@dataclass(frozen=True, eq=False)
class Gallery(Group):
    """Small blocks in a grid, as many across as fit."""


@dataclass(frozen=True, eq=False)
class Deferred(Block):
    """Blocks that cost nothing until they are opened."""

    label: str
    content: Callable[[], Iterable[Block]]
    language: str = field(default_factory=language, kw_only=True)

    def opened(self) -> Sequence[Block]:
        """Its blocks, in the language in which it was made."""
        with use_language(self.language):
            return tuple(guarded(self.content()))


@dataclass(frozen=True, eq=False)
class Fold(Deferred):
    """More on the subject. Files include it if it is `on_paper`; the projector hides it if it is `theory`."""

    theory: bool = False
    expanded: bool = False
    on_paper: bool = True


@dataclass(frozen=True, eq=False)
class Live(Deferred):
    """A figure that moves under the hand. The browser draws it from `model`, with the script of `nblab.live`.

    Where no script runs, `content` stands in its place: the same state, as sentences and Altair charts.
    """

    model: Mapping[str, Any]

    def to_json(self) -> str:
        """Its model. NaN and −∞ become null."""
        return msgspec.json.encode(self.model, enc_hook=_plain).decode()


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


@dataclass(frozen=True, eq=False)
class Menu(Deferred):
    """Controls behind a button. Files leave it out.

    A download that depends on a text box beside it belongs in one: opening the menu first sends what was just typed.
    """

    icon: str = ""
    kind: Literal["primary", "secondary", "tertiary"] = "tertiary"
    key: str = ""  # tells apart menus of one label, so that none opens in place of another that has gone


def on_screen(blocks: Iterable[Block]) -> Blocks:
    """Every block that shows before anything is opened, from top to bottom."""
    for block in blocks:
        yield block
        yield from on_screen(block.children())


def on_paper(blocks: Iterable[Block]) -> Blocks:
    """Every block that a file holds: folds are open, and tools are replaced."""
    for block in blocks:
        if isinstance(block, Fold) and not block.on_paper:
            continue
        yield block
        if isinstance(block, Fold | Live):
            yield from on_paper(block.opened())
        elif isinstance(block, Tool):
            yield from on_paper(block.instead)
        else:
            yield from on_paper(block.children())
