"""The sidebar: the data, its class column, the model, α, and the other settings folded away."""

from contextlib import suppress
from functools import partial

from nbcore import InputError
from nbcore.inspection.features import has_counts
from nbcore.tuning import STEPS, TITLES
from nblab.documents import Blocks, Fold, Tabs, aside, note
from nblab.documents.renaming import renamed
from nblab.formats import capital, listing
from nblab.language import _, language, own_names
from nblab.links.params import PARAMS
from nblab.links.wording import describe
from nblab.locale.names import names_of
from nblab.study import Study
from nblab.study.model_kinds import CLASSIFIERS, NAIVE
from nblab.views.shared import controls
from nblab.views.sidebar.data_picker import class_column, data_picker
from nblab.views.sidebar.settings import settings

IN_SIGHT = ("alpha", "segment", "root", "penalty")  # here, or on the graph that they change


def sidebar(study: Study) -> Blocks:
    return renamed(_sidebar(study), names_of(study["data"]))


def _sidebar(study: Study) -> Blocks:
    yield from data_picker(study)
    with suppress(InputError):
        yield from class_column(study)
    models = {kind.id: capital(kind.name) for kind in CLASSIFIERS.values()}
    yield controls.select("classifier", study["classifier"], models)
    if CLASSIFIERS[study["classifier"]].tunes:
        yield controls.select("until", study["until"], {step: TITLES[step] for step in STEPS[1:]})
    yield controls.slider(study, "alpha")
    with suppress(InputError):
        yield from _why_alpha_does_nothing(study)
    with suppress(InputError):
        if study["segment"] or study.data.has_chinese_text:
            yield controls.toggle(study, "segment")
    yield from _also_set(study)
    yield Fold(_("Model settings"), partial(settings, study))
    yield from _of_the_screen(study)


def _why_alpha_does_nothing(study: Study) -> Blocks:
    """Only on a small table, since the sidebar must not wait for a fit."""
    if study.is_quick and study.models.kind is NAIVE and not has_counts(study.models.naive_counts):
        yield aside(_("This model has no counts for α to smooth."))


def sidebar_without_data(study: Study) -> Blocks:
    """For a page on which the data and the model would change nothing."""
    yield aside(_("This page has its own tables and rules. Your data and model wait on the other pages."))
    yield from _of_the_screen(study)


def _of_the_screen(study: Study) -> Blocks:
    yield controls.toggle(study, "projector")
    about = PARAMS["lang"]
    yield Tabs(label=about.label, value=language(), param="lang", options=own_names(), hide_label=True)


def _also_set(study: Study) -> Blocks:
    """Settings that change the numbers, but whose controls are out of sight."""
    hidden = [name for name in study.choices if PARAMS[name].argument and name not in IN_SIGHT]
    if hidden:
        yield note(_("Also set: {settings}.", settings=listing(describe(name, study[name]) for name in hidden)))
