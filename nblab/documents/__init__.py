"""What a view returns: frozen blocks, which one renderer draws on the screen and others write to files."""

from nblab.documents.blocks import (
    Block,
    Blocks,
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
    Menu,
    Picture,
    Row,
    Sentence,
    Table,
    Tool,
    aside,
    b,
    guarded,
    note,
    say,
)
from nblab.documents.controls import (
    Button,
    Control,
    Download,
    Link,
    NumberBox,
    Select,
    SelectMany,
    Slider,
    Tabs,
    TextBox,
    Toggle,
    csv_download,
)
from nblab.documents.figures import AltairFigure, Figure

__all__ = [
    "AltairFigure",
    "Block", "Blocks", "Button", "Code", "Columns", "Control", "DataTable", "Download", "Figure", "Fold", "Formula",
    "Gallery", "Group", "Heading", "Legend", "Link", "Live", "Mark", "MarkedText", "Menu", "NumberBox", "Picture",
    "Row", "Select",
    "SelectMany", "Sentence", "Slider", "Table", "Tabs", "TextBox", "Toggle", "Tool", "aside", "b", "csv_download",
    "guarded", "note", "say",
]  # fmt: skip
