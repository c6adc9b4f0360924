"""What changes the answers, in one line under a page's title; and the message for input that cannot be used."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nbcore import InputError, NaiveBayes
from nbcore.advice import left_out
from nbcore.inspection.features import has_counts
from nbcore.messages import quoted
from nblab.documents import Blocks, Button, Row, b, note, say
from nblab.formats import capital, listing
from nblab.language import _
from nblab.state.links.params import PARAMS, UPLOAD
from nblab.state.study import Study
from nblab.state.study.arriving import fault_of
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.views.shared.arrival import mending_controls

MAX_NAMED_COLUMNS = 4
MODEL_SETTINGS = [name for name, param in PARAMS.items() if param.argument or name in ("classifier", "row", "query")]


def notices(study: Study) -> Blocks:
    """The model's name, and beside it all that changes its answers. It is always there, so no figure ever jumps."""
    with suppress(InputError):  # the page will meet it too, and say so
        data = study.data
        name = b(capital(study.models.kind.name))
        unused = [quoted(column) for column in _left_out(data, study.models.counted)]
        ignores_prior = "prior" in study.choices and not study.model.uses_prior
        yield say(
            _("{model}, from {n:,} row.", "{model}, from {n:,} rows.", n=data.labelled, model=name),
            *tuning(study),
            *changes_to_rows(study),
            unused and _("Left out of the model: {columns}.", columns=listing(unused, MAX_NAMED_COLUMNS)),
            ignores_prior and b(_("The complement model uses no class prior, so the one that you set is ignored.")),
            study.models.arguments.get("em")
            and _(
                "EM shares out {n:,} row without a class.",
                "EM shares out {n:,} rows without a class.",
                n=data.unlabelled,
            ),
            len(data.picked) < data.labelled
            and _("Scores, points and logistic regression use a random sample of {n:,}.", n=len(data.picked)),
            role="model",
        )


def changes_to_rows(study: Study) -> list[Any]:
    """How the rows that the model counts differ from those of the table, as sentences for `say`."""
    reserved = study.data.reserved
    merges = [
        _("{part} as {whole}", part=quoted(part), whole=quoted(whole)) for part, whole in study.data.merged.items()
    ]
    return [
        study.source.original and _("This table has been edited."),
        merges and _("Classes are merged, and count {merges}.", merges=listing(merges)),
        study.frequency and _("Each row counts as many times as its {column} says.", column=b(study.frequency)),
        study.source.table.weights is not None and _("Each row counts by the weight that the file gives it."),
        reserved is not None and reserved.any() and _("A fifth of the rows is kept out, as the test split."),
    ]


def tuning(study: Study) -> Iterator[str]:
    """What a weighted or tuned model chose for itself."""
    if not study.models.kind.weighs:
        return
    settings = study.model.settings_
    if study.models.chooses_alpha and has_counts(study.model):
        yield _("Tuning chose α = {alpha:g}.", alpha=settings.alpha)
    if settings.feature_weights is not None:
        yield _("Each column has a fitted weight.")
    if settings.pairs:
        yield _(
            "{n} pair of columns adds evidence too.", "{n} pairs of columns add evidence too.", n=len(settings.pairs)
        )


@cached()
def _left_out(data: Dataset, model: NaiveBayes) -> list[str]:
    return list(left_out(model))


def problem(study: Study, error: InputError) -> Blocks:
    """The cause, and a way out where there is one."""
    if error.option == "data":
        yield note(error.message)
        return
    yield note(error.message, role="problem")
    if study["data"] == UPLOAD and (fault := fault_of(study)):
        again = [Button(_("Guess again"), {"read": None})] if "read" in study.choices else []
        yield Row([*mending_controls(study, fault), *again])
    if any(name in study.choices for name in MODEL_SETTINGS):
        yield Button(_("Reset the model's settings"), dict.fromkeys(MODEL_SETTINGS), help=_("The data stays as it is."))
