"""/predict: one row's answer, worked out."""

from nbcore.messages import message
from nblab.documents import Blocks, say
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.model_kinds import CLASSIFIERS, LOGISTIC
from nblab.views.predict import libraries, second_file, solution, write_up
from nblab.views.shared.controls import query_editor
from nblab.views.shared.notices import changes_to_rows, notices
from nblab.views.shared.page import Page, Tab, tabs


def predict(study: Study) -> Blocks:
    if not _uses_saved_model(study):
        yield from _about_the_model(study)
    elsewhere = {
        "writeup": Tab(_("Write-up"), write_up.downloads, write_up.write_up),
        "python": Tab(_("Show the Python"), libraries.both_scripts),
        "libraries": Tab(_("Other libraries"), libraries.other_libraries),
    }
    offered = {
        "worked": Tab(_("Worked solution"), query_editor, solution.in_full, folded=elsewhere),
        "file": Tab(_("Score a file"), second_file.score_a_file),
    }
    yield from tabs(study, offered)


def printed(study: Study) -> Blocks:
    """On paper, the worked solution is the write-up."""
    if study["view"] in (None, "worked", "writeup"):
        yield from _about_the_model(study)
        yield from write_up.write_up(study)
    else:
        yield from predict(study)


def _about_the_model(study: Study) -> Blocks:
    """A link can ask for another model's answer than the chosen one's."""
    if study["view"] == "file":  # a file is scored by a model of all the rows
        study = study.having(test=None)
    other = None if study["view"] in ("file", "python", "libraries") else study["model"]
    if other == LOGISTIC.id:
        yield say(*changes_to_rows(study), role="model")
    else:
        yield from notices(study.having(classifier=other) if other in CLASSIFIERS else study)


def _uses_saved_model(study: Study) -> bool:
    """Then nothing that is said of the sidebar's data holds."""
    return study["view"] == "file" and "saved" in study.choices


def example(study: Study) -> str | None:
    """A file to score needs the columns' own names, so that tab does not reword them."""
    return None if study["view"] == "file" else study["data"]


def question(study: Study) -> str:
    if study["view"] == "file":
        return _("What does the model say of new rows?")
    return _("Why did this row get this answer?")


PAGE = Page(
    "predict",
    message("Predict"),
    question,
    predict,
    shows_answers=False,
    printed=printed,
    example=example,
    is_personal=lambda study: study["view"] == "file",
)
