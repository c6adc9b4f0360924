"""A whole view as a value, and the buttons that save it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from nbcore.messages import message
from nblab.documents.blocks import Block, Blocks, DataTable, Table, on_paper
from nblab.documents.controls import Download, file_name
from nblab.documents.figures import Figure
from nblab.documents.html import to_fragment, to_html
from nblab.documents.latex import to_latex
from nblab.documents.markdown import to_markdown
from nblab.language import language, use_language

TEXT_SUFFIXES = ("html", "md", "tex")
B = TypeVar("B", bound=Block)

FORMATS = {
    "html": (
        "HTML",
        message("One file that needs no network. Open it to print it, save it as PDF, or paste it into Word."),
    ),
    "md": ("Markdown", message("Plain text, with formulas between dollar signs. A figure is given as its numbers.")),
    "tex": ("LaTeX", message("A whole article for XeLaTeX. A figure is given as its numbers.")),
}


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """What a page shows: a title, and blocks of words, tables and charts.

    >>> import nblab
    >>> nblab.show("overview", data="iris")
    <Document: Which species is this iris?>
    """

    title: str
    blocks: Sequence[Block]
    language: str = field(default_factory=language)

    def __repr__(self) -> str:
        return f"<Document: {self.title}>"

    def find(self, kind: type[B]) -> list[B]:
        """The blocks of one kind, wherever they stand.

        >>> import nblab
        >>> nblab.show("weights").find(Figure)[0].title
        'Weights of each model'
        """
        return [block for block in on_paper(self.blocks) if isinstance(block, kind)]

    @property
    def charts(self) -> list[Any]:
        """Each figure as a whole Altair chart, with its data and title."""
        return [figure.altair() for figure in self.find(Figure)]

    @property
    def tables(self) -> list[pd.DataFrame]:
        """Each table, and the numbers behind each figure, from top to bottom."""
        return [block.frame() for block in on_paper(self.blocks) if isinstance(block, Table | DataTable | Figure)]

    def to_markdown(self) -> str:
        """The words, formulas and tables. A figure is given as its numbers.

        >>> Document("Notes", []).to_markdown().strip()
        '# Notes'
        """
        with use_language(self.language):
            return to_markdown(self.title, self.blocks)

    def to_html(self) -> str:
        """One file that prints cleanly and needs no network and no script.

        >>> "<title>A &amp; B</title>" in Document("A & B", []).to_html()
        True
        """
        with use_language(self.language):
            return to_html(self.title, self.blocks)

    def to_latex(self) -> str:
        """A whole article, for XeLaTeX. A figure is given as its numbers.

        >>> "end{document}" in Document("Notes", []).to_latex()
        True
        """
        with use_language(self.language):
            return to_latex(self.title, self.blocks)

    def written(self, suffix: str) -> str:
        """The text of a file with one of `TEXT_SUFFIXES`."""
        return {"html": self.to_html, "md": self.to_markdown, "tex": self.to_latex}[suffix]()

    def _repr_html_(self) -> str:
        with use_language(self.language):
            return to_fragment(self.title, self.blocks)


@dataclass(frozen=True)
class DocumentFile:
    """A download's content. The blocks are made only when it is called."""

    title: str
    blocks: Callable[[], Iterable[Block]]
    suffix: str

    def __call__(self) -> str:
        return Document(self.title, list(filter(None, self.blocks()))).written(self.suffix)


def document_downloads(title: str, blocks: Callable[[], Iterable[Block]]) -> Blocks:
    """A download button for each format."""
    for suffix, (name, about) in FORMATS.items():
        yield Download(name, file_name(title, suffix), DocumentFile(title, blocks, suffix), help=about)
