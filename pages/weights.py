"""Naive Bayes as w · x + b, beside logistic regression."""

from nbcore import InputError
from nbcore.messages import message
from nblab.documents import Blocks, Fold
from nblab.language import _
from nblab.state.study import Study
from nblab.views.shared.page import Page, Tab, tabs
from nblab.views.weights.classes import each_class, one_weight, weight_pictures
from nblab.views.weights.comparison import how_to_read, options
from nblab.views.weights.sums import derivations, formulas, not_linear, product_to_sum


def weights(study: Study) -> Blocks:
    offered = {
        "pair": Tab(_("From a product to a sum"), formulas, product_to_sum, options, how_to_read, formerly=["row"]),
        "each": Tab(_("Each class's w and b"), formulas, weight_pictures, each_class, one_weight, formerly=["counts"]),
    }
    try:
        yield from tabs(study, offered)
    except InputError as error:
        yield from not_linear(study, error)
    yield Fold(_("Why the score is linear, step by step"), derivations, theory=True)


PAGE = Page("weights", message("Weights"), message("Why is this a linear model?"), weights, is_live=True)
