"""The few live tools, which need more of Streamlit than a block can say. `TOOLS`, at the end, is their table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from nbcore.messages import message
from nblab.documents import Block, Blocks, Tool, aside, note
from nblab.language import _, language, use_language
from nblab.locale.names import names_of
from nblab.state.links.choices import Changes, Choices
from nblab.state.rooms import Room, Slide
from nblab.state.storage.items import Item
from nblab.state.storage.store import setting
from nblab.state.study import Study
from nblab.state.study.arriving import edit, receive
from nblab.state.study.cache import cached
from nblab.state.study.sources import DataSources, Source
from nblab.web import address, read_static
from nblab.web.render.canvas import Canvas, icon, plain
from nblab.web.uploads import content_of, let_go

Receiver = Callable[[DataSources, Item, Choices], Changes]

MAX_PASTED_CHARACTERS = 1_000_000
TOO_LONG = message(
    "The box takes up to {n:,} characters. Save the cells as a file, and upload that.",
    n=MAX_PASTED_CHARACTERS,
)
POLL_SECONDS = 1
CLICKER_SCRIPT = read_static("clicker.js")


def draw_upload(
    canvas: Canvas,
    wide: bool = False,
    title: str = "",
    about: str = "",
    receive: Receiver = receive,
    max_megabytes: int | None = None,
) -> None:
    """The uploader of tables, rosters and lessons, which is emptied as soon as its file has been received.

    It stands in the sidebar, or `wide` across a page. One for other files than tables has its own words and `receive`.
    """
    if not address.can_upload():
        _way_out(canvas)
        return
    sources = canvas.study.sources
    key = f"{canvas.key('uploader')}-{st.session_state.get('uploads', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            ticket = file.getvalue()
            address.change(lambda choices: receive(sources, Item("file", content_of(ticket), file.name), choices))
            let_go(ticket)

    is_in_sidebar = not about and not wide
    about = about or _(
        "CSV, TSV, Excel, ARFF, Orange, LIBSVM, Parquet, a zip of folders of texts, or a saved project. The server has "
        "{budget:,} MB of disk for all its visitors' tables. You can remove yours under “Save and export”.",
        budget=setting("NBLAB_DISK_MB"),
    )
    title = title or (_("Your own table, or a saved project") if wide else _("Or your own table"))
    st.file_uploader(
        plain(title), key=key, on_change=address.queued(take), help=plain(about), max_upload_size=max_megabytes
    )
    if is_in_sidebar and address.is_remembered() and not sources.user_store.why_unsaved:
        kept = _(
            "Kept for this browser alone, until {n:,} day after its last use.",
            "Kept for this browser alone, until {n:,} days after its last use.",
            n=setting("NBLAB_KEEP_DAYS"),
        )
        canvas.draw(aside(kept))


def _way_out(canvas: Canvas) -> None:
    advice = _(
        "Uploading needs a cookie, which did not reach the server. If the lab is inside another site's page, open it "
        "in its own tab. Otherwise allow cookies for this site, and reload."
    )
    canvas.draw(note(advice, role="warning"))
    here = f"{st.context.url}?{canvas.study.choices.query_string()}"
    st.link_button(plain(_("Open in its own tab")), here, icon=icon("open_in_new"), key=canvas.key("own-tab"))


def draw_paste(canvas: Canvas) -> None:
    """The text stays in the user store, to be corrected or finished after a reload."""
    sources = canvas.study.sources
    key = f"{canvas.key('paste')}-{st.session_state.get('pastes', 0)}"  # a new key closes the box

    def typed() -> None:
        sources.user_store.draft = st.session_state[f"{key}-text"][:MAX_PASTED_CHARACTERS]
        address.keep()

    def use() -> None:
        typed()
        st.session_state["pastes"] = st.session_state.get("pastes", 0) + 1
        if len(st.session_state[f"{key}-text"]) > MAX_PASTED_CHARACTERS:
            address.refuse(TOO_LONG)
        elif sources.user_store.draft.strip():
            address.change(partial(receive, sources, Item("typed", sources.user_store.draft.encode(errors="replace"))))

    box = st.popover(plain(_("Type or paste")), icon=icon("edit"), width="stretch", key=key, on_change=address.keep)
    if box.open:
        st.session_state.setdefault(f"{key}-text", sources.user_store.draft)
        box.text_area(
            plain(_("Cells from a spreadsheet, or typed with commas. The first line names the columns.")),
            key=f"{key}-text",
            placeholder=_("outlook, windy, play\nsunny, no, yes\nrain, yes, no"),
            height=260,
            width=460,
            on_change=address.queued(typed),
        )
        box.button(plain(_("Use these cells")), key=f"{key}-use", type="primary", on_click=address.queued(use))


@dataclass
class EditorLife:
    """The widget gives all its changes since it began, so it lasts only while the address has what it made last."""

    number: int
    table: object  # the identity of the original
    began: str | None  # digests of edits
    made: str | None


def draw_editor(canvas: Canvas, height: int) -> None:
    """The grid in which cells are edited. Each change is kept as a version of the table, which the address names."""
    study = canvas.study
    original = study.source.original or study.source
    life = st.session_state.get("editor")
    if life is None or _key(life) not in st.session_state or not _goes_on(life, study, original.identity):
        life = EditorLife(life.number + 1 if life else 0, original.identity, study["edited"], study["edited"])
        st.session_state["editor"] = life
    start = study.having(edited=life.began)
    names = names_of(study["data"])
    numbers = [names(name) for name in start.source.frame.select_dtypes("number")]
    st.data_editor(
        names.frame(_grid(start.source)),
        key=_key(life),
        num_rows="dynamic",
        column_config={name: st.column_config.TextColumn(alignment="right") for name in numbers},
        height=height,
        on_change=address.queued(_changed, life, start, names.originals),
        placeholder="",
        hide_index=False,
    )


def _key(life: EditorLife) -> str:
    return f"editor-{life.number}"


def _goes_on(life: EditorLife, study: Study, table: object) -> bool:
    began_is_kept = life.began is None or study.sources.item(life.began) is not None
    return life.table is table and life.made == study["edited"] and began_is_kept


@cached()
def _grid(source: Source) -> pd.DataFrame:
    """Numbers are text, so that the column's own rule reads what is typed, and the browser does not."""
    frame = source.frame.astype(dict.fromkeys(source.frame.select_dtypes("category").columns, "str"))
    for name, column in frame.select_dtypes("number").items():
        mark = source.table.rules.columns[name].decimal
        frame[name] = column.astype("str").str.removesuffix(".0").str.replace(".", mark)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _changed(life: EditorLife, start: Study, originals: dict[str, str]) -> None:
    def in_table(row: dict[str, Any]) -> dict[str, Any]:
        return {originals.get(column, column): originals.get(cell, cell) for column, cell in row.items()}

    state = st.session_state[_key(life)]
    edited = {place: in_table(row) for place, row in state["edited_rows"].items()}
    wanted = partial(edit, start, edited, list(map(in_table, state["added_rows"])), state["deleted_rows"])
    if address.change(lambda choices: wanted()):
        life.made = address.visit().choices["edited"]
    else:
        life.table = None  # the grid starts again, without the cell that was refused


def draw_glance(canvas: Canvas, name: str, kind: str, levels: str, bars: Sequence[int], used: bool) -> None:
    """Plain HTML, since thirty charts would take the browser seconds."""
    name, levels = map(names_of(canvas.study["data"]), (name, levels))
    top = max(bars, default=0) or 1
    tips = [escape(_("{n:,} row", "{n:,} rows", n=rows)) for rows in bars]
    sticks = "".join(
        f'<i style="height:{rows / top:.0%}" title="{tip}"></i>' for rows, tip in zip(bars, tips, strict=True)
    )
    look = "nb" if used else "nb unused"
    st.html(
        f'<div class="glance"><div><p class="{look}"><b>{escape(name)}</b></p><p class="nb aside">{escape(kind)}</p>'
        f'</div><p class="nb aside">{escape(levels)}</p><div class="spark">{sticks}</div></div>'
    )


def draw_poll(canvas: Canvas, room: Room, slide: Slide, view: Callable[[], Blocks]) -> None:
    """Drawing a step is what turns the phones to it. Only `view` is drawn again, so a forgotten tab steers nothing."""
    room.show(slide)
    name = canvas.key("poll")
    spoken = language()

    @st.fragment(run_every=POLL_SECONDS)
    def follow() -> None:
        with use_language(spoken):
            Canvas(canvas.study, name).draw_all(view())

    with st.container(key=name):
        follow()


def draw_clicker(canvas: Canvas) -> None:
    """Pass Page Down and Page Up from a control that has the focus to a lesson's buttons. It shows nothing."""
    st.components.v2.component("clicker", js=CLICKER_SCRIPT)(key="clicker")


def draw_on_screen(canvas: Canvas, blocks: Sequence[Block]) -> None:
    """Blocks that files leave out."""
    canvas.draw_all(blocks)


# Each takes the canvas, and the block's arguments by name.
TOOLS: dict[str, Callable[..., None]] = {
    "clicker": draw_clicker,
    "editor": draw_editor,
    "glance": draw_glance,
    "on_screen": draw_on_screen,
    "paste": draw_paste,
    "poll": draw_poll,
    "upload": draw_upload,
}


def draw_tool(block: Tool, canvas: Canvas) -> None:
    TOOLS[block.name](canvas, **block.arguments)
