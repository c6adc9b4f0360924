"""What a page is: a question, and the views that answer it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from nblab.documents import Block, Blocks, Fold, Tabs
from nblab.language import translate
from nblab.locale.names import Names, names_of
from nblab.state.links.params import PARAMS
from nblab.state.study import Study

View: TypeAlias = Callable[[Study], Iterable[Block]]


@dataclass(frozen=True)
class Page:
    """`id` is its address, and `name` stands in the bar."""

    id: str
    name: str
    question: str | Callable[[Study], str]
    view: View
    shows_answers: bool = True  # whether what changes the model's answers is said under the title
    # Fills in what a short link leaves out.
    complete: Callable[[dict[str, Any]], dict[str, Any]] = dict
    printed: View | None = None  # what a file of the page holds, if not the same as the screen
    meanwhile: View | None = None  # what stands first on the screen, and need not wait for the chosen model
    is_live: bool = False  # whether it may have a live figure, with its own slider for α
    uses_data: bool = True  # whether the sidebar's data and model bear on it
    # Whether it reads or adds to the visitor's own tables even while an example is in use.
    is_personal: Callable[[Study], bool] = lambda study: False

    # The example whose names it shows, if that is not the sidebar's data.
    example: Callable[[Study], str | None] | None = None

    moved: Mapping[str, str] = field(default_factory=dict)  # values of `view` that open another page, and its id

    def home_of(self, view: str | None) -> str:
        """The id of the page that a link to this one opens."""
        return self.moved.get(view or "", self.id)

    def names(self, study: Study) -> Names:
        """What its table's columns and levels are called in the visitor's language."""
        return names_of(self.example(study) if self.example else study["data"])

    def title(self, study: Study) -> str:
        """Its question, in the visitor's language."""
        return translate(self.question) if isinstance(self.question, str) else self.names(study)(self.question(study))


class Tab:
    """A title, and its views from top to bottom.

    `folded` has further views under it, by their own values of `view`. One that a link names changes places with the
    last view. `formerly` has other values of `view` that open this tab.
    """

    def __init__(
        self, title: str, *views: View, folded: Mapping[str, "Tab"] | None = None, formerly: Sequence[str] = ()
    ) -> None:
        self.title = title
        self.views = views
        self.folded = folded or {}
        self.formerly = formerly

    def blocks(self, study: Study) -> Blocks:
        """All its views."""
        for view in self.views:
            yield from view(study)


def tabs(study: Study, offered: Mapping[str, Tab]) -> Blocks:
    """The page's tabs, by the value of `view`. Only the one in view is computed."""
    homes = {name: home for home, tab in offered.items() for name in (home, *tab.folded, *tab.formerly)}
    asked = study.choices.pick("view", list(homes))
    home = homes[asked]
    titles = {name: tab.title for name, tab in offered.items()}
    # A control without a store says that the link's value was of no use, if it shows another.
    store = None if asked == home else lambda name: {"view": name}
    yield Tabs(label=PARAMS["view"].label, value=home, param="view", store=store, options=titles, hide_label=True)
    tab = offered[home]
    *first_views, last_view = tab.views
    for view in first_views:
        yield from view(study)
    parts = {home: Tab(tab.title, last_view), **tab.folded}
    yield from parts.pop(asked if asked in parts else home).blocks(study)
    for part in parts.values():
        yield Fold(part.title, partial(part.blocks, study), on_paper=False)
