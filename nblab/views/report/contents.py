"""The report's sections on the table and on what the model learnt from it."""

from nbcore.advice import left_out
from nbcore.messages import quoted
from nblab.documents import Blocks, Gallery, aside, b, say
from nblab.formats import listing, percent
from nblab.language import _, ngettext
from nblab.study import Study
from nblab.views.probabilities.feature import feature_figure
from nblab.views.probabilities.ranking import ranking_figure
from nblab.views.shared.notices import merged_classes, row_weights, tuned

MOST_RANKED = 8
MOST_PICTURED = 2
MOST_LEFT_OUT = 6


def the_data(study: Study) -> Blocks:
    data, classes = study.data, study.classes
    sizes = data.y.totals()
    shares = [f"{classes.names[k]} ({percent(sizes[k] / sizes.sum())})" for k in classes.largest]
    weightless = _weightless(study)
    yield say(
        ngettext("{table} has {n:,} row.", "{table} has {n:,} rows.", len(data.rows), table=b(study.source.title)),
        ngettext(
            "The model predicts {target} from {n:,} column.",
            "The model predicts {target} from {n:,} columns.",
            len(study.features.in_table_order) - len(weightless),
            target=b(study.target),
        ),
        _("Its classes are {classes}.", classes=listing(shares, 6)),
        merged_classes(study),
        study.source.original and _("This table has been edited."),
    )
    yield from row_weights(study)
    yield from tuned(study)
    reasons = list(left_out(study.model).values())
    if weightless:
        columns = listing(map(quoted, weightless), MOST_LEFT_OUT)
        reasons.insert(0, _("Left out with a weight of 0, for adding too little: {columns}.", columns=columns))
    more = len(reasons) - MOST_LEFT_OUT
    yield say(
        *reasons[:MOST_LEFT_OUT],
        more > 0 and ngettext("{n:,} more column is left out.", "{n:,} more columns are left out.", more),
        not reasons and _("No column is left out."),
    )
    yield aside(*study.source.table.notes)


def _weightless(study: Study) -> list[str]:
    """The columns that the model counts, but that change no answer, alone or in a pair."""
    if not study.models.kind.weighs:
        return []
    paired = {name for pair in study.model.settings_.pairs or () for name in pair}
    return [name for name, weight in study.model.feature_weights_.items() if weight == 0 and name not in paired]


def what_drives(study: Study) -> Blocks:
    features = study.features
    telling = [name for name in features.names if features.ranking[name] > 0][:3]
    if not telling:
        yield say(_("No column says anything about {target} by itself.", target=study.target))
        return
    yield say(
        ngettext(
            "Taken one at a time, the column that says most about {target} is {columns}.",
            "Taken one at a time, the columns that say most about {target} are {columns}.",
            len(telling),
            target=study.target,
            columns=listing(map(b, telling)),
        ),
        _("That shows what goes with the outcome, not what causes it."),
    )
    if len(features.names) > 1:
        yield ranking_figure(study, MOST_RANKED)
    yield Gallery(
        feature_figure(study, name, 200, brief=True, caption=name, all_bins=True) for name in telling[:MOST_PICTURED]
    )
