"""Blocks as Markdown. Controls are left out, and a figure becomes its table."""

import re
from collections.abc import Iterable, Sequence
from functools import singledispatch
from typing import Any

from nblab.documents.blocks import (
    BOLD,
    END_BOLD,
    Block,
    Code,
    DataTable,
    Fold,
    Formula,
    Heading,
    MarkedText,
    Sentence,
    Table,
    on_paper,
)
from nblab.documents.figures import Figure, as_table
from nblab.formats import by_parts

SPECIAL = re.compile(r"([\\`*_\[\]<>|$~&#]|^[-+=]|(?<=^\d)[.)](?=\s))", re.MULTILINE)


def to_markdown(title: str, blocks: Iterable[Block]) -> str:
    """A whole document under its title."""
    parts = [f"# {inline(title)}", *map(written, on_paper(blocks))]
    return "\n\n".join(filter(None, parts)) + "\n"


def inline(text: Any) -> str:
    r"""Text on one line, in which nothing is markup but our own bold.

    >>> print(inline("a*b <i>"))
    a\*b \<i\>
    """
    escaped = SPECIAL.sub(r"\\\1", " ".join(str(text).split()))
    return escaped.replace(END_BOLD + BOLD, "").replace(BOLD, "**").replace(END_BOLD, "**")


def _table(head: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    lines = [map(inline, head), ["---"] * len(head), *(map(inline, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _line(text: str, has_formulas: bool) -> str:
    return by_parts(text, inline, "${}$".format) if has_formulas else inline(text)


@singledispatch
def written(block: Block) -> str:
    """One block, without those inside it."""
    return ""


@written.register
def _sentence(block: Sentence) -> str:
    quote = "> " if block.role in ("info", "warning", "problem") else ""
    parts = [quote + _line(line, block.has_formulas) for line in block.text.splitlines()]
    if block.formula:
        parts.append(written(Formula(block.formula)))
    return "\n\n".join(parts)


@written.register
def _heading(block: Heading) -> str:
    return f"## {inline(block.text)}"


@written.register
def _fold(block: Fold) -> str:
    return written(Heading(block.label))


@written.register
def _formula(block: Formula) -> str:
    return f"$$\n{block.latex}\n$$"


@written.register
def _short_table(block: Table) -> str:
    return _table(block.head, block.rows)


@written.register
def _numbers(block: DataTable | Figure) -> str:
    return "\n\n".join(map(written, as_table(block)))


@written.register
def _code(block: Code) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.source))])
    return f"{fence}{block.language}\n{block.source.rstrip()}\n{fence}"


@written.register
def _marked(block: MarkedText) -> str:
    return "> " + inline("".join(mark.text for mark in block.marks))
