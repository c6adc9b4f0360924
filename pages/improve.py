"""From diagnosis to remedy."""

from nbcore.inspection.features import text_columns
from nbcore.messages import message
from nblab.documents import Blocks
from nblab.language import _
from nblab.state.study import Study
from nblab.views.improve.by_hand import alpha_search, text_models
from nblab.views.improve.costs import costs
from nblab.views.improve.decision import curves, gains, limits
from nblab.views.improve.history import earlier_tries, untouched_split
from nblab.views.improve.tuning import columns, steps
from nblab.views.shared.page import Page, Tab, tabs


def improve(study: Study) -> Blocks:
    by_hand = {"alpha": Tab(_("Best α"), alpha_search)}
    if text_columns(study.models.naive_counts):
        by_hand["text"] = Tab(_("Text models"), text_models)
    deciding = {"costs": Tab(_("Costs of errors"), costs), "threshold": Tab(_("ROC and precision-recall"), curves)}
    offered = {
        "steps": Tab(_("Tune the model"), steps, folded=by_hand),
        "columns": Tab(_("Choose columns"), columns),
        "decision": Tab(_("Decide"), limits, gains, folded=deciding),
        "tries": Tab(_("Tries and final test"), earlier_tries, untouched_split),
    }
    yield from tabs(study, offered)


PAGE = Page("improve", message("Improve"), message("How can I make it better?"), improve)
