"""Smoothing as a Dirichlet prior."""

from functools import partial

from nbcore.messages import message
from nblab.documents import Blocks
from nblab.language import _
from nblab.state.study import Study
from nblab.views.dirichlet.density import folds
from nblab.views.dirichlet.learning import about_learning, learning
from nblab.views.dirichlet.table import pickers, whole_table, why_adding_works, with_bins
from nblab.views.shared.page import Page, Tab, tabs


def dirichlet(study: Study) -> Blocks:
    shown, why = with_bins(study)
    yield from why
    details = partial(folds, can_set_prior=shown is study)
    offered = {
        "density": Tab(
            _("Learning row by row"), pickers, learning, about_learning, details, formerly=("rows", "alpha")
        ),
        "table": Tab(_("The whole table"), whole_table, why_adding_works),
    }
    yield from tabs(shown, offered)


PAGE = Page("dirichlet", message("Dirichlet"), message("What is smoothing, really?"), dirichlet, is_live=True)
