"""Blocks one under another, in as few elements as they allow.

Each element costs the server and the browser about the same on every run, however little it holds.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from nblab.documents import Block, Blocks, Group, Heading, Legend, MarkedText, Picture, Sentence, Table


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
