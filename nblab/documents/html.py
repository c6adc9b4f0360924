"""Blocks as HTML, for the screen and as one file, with figures as SVG and formulas as MathML.

The blocks that are only words have the same HTML on the screen and in files. All text is escaped here.
"""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import partial, singledispatch
from html import escape
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from nbcore import InputError
from nblab.documents.blocks import (
    BOLD,
    END_BOLD,
    Block,
    Code,
    Columns,
    DataTable,
    Fold,
    Formula,
    Gallery,
    Group,
    Heading,
    Legend,
    Live,
    Mark,
    MarkedText,
    Picture,
    Sentence,
    Table,
    Tool,
    note,
    unmarked,
)
from nblab.documents.figures import PAGE_WIDTH, Figure, as_table, to_svg
from nblab.documents.latex import TEXT, unescaped
from nblab.formats import by_parts
from nblab.language import language
from nblab.live import live_script

BLOCKS_STYLE = (Path(__file__).parent / "blocks.css").read_text("utf-8")
BOXES = {"info": "status", "script": "status", "warning": "alert", "problem": "alert"}  # with their ARIA roles
# With fewer characters than these, a row's name or a cell is never wrapped.
SHORT_NAME = 30
SHORT_CELL = 14

STYLE = BLOCKS_STYLE + (Path(__file__).parent / "paper.css").read_text("utf-8")
HALF_WIDTH = 260  # of a chart beside another, without its labels
WHOLE_WIDTH = PAGE_WIDTH - 100

# The converter writes symbols as character references, which serialising would escape a second time.
REFERENCE = re.compile(r"&amp;(#x[0-9A-Fa-f]+;)")
UNKNOWN_OPERATOR = re.compile(r"\\arg(?![a-zA-Z])")  # which the converter would print with its backslash


def inline(text: Any) -> str:
    """Escaped text, with its bold words.

    >>> inline("a < b")
    'a &lt; b'
    """
    return escape(str(text)).replace(BOLD, "<b>").replace(END_BOLD, "</b>")


@singledispatch
def fragment(block: Block) -> str:
    """A block's HTML, or nothing if it takes more than words to draw."""
    return ""


@fragment.register
def _sentence_fragment(block: Sentence) -> str:
    text = (
        by_parts(block.text, inline, partial(to_mathml, display="inline")) if block.has_formulas else inline(block.text)
    )
    if block.role in BOXES:
        return f'<p class="nb box {block.role}" role="{BOXES[block.role]}">{text}</p>'
    return f'<p class="nb {block.role}">{text}</p>'


@fragment.register
def _picture(block: Picture) -> str:
    return f'<img class="nb" alt="{escape(block.title)}" src="{escape(block.url)}">'


@fragment.register
def _heading(block: Heading) -> str:
    return f'<h3 class="nb" aria-level="2">{inline(block.text)}</h3>'


@fragment.register
def _legend(block: Legend) -> str:
    palette = block.palette
    spans = [f"<span><b>{inline(block.title)}</b></span>"] if block.title else []
    for colour, glyph, name in zip(palette.colours, palette.glyphs, palette.names, strict=False):
        spans.append(f'<span><i style="color:{colour}">{glyph}</i> {inline(name)}</span>')
    return f'<p class="nb legend">{" ".join(spans)}</p>'


@fragment.register
def _marked(block: MarkedText) -> str:
    return f'<p class="nb message">{"".join(map(_mark, block.marks))}</p>'


def _mark(mark: Mark) -> str:
    if not (mark.colour or mark.tip or mark.faint):
        return escape(mark.text)
    look = 'class="unknown"' if mark.faint else f'style="background:{escape(mark.colour)}"'
    return f'<span {look} title="{escape(mark.tip)}">{escape(mark.text)}</span>'


@fragment.register
def _table(block: Table) -> str:
    head = "".join(f"<th>{inline(cell)}</th>" for cell in block.head)
    lines = []
    for i, (name, *cells) in enumerate(block.rows):
        classes = {"total": i == len(block.rows) - block.totals, "marked": i in block.marked}
        line = _cell("th", name, SHORT_NAME) + "".join(_cell("td", cell, SHORT_CELL) for cell in cells)
        lines.append(f'<tr class="{" ".join(name for name, wanted in classes.items() if wanted)}">{line}</tr>')
    look = "nb sheet wraps" if block.wraps else "nb sheet"
    return f'<div class="{look}"><table><thead><tr>{head}</tr></thead><tbody>{"".join(lines)}</tbody></table></div>'


def _cell(tag: str, text: str, short: int) -> str:
    look = ' class="short"' if len(text) < short else ""
    return f"<{tag}{look}>{inline(text)}</{tag}>"


def to_html(title: str, blocks: Iterable[Block]) -> str:
    """A whole page, which needs no other file."""
    return (
        f'<!DOCTYPE html>\n<html lang="{language()}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(unmarked(title))}</title>\n</head>\n<body>\n{to_fragment(title, blocks)}\n</body>\n</html>\n"
    )


def to_fragment(title: str, blocks: Iterable[Block]) -> str:
    """The same without the page around it, for a notebook."""
    body = _all(blocks, WHOLE_WIDTH)
    if "<nb-live " in body:
        body += f"\n<script>{live_script()}</script>"
    return f'<style>{STYLE}</style>\n<article class="nb">\n<h1 class="nb">{inline(title)}</h1>\n{body}\n</article>'


def _all(blocks: Iterable[Block], width: int) -> str:
    return "\n".join(filter(None, (written(block, width) for block in blocks)))


@singledispatch
def written(block: Block, width: int) -> str:
    """One block and those inside it. `width` is the room for a chart."""
    return fragment(block)


@written.register
def _sentence(block: Sentence, width: int) -> str:
    return fragment(block) + (to_mathml(block.formula) if block.formula else "")


@written.register
def _formula(block: Formula, width: int) -> str:
    return to_mathml(block.latex)


@written.register
def _code(block: Code, width: int) -> str:
    return f"<pre><code>{escape(block.source)}</code></pre>"


@written.register
def _data_table(block: DataTable, width: int) -> str:
    return _all(as_table(block), width)


@written.register
def _figure(block: Figure, width: int) -> str:
    try:
        picture = b64encode(to_svg(block, width).encode()).decode()
    except InputError as error:
        return _all([note(error.message, role="warning"), *as_table(block)], width)
    return f'<figure><img alt="{escape(block.title)}" src="data:image/svg+xml;base64,{picture}"></figure>'


@written.register
def _live(block: Live, width: int) -> str:
    """The script puts the live figure in the place of the still one."""
    return f'<nb-live data-figure="{escape(block.to_json())}">{_all(block.opened(), width)}</nb-live>'


@written.register
def _tool(block: Tool, width: int) -> str:
    return _all(block.instead, width)


@written.register
def _group(block: Group, width: int) -> str:
    inside = _all(block.blocks, width)
    return inside and f'<section class="{escape(block.style)}">\n{inside}\n</section>'


@written.register
def _side_by_side(block: Columns | Gallery, width: int) -> str:
    cells = [cell for child in block.blocks if (cell := written(child, HALF_WIDTH))]
    if len(cells) < 2:
        return _all(block.blocks, width)
    return '<div class="grid">' + "\n".join(f"<div>{cell}</div>" for cell in cells) + "</div>"


@written.register
def _fold(block: Fold, width: int) -> str:
    inside = _all(block.opened(), width) if block.on_paper else ""
    return inside and f'<h3 class="nb" aria-level="2">{inline(block.label)}</h3>\n{inside}'


def to_mathml(latex: str, display: str = "block") -> str:
    r"""LaTeX as MathML. The words of each \text{…} go round the converter, so that a user's text stays text.

    >>> "<mtext>a &lt; 5%</mtext>" in to_mathml(r"\text{a < 5\%}")
    True
    >>> "\\" in to_mathml(r"\arg\min_k x")
    False
    """
    words: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        words.append(unescaped(match[1]))
        return rf"\text{{@{len(words) - 1}}}"

    try:
        tree = convert_to_element(
            UNKNOWN_OPERATOR.sub(r"\\operatorname{arg}", TEXT.sub(set_aside, latex)), display=display
        )
    except Exception:  # a lesson's author can type anything, and the converter's errors share no base
        return f"<code>{escape(latex)}</code>"
    spaced = {f"@{i}": re.sub("^ | $", "\u00a0", text) for i, text in enumerate(words)}
    for element in tree.iter():
        element.attrib.pop("href", None)
        if element.tag == "mtext" and element.text:
            element.text = spaced.get(element.text, element.text)
    return REFERENCE.sub(r"&\1", tostring(tree, encoding="unicode"))
