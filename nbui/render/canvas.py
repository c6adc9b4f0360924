"""Where blocks are drawn, and the keys that tell their widgets apart."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

import streamlit as st

from nblab.documents import Block
from nblab.study import Study
from nbui.render.stacks import stacked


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
    raise NotImplementedError(type(block))


@dataclass
class Mount:
    """One life of a widget in the browser, which starts from the address and lasts while the two agree."""

    key: str
    number: int
    shape: Any
    start: Any


def mount(name: str, shape: Any, value: Any, agrees: bool) -> Mount:
    """The widget's present life, or a new one if its shape has changed or it no longer `agrees` with the address.

    Sending a value to a live widget would race with what the browser is sending back. A new widget cannot.
    """
    mounts: dict[str, Mount] = st.session_state.setdefault("mounts", {})
    last = mounts.get(name)
    if last is None or last.shape != shape or not agrees:
        number = last.number + 1 if last else 0
        mounts[name] = Mount(f"{name}-{number}", number, shape, value)
    return mounts[name]


def started_from(name: str) -> Any:
    """The value that a widget's present life began with."""
    return st.session_state["mounts"][name].start


def live_key(name: str) -> str | None:
    """The key of a widget that is still in the browser."""
    last = st.session_state.get("mounts", {}).get(name)
    return last.key if last and last.key in st.session_state else None
