"""/report: two or three pages on a dataset, for someone who will not open the app."""

from functools import partial

from nbcore import InputError
from nbcore.messages import message
from nblab.documents import Blocks, Heading, Row
from nblab.documents.document import document_downloads
from nblab.language import _
from nblab.state.study import Study
from nblab.views.report import caveats, errors, in_short, scores, the_data, what_drives
from nblab.views.shared.page import Page


def title(study: Study) -> str:
    try:
        return _("How well can {target} be predicted?", target=study.target)
    except InputError:
        return _("How well can the class be predicted?")


def report(study: Study) -> Blocks:
    for heading, section in (
        (_("In short"), in_short),
        (_("The data"), the_data),
        (_("How good is it?"), scores),
        (_("What drives the answer?"), what_drives),
        (_("Where does it go wrong?"), errors),
        (_("What to keep in mind"), caveats),
    ):
        yield Heading(heading)
        yield from section(study)


def with_downloads(study: Study) -> Blocks:
    study.features.require_some()
    yield Row(document_downloads(title(study), partial(report, study)))
    yield from report(study)


PAGE = Page("report", message("Report"), title, with_downloads, shows_answers=False, printed=report)
