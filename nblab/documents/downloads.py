"""Buttons that save a document."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from nbcore.messages import label
from nblab.documents.blocks import Block, Blocks
from nblab.documents.controls import Download, file_name
from nblab.documents.document import Document

FORMATS = {
    "html": (
        "HTML",
        label("One file that needs no network. Open it to print it, save it as PDF, or paste it into Word."),
    ),
    "md": ("Markdown", label("Plain text, with formulas between dollar signs. A figure is given as its numbers.")),
    "tex": ("LaTeX", label("A whole article for XeLaTeX. A figure is given as its numbers.")),
}


@dataclass(frozen=True)
class DocumentFile:
    """A download's content. The blocks are made only when it is called."""

    title: str
    blocks: Callable[[], Iterable[Block]]
    suffix: str

    def __call__(self) -> str:
        return Document(self.title, list(filter(None, self.blocks()))).written(self.suffix)


def document_downloads(title: str, blocks: Callable[[], Iterable[Block]]) -> Blocks:
    """One for each format."""
    for suffix, (name, about) in FORMATS.items():
        yield Download(name, file_name(title, suffix), DocumentFile(title, blocks, suffix), help=about)
