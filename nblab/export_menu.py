"""The one menu, on every page, that saves and exports."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from urllib.parse import urlencode

from nbcore import InputError
from nbcore.export.saving import model_text
from nbcore.export.sql import DIALECTS
from nbcore.fitting.estimator import Classifier
from nbcore.tables.examples import EXAMPLES
from nblab.documents import (
    Block,
    Blocks,
    Button,
    Code,
    Download,
    Figure,
    Fold,
    Heading,
    Live,
    Menu,
    Row,
    TextBox,
    Tool,
    aside,
    b,
    csv_download,
    guarded,
    note,
    say,
)
from nblab.documents.blocks import on_paper, on_screen
from nblab.documents.controls import file_name
from nblab.documents.document import DocumentFile, document_downloads
from nblab.documents.figures import NO_FONT, lacks_font, to_image
from nblab.formats import listing
from nblab.language import _
from nblab.pages import PAGES, printed_blocks_of
from nblab.state.links.choices import PAGE, Changes, Choices
from nblab.state.links.params import NOT_SHARED, OF_ARRIVAL, PARAMS
from nblab.state.storage.lessons import with_screen
from nblab.state.storage.project import MAX_LINK_CHARACTERS, PACKED, SUFFIX, TOO_LARGE, Project, pack, write_project
from nblab.state.storage.user_store import TABLE_KINDS
from nblab.state.study import Study
from nblab.state.study.arriving import is_waiting, switch_to
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.handover import model_to_save, model_to_use
from nblab.state.study.sources import DataSources, title_of
from nblab.state.study.table_choices import remove_table
from nblab.views.shared import controls
from nblab.views.shared.controls import decision_rule, model_picker
from nblab.views.shared.page import Page


def export_menu(page: Page, study: Study, shown: Sequence[Block]) -> Menu:
    """`shown` is what the page has on the screen."""
    return Menu(_("Save and export"), partial(_offers, page, study, shown), icon="download")


def _offers(page: Page, study: Study, shown: Sequence[Block]) -> Blocks:
    """Each fold is a thing to save, and holds its formats."""
    if page.uses_data:
        yield Fold(_("The model, as a file or SQL"), partial(models, study))
    yield from guarded(documents(page, study, shown))
    if any(isinstance(block, Figure | Live) for block in on_screen(shown)):
        yield Fold(_("A figure of this page"), partial(figures, shown))
    yield from keeping(page, study)
    yield from add_as_step(study, page)


def offer(name: str, downloads: Iterable[Block]) -> Row:
    """A line of the menu: what it is, and a button for each format."""
    buttons = [replace(block, kind="tertiary") if isinstance(block, Download) else block for block in downloads]
    return Row([say(name), *buttons], style="offer")


def documents(page: Page, study: Study, shown: Sequence[Block]) -> Blocks:
    if page.id not in ("report", "predict") or study["view"] not in (None, "worked", "writeup"):
        yield _formats(_("This page"), _downloads(page, study, page.title(study)))
    if not page.uses_data:  # its exercise has a solution of its own, and nothing to do with the sidebar's data
        files = [block for block in on_paper(shown) if isinstance(block, Download)]
        if solution := [file for file in files if isinstance(file.content, DocumentFile)]:
            yield _formats(_("Worked solution"), solution)
        return
    study.features.require_some()
    yield _formats(_("Worked solution"), _downloads(PAGES["predict"], study.having(view=None), _("Worked solution")))
    yield _formats(_("Report"), _downloads(PAGES["report"], study, PAGES["report"].title(study)))


def _formats(name: str, downloads: Iterable[Block]) -> Fold:
    buttons = Row(downloads)
    return Fold(name, lambda: [buttons])


def _downloads(page: Page, study: Study, title: str) -> Blocks:
    return document_downloads(title, partial(printed_blocks_of, page, study))


def figures(shown: Sequence[Block]) -> Blocks:
    stills = (on_paper([block]) if isinstance(block, Live | Tool) else [block] for block in on_screen(shown))
    found = [block for block in chain.from_iterable(stills) if isinstance(block, Figure)]
    boxed = [figure for figure in found if lacks_font([figure.title, figure.spec(), figure.columns()])]
    for figure in found:
        suffixes = ("svg",) if figure in boxed else ("svg", "png", "pdf")
        images = [
            Download(suffix.upper(), file_name(figure.title, suffix), partial(to_image, figure, suffix))
            for suffix in suffixes
        ]
        yield offer(figure.title, [*images, csv_download("CSV", figure.title, figure.frame)])
    if boxed:
        yield note(NO_FONT)


def models(study: Study) -> Blocks:
    yield model_picker(study)
    model = model_to_use(study)
    about = _("What the model learnt, how its table was read and how it decides. Upload it here, or use nblab score.")
    name = file_name(f"{study.target} model", "json")
    yield offer(_("Model file"), [Download("JSON", name, lambda: model_text(model_to_save(study)), help=about)])
    yield aside(decision_rule(model))
    yield Fold(_("As SQL, to score inside a database"), partial(_sql, study, model))


def _sql(study: Study, model: Classifier) -> Blocks:
    dialect = DIALECTS[study["dialect"]]
    words = PARAMS["sql_table"]
    table = TextBox(label=words.label, help=words.help, param="sql_table", value=study["sql_table"], width=170)
    yield Row([controls.select("dialect", dialect.id, {d.id: d.name for d in DIALECTS.values()}, width=150), table])
    statement = _statement(study.data, model, study["sql_table"], dialect.id)
    yield Download(_("Download the SQL"), file_name(f"{study.target} {dialect.id}", "sql"), lambda: statement + "\n")
    yield aside(
        _("One SELECT of the table's columns, the prediction and each class's probability."),
        _("It reads cells as the app does, typed or as text. Where it cannot, it stops and names the column."),
    )
    if not dialect.is_tried:
        yield note(_("This SQL has not been run on {database}; check a few rows.", database=dialect.name))


@cached()
def _statement(data: Dataset, model: Classifier, table: str, dialect: str) -> str:
    return model.to_sql(table, dialect)


def keeping(page: Page, study: Study) -> Blocks:
    project = study.sources.project(page.id, study.choices)
    yield Heading(_("Copy link"))
    yield from _link(study, project)
    if not is_waiting(study):
        title = title_of(project.table).rsplit(".", 1)[0] if _is_file(project) and project.table else study["data"]
        about = _("The table, how it was read, its edits and every choice. Upload it to get this screen again.")
        save = Download(_("Save project"), file_name(title, SUFFIX), partial(write_project, project), help=about)
        yield offer(_("Project file"), [save])
    yield from _kept(study.sources)


def _is_file(project: Project) -> bool:
    return project.table is not None and project.table.kind == "file"


def _link(study: Study, project: Project) -> Blocks:
    """Typed, painted and edited cells go into the link; a file only if the visitor asks."""
    bare = link_to(study.sources.address, project.page, study.choices.having(**dict.fromkeys(NOT_SHARED)).link())
    if not (project.table or project.edits):
        yield Code(bare, "text")
        return
    if _is_file(project):
        yield controls.toggle(study, "share", tick=True)
        if not study["share"]:
            yield Code(bare, "text")
            yield aside(_("Your file is not in this link. Anyone else who opens it is asked for the file."))
            return
    try:
        whole = packed_link(study.sources.address, project)
    except InputError as error:
        yield Code(bare, "text")
        yield note(_("The table is not in this link."), error.message, role="warning")
        return
    yield Code(whole, "text")
    yield aside(
        _(
            "Your cells are in this link, which has {n:,} of at most {most:,} characters.",
            n=len(whole),
            most=MAX_LINK_CHARACTERS,
        )
    )


def link_to(server: str, page: str, link: dict[str, str]) -> str:
    """
    >>> link_to("http://localhost:8501", "overview", {"data": "iris"})
    'http://localhost:8501/?data=iris'
    """
    return f"{server}/{'' if page == 'overview' else page}?{urlencode(link)}"


def packed_link(server: str, project: Project) -> str:
    """A link that holds the project's table. Raises InputError past the limits."""
    link = link_to(server, project.page, {**project.link, PACKED: pack(project)})
    if len(link) > MAX_LINK_CHARACTERS:
        raise InputError(TOO_LARGE, PACKED)
    return link


def _kept(sources: DataSources) -> Blocks:
    if sources.user_store.listed(*TABLE_KINDS):
        yield offer(_("On this server"), [Menu(_("Remove my tables"), partial(_really_remove, sources), "delete")])
        yield Fold(_("Remove just one table"), partial(_each_table, sources))


def _each_table(sources: DataSources) -> Blocks:
    """Those of the Data menu, and then the other files, such as those to score."""
    titles = {name: title for name, title in sources.titles().items() if not sources.shared.get(name)}
    for record in sources.user_store.listed("file", "typed"):
        if item := sources.user_store.get(record.key):
            titles.setdefault(record.key, title_of(item))
    for name, title in titles.items():
        yield offer(title, [Menu(_("Remove"), partial(_really_remove_one, sources, name, title), "delete", key=name)])


def _really_remove_one(sources: DataSources, name: str, title: str) -> Blocks:
    yield say(_("This deletes {table} from the server, with its edits and settings.", table=b(title)))
    remove = partial(_removed_one, sources, name)
    yield Button(_("Delete it now"), remove, "primary", _("This cannot be undone."), key=f"delete-{name}")


def _removed_one(sources: DataSources, name: str, choices: Choices) -> Changes:
    is_on_screen = sources.name_of(choices) == name
    remove_table(sources, name)
    if is_on_screen:
        return _without_own_table(choices)
    return {param: None for param in ("new", "new_second", "second", "saved") if choices[param] == name}


def _really_remove(sources: DataSources) -> Blocks:
    records = sources.user_store.listed(*TABLE_KINDS)
    items = [sources.user_store.get(record.key) for record in records if record.kind != "edits"]
    titles = dict.fromkeys(title_of(item) for item in items if item)
    yield say(
        titles and _("This deletes {tables} from the server.", tables=b(listing(titles, len(titles)))),
        _("All your edits and the settings kept for each table are deleted. Your lessons, rosters and classes stay."),
    )
    yield Button(_("Delete them now"), partial(_removed, sources), "primary", _("This cannot be undone."))


def _removed(sources: DataSources, choices: Choices) -> Changes:
    sources.user_store.remove_tables()
    return _without_own_table(choices)


def _without_own_table(choices: Choices) -> Changes:
    if choices["data"] in EXAMPLES:
        return dict.fromkeys(OF_ARRIVAL) | {"edited": None}
    return switch_to({"data": PARAMS["data"].default})


def add_as_step(study: Study, page: Page) -> Blocks:
    title = page.title(study)

    def add(choices: Choices) -> Changes:
        return {**with_screen(study.sources.user_store, choices, page.id, title), PAGE: "lessons", "view": "mine"}

    if page.id != "lessons":
        about = _("Makes a lesson of your own, which you can play, download and upload again.")
        yield Button(_("Add this screen as a step"), add, "tertiary", about, icon="playlist_add")
