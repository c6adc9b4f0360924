"""A whole view, as a value."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from nblab.documents.blocks import Block, DataTable, Table
from nblab.documents.figures import Figure
from nblab.documents.html import to_fragment, to_html
from nblab.documents.latex import to_latex
from nblab.documents.markdown import to_markdown
from nblab.documents.walking import on_paper
from nblab.language import language, speaking

TEXT_SUFFIXES = ("html", "md", "tex")
B = TypeVar("B", bound=Block)


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """What a page shows: a title, and blocks of words, tables and charts.

    >>> import nblab
    >>> nblab.show("overview", data="iris")
    <Document: What does naive Bayes predict, and why?>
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
        with speaking(self.language):
            return to_markdown(self.title, self.blocks)

    def to_html(self) -> str:
        """One file that prints cleanly and needs no network and no script.

        >>> "<title>A &amp; B</title>" in Document("A & B", []).to_html()
        True
        """
        with speaking(self.language):
            return to_html(self.title, self.blocks)

    def to_latex(self) -> str:
        """A whole article, for XeLaTeX. A figure is given as its numbers.

        >>> "end{document}" in Document("Notes", []).to_latex()
        True
        """
        with speaking(self.language):
            return to_latex(self.title, self.blocks)

    def written(self, suffix: str) -> str:
        """As a file of one of `TEXT_SUFFIXES`."""
        return {"html": self.to_html, "md": self.to_markdown, "tex": self.to_latex}[suffix]()

    def _repr_html_(self) -> str:
        with speaking(self.language):
            return to_fragment(self.title, self.blocks)
