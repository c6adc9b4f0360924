"""Blocks with an example's columns and levels in the visitor's language. What a control stores does not change."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial, singledispatch
from typing import Any

import numpy as np

from nblab.charts.style import Palette
from nblab.documents.blocks import (
    Block,
    Blocks,
    DataTable,
    Deferred,
    Formula,
    Group,
    Heading,
    Legend,
    Sentence,
    Table,
    Tool,
)
from nblab.documents.controls import Button, Control, Download, Link, Select, file_name
from nblab.documents.document import DocumentFile
from nblab.documents.figures import AltairFigure, Figure, Frame
from nblab.documents.latex import TEXT, latex_text, unescaped
from nblab.locale.names import Names


def renamed(blocks: Iterable[Block], names: Names) -> Blocks:
    """The blocks under these names. Code keeps the released ones, and so does a lesson's script."""
    for block in blocks:
        yield _renamed(block, names) if names else block


@singledispatch
def _renamed(block: Block, names: Names) -> Block:
    return block


@_renamed.register
def _sentence(block: Sentence, names: Names) -> Block:
    if block.role == "script":
        return block
    return replace(block, text=names(block.text), formula=_in_latex(block.formula, names))


@_renamed.register
def _formula(block: Formula, names: Names) -> Block:
    return Formula(_in_latex(block.latex, names))


def _in_latex(latex: str, names: Names) -> str:
    return TEXT.sub(lambda match: _text(match[0], unescaped(match[1]), names), latex)


def _text(latex: str, words: str, names: Names) -> str:
    return latex if names(words) == words else latex_text(names(words))


@_renamed.register
def _heading(block: Heading, names: Names) -> Block:
    return replace(block, text=names(block.text))


@_renamed.register
def _labelled(block: Button | Link | Control, names: Names) -> Block:
    return replace(block, label=names(block.label))


@_renamed.register
def _select(block: Select, names: Names) -> Block:
    if block.param == "data":
        return block
    options = {value: names(block.name_of(value)) for value in block.options}
    return replace(block, label=names(block.label), options=options, placeholder=names(block.placeholder))


@_renamed.register
def _download(block: Download, names: Names) -> Block:
    file = block.content
    if not isinstance(file, DocumentFile):
        return block
    translated = DocumentFile(names(file.title), lambda: renamed(filter(None, file.blocks()), names), file.suffix)
    return replace(block, file_name=file_name(translated.title, file.suffix), content=translated)


@_renamed.register
def _table(block: Table, names: Names) -> Block:
    rows = [list(map(names, row)) for row in block.rows]
    return replace(block, head=list(map(names, block.head)), rows=rows, title=names(block.title))


@_renamed.register
def _data_table(block: DataTable, names: Names) -> Block:
    return replace(block, cells=names.frame(block.cells))


@_renamed.register
def _legend(block: Legend, names: Names) -> Block:
    return Legend(_nested(block.palette, names), names(block.title))


@_renamed.register
def _group(block: Group, names: Names) -> Block:
    return replace(block, blocks=renamed(block.blocks, names))


@_renamed.register
def _tool(block: Tool, names: Names) -> Block:
    return replace(block, instead=tuple(renamed(block.instead, names)))


@_renamed.register
def _deferred(block: Deferred, names: Names) -> Block:
    return replace(block, label=names(block.label), content=lambda: renamed(block.content(), names))


@_renamed.register
def _figure(block: Figure, names: Names) -> Block:
    keywords = {name: _nested(value, names) for name, value in block.chart.keywords.items()}
    table = block.table
    return replace(
        block,
        title=names(block.title),
        caption=names(block.caption),
        chart=partial(block.chart.func, **keywords),
        rows=_frame(block.rows, names),
        more={name: _frame(frame, names) for name, frame in block.more.items()},
        table=table and (lambda: names.frame(table())),
    )


@_renamed.register
def _altair_figure(block: AltairFigure, names: Names) -> Block:
    """Its fields and levels stay, since its encodings name them."""
    return replace(block, title=names(block.title), caption=names(block.caption))


def _nested(value: Any, names: Names) -> Any:
    """A name, or a palette or tuple of them."""
    if isinstance(value, Palette):
        return replace(value, names=tuple(map(names, value.names)))
    if isinstance(value, tuple):
        items = [_nested(item, names) for item in value]
        return tuple(items) if type(value) is tuple else type(value)(*items)  # a named tuple
    return names(value)


def _frame(frame: Frame, names: Names) -> Mapping[str, Any]:
    """`_key` is what a click reports, so it stays."""
    return {names(name): cells if name == "_key" else _cells(cells, names) for name, cells in frame.items()}


def _cells(cells: Any, names: Names) -> Any:
    if np.asarray(cells).dtype.kind not in "OUT":
        return cells
    return [names(cell) for cell in cells]
