"""Whether the features really are independent given the class, and the tree that repairs the assumption."""

import json
from collections.abc import Sequence
from functools import partial

import pandas as pd

from nbcore import NaiveBayes, cross_validate
from nbcore.coded.kinds import Kind
from nbcore.coded.rows import Rows
from nbcore.evaluation.comparison import SIGNIFICANT, mcnemar_test
from nbcore.evaluation.scores import Predictions
from nbcore.factors.dependence import direct
from nbcore.inspection.pairs import Budget, Pairs, joint_and_product
from nbcore.inspection.structure import Node, narrowed
from nbcore.messages import message
from nblab.charts import diagrams
from nblab.charts.style import keyed
from nblab.documents import Blocks, Button, Columns, Figure, Group, Row, Sentence, Table, Toggle, aside, b, guarded, say
from nblab.formats import number, percent
from nblab.language import _
from nblab.state.links.choices import Changes
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.held_out import MAX_TAN_FEATURES, MAX_TAN_LEVELS
from nblab.state.study.model_kinds import NAIVE, TAN, ModelKind
from nblab.views.graph.graphs import picture
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN

ONCE = Budget(features=1000, levels=4000, cells=100_000_000)
MAX_HEAT_MAP_FEATURES = 40
MAX_NUMBERED_CELLS = 8  # cells across that have room for their numbers

IN_EACH_FOLD = Budget(MAX_TAN_FEATURES, MAX_TAN_LEVELS, cells=10_000_000)
PENALTIES = {"": message("none"), "aic": "AIC", "bic": "BIC"}


def measured(study: Study, budget: Budget = ONCE, whole: bool = False) -> Pairs:
    """The dependence between features, in the sample or else the whole table."""
    naive = study.having(classifier=None)
    return _measure(study.data, naive.models.counted, naive.features.names, budget, whole)


@cached(message("Comparing every pair"))
def _measure(data: Dataset, model: NaiveBayes, ranked: Sequence[str], budget: Budget, whole: bool) -> Pairs:
    rows, y = (data.rows, data.y) if whole else data.sample
    return Pairs.measure(model, ranked, rows, y, budget, progress)


def chosen_pair(study: Study) -> tuple[int, int]:
    """The positions of the pair that was picked, or of the most dependent."""
    pairs = measured(study)
    picked = [pairs.names.index(name) for name in study.choices.pick_many("pair", pairs.names)]
    return (picked[0], picked[1]) if len(picked) == 2 else pairs.strongest


def pair_picker(study: Study) -> Blocks:
    names = measured(study).names
    first, second = (names[i] for i in chosen_pair(study))

    def change_first(new: str) -> Changes:
        return {"pair": [new, first if new == second else second]}

    def change_second(new: str) -> Changes:
        return {"pair": [second if new == first else first, new]}

    yield controls.select("pair", first, names, label=_("Feature"), store=change_first, width=190)
    yield controls.select("pair", second, names, label=_("With"), store=change_second, width=190)


def about_left_out(pairs: Pairs) -> Sentence:
    compared = len(pairs.names)
    return say(
        pairs.left_out
        and _(
            "Comparing all {features:,} features would take too long, "
            "so these are the {n:,} most informative that fit.",
            features=compared + pairs.left_out,
            n=compared,
        )
    )


def heat_map(study: Study) -> Blocks:
    pairs = measured(study)
    i, j = chosen_pair(study)
    names = pairs.names
    yield say(
        _(
            "Given the class, {first} and {second} share {bits} bits, where naive Bayes assumes 0.",
            first=b(names[i]),
            second=b(names[j]),
            bits=b(number(round(pairs.dependence.bits[i, j], 12), 3)),
        ),
        _("One bit is as much as the answer to an even yes-or-no question tells."),
        len(names) > 2 and _("Click a cell to see its pair."),
    )
    yield about_left_out(pairs)
    if len(names) == 2:
        yield from _one_pair(study, wide=True)
    else:
        yield Columns([_all_pairs(pairs, [names[i], names[j]]), Group(_one_pair(study))], widths=(6, 5))
    yield aside(
        len(names) > MAX_HEAT_MAP_FEATURES
        and _("The {shown} most dependent of {n:,} features are shown.", shown=MAX_HEAT_MAP_FEATURES, n=len(names)),
        _("Counts are unsmoothed and numbers are binned, so a small table shows some dependence by chance alone."),
    )


def _all_pairs(pairs: Pairs, picked: list[str]) -> Figure:
    def named(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.set_axis([_("feature"), _("with"), _("bits")], axis=1)

    shown = pairs.most_dependent(MAX_HEAT_MAP_FEATURES)
    found = pairs.frame(shown)
    frame = named(found).assign(
        _label=keyed(found["first"], 60),
        _row=keyed(found["second"], 60),
        _shade=found["bits"] / (found["bits"].max() or 1),
        _text=[f"{x:.2f}" if len(shown) <= MAX_NUMBERED_CELLS else "" for x in found["bits"]],
        _key=[json.dumps(pair) for pair in zip(found["first"], found["second"], strict=True)],
        _picked=found["first"].isin(picked) & found["second"].isin(picked),
    )
    longest = min(found["first"].str.len().max(), 60)
    return Figure(
        _("Dependence of each pair"),
        partial(diagrams.heat, x=None, y=None, tilted=True, pick=True, small=len(shown) > 12),
        frame,
        max(MAIN, 11 * len(shown) + 4 * int(longest) + 55),
        caption=_("I(Xᵢ; Xⱼ | Y), in bits"),
        on_pick=lambda mark: {"pair": json.loads(mark["_key"])},
        table=lambda: named(pairs.frame()),
    )


def _one_pair(study: Study, wide: bool = False) -> Blocks:
    across, down = (measured(study).encoders[i] for i in chosen_pair(study))
    classes = study.classes
    k = classes.one(classes.largest[0])
    yield Row([*pair_picker(study), controls.select("class", classes.names[k], classes.names, width=150)])
    found = joint_and_product(down, across, *study.data.sample, k)
    labels = found["second"].unique()
    side_by_side = wide or len(labels) <= 3
    room, least = (60, 200) if wide else (16, 130) if side_by_side else (44, 0)
    tilted = sum(len(name) + 2 for name in labels) > room
    height = 90 + (60 if tilted else 0) + max(least, 22 * found["first"].nunique())
    tips = found.set_axis([_("down"), _("across"), _("count"), _("as it is"), _("as assumed")], axis=1)
    chart = partial(diagrams.heat, x=across.column, y=down.column, tilted=tilted)
    figures = []
    for title, measure in ((_("As it is"), "joint"), (_("As naive Bayes assumes"), "product")):
        frame = tips.assign(
            _row=keyed(found["first"], 60),
            _label=keyed(found["second"], 60 if tilted else 11),
            _shade=found[measure] / (found[["joint", "product"]].max().max() or 1),
            _text=[f"{p:.2f}" if len(labels) <= MAX_NUMBERED_CELLS else "" for p in found[measure]],
        )
        figures.append(Figure(title, chart, frame, height, caption=title))
    yield Columns(figures) if side_by_side else Group(figures)


def growing(study: Study) -> Blocks:
    pairs = measured(study, IN_EACH_FOLD, whole=True)
    names = pairs.names
    edges = pairs.dependence.edges(study["penalty"])
    root = study.choices.pick("root", names)
    parents = direct(edges, len(names), names.index(root))
    grown = len(edges) if study["edges"] is None else min(study["edges"], len(edges))
    arrows = [(i, j) if parents[j] == i else (j, i) for i, j in edges[:grown]]
    penalty = controls.select(
        "penalty", study["penalty"] or "", PENALTIES, store=lambda new: {"penalty": new}, width=150
    )
    yield Row([*_steppers(study, grown, len(edges)), controls.select("root", root, names, width=200), penalty])
    if arrows:
        i, j = arrows[-1]
        fields = {"parent": b(names[i]), "child": b(names[j]), "n": grown, "edges": len(edges)}
        bits = b(number(round(pairs.dependence.bits[i, j], 12), 3))
        yield say(
            _(
                "Edge {n} of {edges} links {parent} to {child}, which share {bits} bits given the class.",
                bits=bits,
                **fields,
            )
        )
    else:
        yield say(
            _("With no edges this is naive Bayes."), not edges and _("No edge earns its parameters under this penalty.")
        )
    yield about_left_out(pairs)
    nodes = {name: Node(name, None if (p := parents[i]) is None else names[p]) for i, name in enumerate(names)}
    newest = [names[i] for arrow in arrows[-1:] for i in arrow]
    linked = [names[child] for _parent, child in arrows]
    tree = picture(study.having(classifier=None), _("The growing tree"), nodes, picked=newest, linked=linked)
    yield Columns([Group(tree), Group(guarded(_gain(study, pairs)))], widths=(3, 2))


def _steppers(study: Study, grown: int, edges: int) -> Blocks:
    def grow(n: int) -> Changes:
        return {"edges": None if n == edges else n}

    if not edges:
        return
    if grown < edges:
        yield controls.next_button(_("Add the next edge"), "edges", edges, kind="primary", width=190, key="grow")
    else:
        yield Button(_("Grow it from the start"), grow(0), kind="primary", width=190, key="grow")
    yield controls.slider(study, "edges", value=grown, high=edges, width=260, store=grow)


def _gain(study: Study, pairs: Pairs) -> Blocks:
    scored = {kind: _scored(study, kind, pairs) for kind in (NAIVE, TAN)}
    naive, tan = (result for result, _size in scored.values())
    gain = tan.accuracy - naive.accuracy
    points = b(number(abs(100 * gain), 2))
    if gain > 0:
        change = _("In cross-validation, the whole tree gains {points} points in accuracy.", points=points)
    elif gain < 0:
        change = _("In cross-validation, the whole tree loses {points} points in accuracy.", points=points)
    else:
        change = _("In cross-validation, the whole tree gains nothing in accuracy.")
    yield say(change, gain and mcnemar_test(naive, tan)[2] >= SIGNIFICANT and _("That is within the noise."))
    yield Table(
        [_("model"), _("accuracy"), _("log loss"), _("parameters")],
        [[kind.name, percent(r.accuracy), number(r.log_loss, 3), f"{size:,}"] for kind, (r, size) in scored.items()],
    )
    if not pairs.left_out:
        yield Toggle(
            label=_("Use TAN on every page"),
            value=study.models.kind is TAN,
            store=lambda on: {"classifier": TAN.id if on else None},
            help=_("The same as choosing TAN as the model in the sidebar."),
        )
    yield aside(
        pairs.left_out and _("Both models are scored on these features alone."),
        _("Each fold learns its own tree."),
        any(study.data.kinds[name] == Kind.NUMBER for name in pairs.names)
        and _("Numbers are cut into bins to join it, which changes the scores too."),
        _("The root turns arrows round, but keeps the same edges."),
    )


def _scored(study: Study, kind: ModelKind, pairs: Pairs) -> tuple[Predictions, int]:
    """A model's held-out predictions and its number of parameters."""
    if not pairs.left_out:
        return study.held_out.predictions(kind), study.models.of_kind(kind).counted.parameters()
    families = {name: study.models.guesses["families"][name] for name in pairs.names}
    model = narrowed(NaiveBayes(**study.models.of_kind(kind).arguments), families)
    return _scored_alone(study.data, model, pairs.names, study.held_out.folds(kind), study["seed"])


@cached(message("Scoring held-out rows"))
def _scored_alone(
    data: Dataset, model: NaiveBayes, columns: list[str], folds: int | str, seed: int
) -> tuple[Predictions, int]:
    rows = Rows.of(data.X[columns]).take(data.picked)
    y = data.sample[1]
    size = NaiveBayes(**model.get_params()).fit(rows, y).parameters()
    return cross_validate(model, rows, y, data.folds(folds, seed), seed, progress), size
