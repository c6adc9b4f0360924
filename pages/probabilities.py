"""The class priors, and each feature in each class."""

from functools import partial

from nbcore.messages import message
from nblab.documents import Blocks, Fold
from nblab.language import _
from nblab.state.study import Study
from nblab.views.probabilities import caveats, conditionals, headline, mean_pictures, options, ranking
from nblab.views.shared.page import Page


def probabilities(study: Study) -> Blocks:
    yield headline(study)
    yield from caveats(study)
    yield from mean_pictures(study)
    yield from options(study)
    yield from conditionals(study)
    yield Fold(_("How much each feature says about the class"), partial(ranking, study))


QUESTION = message("What does each feature look like in each class?")
PAGE = Page("probabilities", message("Probabilities"), QUESTION, probabilities, is_live=True)
