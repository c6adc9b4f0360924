"""/boundary: where each model draws the line."""

from nbcore.messages import message
from nblab.documents import Blocks
from nblab.language import _
from nblab.state.study import Study
from nblab.views.boundary import em, log_odds, studio
from nblab.views.shared.page import Page, Tab, tabs


def boundary(study: Study) -> Blocks:
    yield from tabs(
        study,
        {
            "lines": Tab(_("The plane"), studio.studio, formerly=("panels", "paint")),
            "odds": Tab(_("Log-odds on all features"), log_odds.options, log_odds.all_features),
            "em": Tab(_("Rows without a class (EM)"), em.options, em.step_by_step),
        },
    )


PAGE = Page("boundary", message("Boundary"), message("Where does each model draw the line?"), boundary, is_live=True)
