"""/graph: what the model assumes, and whether the table agrees."""

from nbcore.messages import message
from nblab.documents import Blocks
from nblab.language import _
from nblab.state.study import Study
from nblab.views.graph import dependence, graphs, sampling
from nblab.views.shared.page import Page, Tab, tabs


def graph(study: Study) -> Blocks:
    tree = Tab(_("Grow TAN's tree"), dependence.growing)
    one_draw = Tab(_("Draw one row"), sampling.steps)
    offered = {
        "graph": Tab(_("The graph"), graphs.both_graphs, folded={"tree": tree}),
        "sample": Tab(_("Real and drawn rows"), sampling.many, folded={"draw": one_draw}),
        "pairs": Tab(_("Are features independent?"), dependence.heat_map),
    }
    yield from tabs(study, offered)


PAGE = Page("graph", message("Graph"), message("What does the model assume, and what if that is wrong?"), graph)
