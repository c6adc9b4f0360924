"""Cross-validated scores beside logistic regression's, and the experiments that explain them."""

from nbcore.messages import message
from nblab.documents import Blocks
from nblab.language import _
from nblab.state.study import Study
from nblab.views.compare.calibration import calibration, copies
from nblab.views.compare.curves import learning_curves
from nblab.views.compare.errors import errors
from nblab.views.compare.scores import scores
from nblab.views.shared.page import Page, Tab, tabs


def compare(study: Study) -> Blocks:
    offered = {
        "scores": Tab(_("Scores"), scores),
        "errors": Tab(_("Errors"), errors),
        "calibration": Tab(_("Calibration"), calibration),
        "learning": Tab(_("Learning curves"), learning_curves),
        "copies": Tab(_("Copy a column"), copies),
    }
    yield from tabs(study, offered)


PAGE = Page(
    "compare",
    message("Compare"),
    message("Is it any good, and when does logistic regression win?"),
    compare,
    moved=dict.fromkeys(("threshold", "alpha", "text"), "improve"),
)
