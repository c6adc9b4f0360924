"""The first screen: a question, the model's answer and its score, three ways in, and the five pictures."""

from nbcore.messages import label
from nblab.documents import Blocks, Gallery
from nblab.study import Study
from nblab.views.overview import lead, pictures
from nblab.views.shared.page import Page


def overview(study: Study) -> Blocks:
    if study.is_quick:
        yield Gallery([lead.question(study), lead.answer(study), lead.score(study)])
        yield from lead.ways_in(study)
        yield from pictures.introduction(study)
        yield Gallery([*pictures.counted(study), pictures.boundaries(study), pictures.about_the_data(study)])
        return
    # What needs more fits than the one that is made already comes last, so that it holds nothing up.
    yield Gallery([lead.question(study), lead.answer(study), pictures.about_the_data(study, style="card")])
    yield from lead.ways_in(study)
    yield from pictures.introduction(study)
    counted = list(pictures.counted(study))
    yield Gallery(counted[:3])
    yield Gallery([*counted[3:], pictures.boundaries(study), lead.score(study)])


PAGE = Page("overview", label("Overview"), label("What does naive Bayes predict, and why?"), overview)
