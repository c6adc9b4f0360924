"""Cross-validated scores against the number of training rows (Ng and Jordan's experiment)."""

from functools import partial

import pandas as pd

from nbcore.coded.copies import merge_copies
from nbcore.evaluation.learning import Leads, chance_error, default_sizes, leads, mean_errors, split_errors
from nbcore.fitting.estimator import Classifier
from nbcore.inspection.features import has_variances
from nbcore.messages import message
from nbcore.utils.progress import part_of
from nblab.charts import lines
from nblab.documents import Blocks, Figure, Row, Sentence, aside, b, say
from nblab.formats import capital, listing, percent
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import COSTLY_FIT, Dataset
from nblab.state.study.model_kinds import LOGISTIC, MODEL_KINDS, NAIVE, model_palette
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN

FEW_REPEATS = (4, 4)


def learning_curves(study: Study) -> Blocks:
    """Plain naive Bayes against logistic regression, on ever more rows."""
    can_share = has_variances(study.models.naive_counts)
    sharing = [controls.toggle(study, "curve_shared")] if can_share else []
    yield Row([controls.slider(study, "curve_C", width=220), *sharing])
    race = leads_of(study)
    yield _course(study, race)
    yield _learning_figure(curve_of(study), race)
    yield aside(
        _("This is Ng and Jordan's experiment, on plain naive Bayes."),
        can_share and study["curve_shared"] and _("Variances are shared here, so a Gaussian's part is linear."),
        _(
            "Each point is the mean of at least {n} stratified splits, and a band is its 95% interval.",
            n=min(_repeats(study)),
        ),
        _("A model leads only where it beats both the other and the majority class by more than the noise."),
        study.data.split.kind in ("time", "groups")
        and _("These splits are random, so their errors may be lower than those under Scores."),
        _("Where the curves cross, and whether, depends on C."),
    )


def curve_of(study: Study) -> pd.DataFrame:
    """model, size, error, low, high, where `model` is an id."""
    return mean_errors(_splits_of(study))


def _splits_of(study: Study) -> pd.DataFrame:
    models = {
        NAIVE.id: study.held_out.unfitted(NAIVE, shared_variance=study["curve_shared"]),
        LOGISTIC.id: study.held_out.unfitted(LOGISTIC, C=study["curve_C"]),
    }
    found = [_splits(study.data, name, model, _repeats(study), study["seed"]) for name, model in models.items()]
    return pd.concat(found)


def leads_of(study: Study) -> Leads:
    """Who leads where, and the crossing."""
    return leads(_splits_of(study), NAIVE.id, LOGISTIC.id, study.data.sample[1])


def _repeats(study: Study) -> tuple[int, int]:
    """How many splits the two smallest sizes get, whose errors vary most, and how many the others."""
    if study.held_out.fit_cost > COSTLY_FIT:
        return FEW_REPEATS
    return (120, 20) if len(study.data.picked) * len(study.data.y.values) <= 2000 else (10, 10)


@cached(message("Training again and again"))
def _splits(data: Dataset, name: str, model: Classifier, splits: tuple[int, int], seed: int) -> pd.DataFrame:
    rows, y = merge_copies(*data.sample) if data.split.kind == "copies" else data.sample
    sizes = default_sizes(len(y), len(y.values), steps=5 if splits == FEW_REPEATS else 8)
    parts = [
        split_errors({name: model}, rows, y, some, repeats, seed, part_of(progress, i, 2))
        for i, (some, repeats) in enumerate(zip((sizes[:2], sizes[2:]), splits, strict=True))
        if some
    ]
    return pd.concat(parts)


def _course(study: Study, race: Leads) -> Sentence:
    if not race.learnt:
        chance = percent(chance_error(study.data.sample[1])[0])
        return say(
            _(
                "Even with the most rows, neither model clearly beats the majority class's error of {chance}.",
                chance=b(chance),
            )
        )
    if not race.sizes:
        return say(_("Neither model is clearly ahead of the other at any size."))
    first, last = (MODEL_KINDS[race.sizes[end(race.sizes)]] for end in (min, max))
    if race.crossing:
        return say(
            _("With {size:,} rows {model} makes fewer errors.", model=first.name, size=min(race.sizes)),
            _(
                "The curves cross at about {rows} rows, and {model} leads at {size:,}.",
                rows=b(f"{race.crossing:,.0f}"),
                model=last.name,
                size=max(race.sizes),
            ),
        )
    leaders = [MODEL_KINDS[name] for name in dict.fromkeys(race.sizes.values())]
    return say(
        *(
            _(
                "{model} leads at {sizes} rows.",
                model=b(capital(kind.name)),
                sizes=listing((str(size) for size, name in race.sizes.items() if name == kind.id), 8),
            )
            for kind in leaders
        ),
        _("The lead never clearly changes hands.") if len(leaders) == 1 else _("The lead does not change for good."),
    )


def _learning_figure(curve: pd.DataFrame, race: Leads) -> Figure:
    names = [MODEL_KINDS[name].name for name in curve["model"]]
    rows = {_("model"): names, _("training rows"): curve["size"], _("error"): curve["error"]}
    rows |= {_("low"): curve["low"], _("high"): curve["high"]}
    rows |= {"_x": curve["size"], "_y": curve["error"], "_low": curve["low"], "_high": curve["high"], "_series": names}
    sizes = tuple(sorted(set(curve["size"].tolist())))
    chart = partial(
        lines.curves,
        palette=model_palette([NAIVE, LOGISTIC]),
        x=_("training rows (log scale)"),
        y=_("cross-validated error"),
        x_scale=(("type", "log"), ("nice", False), ("ticks", sizes), ("format", ",d")),
        y_scale=(("format", ".0%"),),
        dots=True,
        bands=True,
    )
    more = {"rules": {"_x": [race.crossing], "_text": [_("they cross")], "_level": [0]}} if race.crossing else {}
    return Figure(_("Learning curves"), chart, rows, MAIN - 30, more)
