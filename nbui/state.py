"""One visitor's choices, kept in step with the address bar."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nbui.params import OF_DATASET, PARAMS, UPLOAD, from_link, refusal, to_link


@dataclass
class State:
    choices: dict[str, Any] = field(default_factory=dict)  # the dataset, and whatever differs from its default
    notes: list[str] = field(default_factory=list)  # about the link; they stay until the next change
    linked: set[str] = field(default_factory=set)  # the choices that came from a link
    own: dict[str, Any] = field(default_factory=dict)  # the visitor's tables, which no link holds
    shelved: dict[str, dict[str, Any]] = field(default_factory=dict)  # the choices of datasets not in view
    views: dict[str, str] = field(default_factory=dict)  # the view that each page was left in
    tables: dict[str, Any] = field(default_factory=dict)  # how to make the table of each chart drawn in this run
    drawn_before: set[str] = field(default_factory=set)  # the titles of the charts of the run before
    page: str | None = None
    address: dict[str, str] | None = None  # what was last written to the address bar
    touched: bool = False  # whether a control caused this run
    bare_link: bool = False  # whether the link named no dataset

    def update(self, changes: Mapping[str, Any]) -> None:
        """Make choices; None or the default forgets one."""
        self.touched, self.notes, self.linked = True, [], set()
        self.choices = _without_defaults(self.choices | dict(changes))

    def replace(self, choices: Mapping[str, Any]) -> None:
        """Start afresh from these choices."""
        self.choices = {"data": first_dataset()}
        self.update(choices)

    def switch(self, data: str) -> None:
        """Change dataset. Each keeps its own choices for when it comes back."""
        if "lesson" in self.choices and data in self.own and self.own.get("before lessons", {}).get("data") == data:
            self.leave_lesson()
            return
        self.shelve()
        self.update(dict.fromkeys(OF_DATASET) | self.shelved.get(data, {}) | {"data": data})

    def shelve(self) -> None:
        if "lesson" not in self.choices:  # a lesson's choices are not the visitor's
            self.shelved[self.choices["data"]] = {k: v for k, v in self.choices.items() if k in OF_DATASET}

    def leave_lesson(self) -> None:
        self.replace(self.own.pop("before lessons", {}) | {"projector": self.choices.get("projector")})

    def enter(self, page: str) -> None:
        """At the start of a run: take up a new address, or carry the choices over to another page."""
        link = st.query_params.to_dict()
        if self.address is None or (link and link != self.address and not self.touched):
            choices, notes = from_link(link)
            self.replace(choices)
            self.address = link
            self.notes, self.linked, self.bare_link = notes, set(choices), "data" not in choices
        elif page != self.page:
            self.update({"view": self.views.get(page)})
        self.page, self.touched = page, False
        self.drawn_before, self.tables = set(self.tables), {}

    def publish(self, rejected: Mapping[str, Any]) -> None:
        """At the end of a run: own up to the link's choices that did not fit the data, and write the address.

        Choices that do not fit stay out of the address, but are remembered in case they fit again.
        """
        for name in self.linked & rejected.keys() & self.choices.keys():
            self.notes.append(refusal(name, self.choices[name]))
            self.linked.remove(name)
        self.views[str(self.page)] = self.choices.get("view", "")
        self.address, self.touched = to_link(_without_defaults(self.choices | dict(rejected))), False
        if st.query_params.to_dict() != self.address:
            st.query_params.from_dict(self.address)


def _without_defaults(choices: Mapping[str, Any]) -> dict[str, Any]:
    def idle(name: str, value: Any) -> bool:
        return value in (None, "", [], PARAMS[name].default) or (value == {} and name != "query")

    return {name: value for name, value in choices.items() if name == "data" or not idle(name, value)}


def launch_file() -> str | None:
    """The file that `nblab FILE` was started with."""
    return os.environ.get("NBLAB_FILE")


def first_dataset() -> str:
    return UPLOAD if launch_file() else PARAMS["data"].default


def state() -> State:
    return st.session_state.setdefault("state", State())


def choose(**changes: Any) -> None:
    """For a control's callback."""
    state().update(changes)
