"""A visitor with tables of their own, who uploads and clicks as in the app, without a screen."""

from views import words

from nblab.documents import Button, Control
from nblab.documents.document import Document
from nblab.export_menu import keeping
from nblab.pages import PAGES, blocks_of
from nblab.state.links.choices import Choices, from_link
from nblab.state.storage.items import Item
from nblab.state.study import Study
from nblab.state.study.arriving import receive, settled
from nblab.state.study.handover import receive_for_scoring
from nblab.state.study.sources import DataSources
from nblab.state.study.table_choices import apply
from nblab.views.sidebar import sidebar, sidebar_foot, smoothing

GOOD = "id,size,colour,kind\n" + "".join(
    f"{i},{i * 7 % 11}.5,{['red', 'blue', ''][i % 3]},{'ab'[i % 2]}\n" for i in range(1, 31)
)


class Visitor:
    def __init__(self, page="overview", sources=None, **choices):
        self.page = page
        self.sources = sources or DataSources(address="http://lab.example")
        self.choices = Choices({"data": "scottish"} | choices)

    @property
    def study(self):
        return Study(self.choices, self.sources)

    def change(self, change):
        """Every choice passes through a link, as it does on a reload."""
        changes = change(self.choices) if callable(change) else change
        self.page = changes.get("page") or self.page
        before = self.choices
        self.choices, notes = from_link(apply(self.study, changes).link())
        assert notes == []
        self.choices, self.notes = settled(self.study, by_control=True, before=before)
        return self

    def open(self, link):
        """As a link, a reload or Back does."""
        self.choices, self.notes = settled(
            Study(from_link(link)[0], self.sources), by_control=False, before=self.choices
        )
        return self

    def score(self, content, name="new.csv"):
        return self.change(receive_for_scoring(self.sources, Item("file", content.encode(), name), self.choices))

    def upload(self, content, name="mine.csv", kind="file"):
        content = content.encode() if isinstance(content, str) else content
        return self.change(receive(self.sources, Item(kind, content, name), self.choices))

    @property
    def document(self):
        """The page, the sidebar and the menu's part on keeping."""
        page = PAGES[self.page]
        return Document(
            "",
            [
                *blocks_of(page, self.study),
                *sidebar(self.study),
                *smoothing(self.study),
                *sidebar_foot(self.study),
                *keeping(page, self.study),
            ],
        )

    @property
    def text(self):
        return words(self.document)

    def find(self, label, kind=Control | Button):
        return next(block for block in self.document.find(kind) if block.label == label)

    def click(self, label):
        return self.change(self.find(label, Button).change)

    def choose(self, label, value):
        return self.change(self.find(label, Control).change(value))
