"""/data: what is in the table, how it was read, and how each column is modelled."""

from nbcore.messages import message
from nblab.documents import Blocks, Tool
from nblab.language import _
from nblab.state.links.params import UPLOAD
from nblab.state.study import Study
from nblab.views.data import advice, cells, classes, columns, reading
from nblab.views.shared.arrival import about_table
from nblab.views.shared.page import Page, Tab, tabs


def data(study: Study) -> Blocks:
    if not study["projector"]:
        yield Tool("upload", {"wide": True})
    yield about_table(study)
    offered = {"columns": Tab(_("Cells and columns"), cells, advice, columns)}
    if study["data"] == UPLOAD and study.source.content is not None:
        offered["reading"] = Tab(_("How the file was read"), reading)
    offered["classes"] = Tab(_("Classes and merging"), classes)
    yield from tabs(study, offered)


PAGE = Page(
    "data", message("Data"), message("What is in my file, and how is each column modelled?"), data, shows_answers=False
)
