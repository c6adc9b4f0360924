"""Where blocks are drawn, and the keys and labels of their widgets.

Each element costs about the same on every run, however little it holds, so blocks are joined where they can be.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache, singledispatch
from itertools import groupby
from typing import Any

import streamlit as st

from nblab.documents import Block, Blocks, Group, Heading, Legend, MarkedText, Picture, Sentence, Table
from nblab.documents.blocks import unmarked
from nblab.language import translate
from nblab.state.study import Study

# Streamlit turns these into icons, arrows and links even when they are escaped.
MAGIC = re.compile(r"(?<=:)(?=[\w+/-]+:)|(?<=[-<>~])(?=[->=])|(?<=www)(?=\.)|(?<=:)(?=//)|(?<=\w)(?=@)")
# A screen reader is given a label's source, so only what would be markup where it stands is escaped.
# A colon before a word starts a directive, which would swallow the word.
MARKUP = re.compile(r"[\\`*\[\]$~]|:(?=\S)|(?<![^\W_])_|_(?![^\W_])|<(?=[\w/!?])|&(?=#?\w+;)|^[-+#>]|(?<=\d)[.)](?= )")


@dataclass
class Canvas:
    """A part of the screen, such as the sidebar or a page, during one run."""

    study: Study
    name: str
    _seen: Counter[str] = field(default_factory=Counter)

    @property
    def projector(self) -> bool:
        """Whether type is large and the small print hidden."""
        return self.study["projector"]

    def draw(self, block: Block) -> None:
        """Draw a block, unless it is empty."""
        if block:
            render(block, self)

    def draw_all(self, blocks: Iterable[Block]) -> None:
        """Draw blocks, one under another."""
        for block in stacked(blocks):
            self.draw(block)

    def draw_cells(self, blocks: Iterable[Block]) -> None:
        """Draw blocks as an element each, for a row or a grid to place."""
        for block in blocks:
            self.draw(block)

    def key(self, name: str) -> str:
        """A key that is the same on each run, and differs between blocks of one name."""
        self._seen[name] += 1
        return f"{name}-{self._seen[name]}-{self.name}"


@singledispatch
def render(block: Block, canvas: Canvas) -> None:
    """Draw one block with Streamlit. Each kind of block registers its own function."""
    raise NotImplementedError(type(block))


@dataclass
class Mount:
    """One life of a widget in the browser, which starts from the address and lasts while the two agree."""

    key: str
    number: int
    shape: Any
    start: Any
    heard: Any  # the value that it last had in the browser


def mount(name: str, shape: Any, value: Any, agrees: bool) -> Mount:
    """The widget's present life, or a new one if its shape has changed or it no longer `agrees` with the address.

    Sending a value to a live widget would race with what the browser is sending back. A new widget cannot.
    """
    mounts: dict[str, Mount] = st.session_state.setdefault("mounts", {})
    last = mounts.get(name)
    if last is None or last.shape != shape or not agrees:
        number = last.number + 1 if last else 0
        mounts[name] = Mount(f"{name}-{number}", number, shape, value, value)
    return mounts[name]


def live_key(name: str) -> str | None:
    """The key of a widget that is still in the browser."""
    last = st.session_state.get("mounts", {}).get(name)
    return last.key if last and last.key in st.session_state else None


@dataclass(frozen=True, eq=False)
class Words(Group):
    """Neighbouring blocks that are drawn as one piece of HTML."""


def is_words(block: Block) -> bool:
    """Whether HTML alone draws it. Formulas and links need elements of Streamlit's."""
    if isinstance(block, Sentence):
        return not block.formula and not block.has_formulas
    if isinstance(block, Heading):
        return not block.page
    return isinstance(block, Table | Legend | MarkedText | Picture)


def stacked(blocks: Iterable[Block]) -> Blocks:
    """A plain group gives way to its blocks, and neighbouring words are joined.

    >>> from nblab.documents import Formula, say
    >>> [type(block).__name__ for block in stacked([say("a"), Group([say("b"), Formula("c")])])]
    ['Words', 'Formula']
    """
    for are_words, neighbours in groupby(_ungrouped(blocks), is_words):
        if are_words:
            yield Words(neighbours)
        else:
            yield from neighbours


def _ungrouped(blocks: Iterable[Block]) -> Blocks:
    for block in filter(None, blocks):
        if type(block) is Group and not block.style:
            yield from _ungrouped(block.blocks)
        else:
            yield block


def plain(text: Any) -> str:
    r"""Translated text for a widget's label, in which nothing is markup.

    >>> print(plain("p(x_1)"), plain("**x**"), plain("colour:red"))
    p(x_1) \*\*x\*\* colour\:red
    """
    return escaped(unmarked(translate(text)))


@lru_cache(maxsize=2000)
def escaped(text: str) -> str:
    """Text on one line that Streamlit's Markdown shows as it is."""
    return MARKUP.sub(r"\\\g<0>", MAGIC.sub("\u2060", " ".join(text.split())))


def icon(name: str) -> str | None:
    """Streamlit's name for a Material symbol."""
    return f":material/{name}:" if name else None
