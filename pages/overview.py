"""The first screen: the live model."""

from nbcore.messages import message
from nblab.documents import Blocks, guarded
from nblab.state.study import Study
from nblab.views.overview import (
    about_the_data,
    about_the_query,
    before_tuning,
    is_own_table,
    live_model,
    question,
    score,
    ways_in,
)
from nblab.views.shared.page import Page


def overview(study: Study) -> Blocks:
    if is_own_table(study):
        yield from guarded(score(study))
    yield live_model(study)
    yield from about_the_query(study)
    yield from about_the_data(study)
    yield from ways_in(study)


PAGE = Page("overview", message("Overview"), question, overview, is_live=True, meanwhile=before_tuning)
