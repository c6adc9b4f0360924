"""What each kind of error costs, and what deciding by those costs saves."""

from functools import partial

from nbcore.costs import Costs, Saving
from nbcore.posterior import TIE
from nblab.charts import bars
from nblab.charts.style import ACCENT, GREY, Palette, keyed
from nblab.documents import Blocks, Button, Figure, Link, NumberBox, Row, Sentence, Table, aside, b, note, say
from nblab.formats import cut, number, percent
from nblab.language import _
from nblab.state.links.choices import Change, Changes, Choices
from nblab.state.study import Study
from nblab.state.study.validation import MAX_COST
from nblab.views.shared import controls
from nblab.views.shared.frames import tall
from nblab.views.shared.scores import improve_link, is_overconfident


def costs(study: Study) -> Blocks:
    """The editor, and the mean held-out cost of three ways to decide."""
    given = study.classes.costs or Costs.of({}, study.data.y.values)
    yield say(
        _("Say what each error costs, in any unit. A row is then given the class whose expected cost is least."),
        formula=r"\hat k = \arg\min_k \sum_j \lambda_{jk}\, p(j \mid x)",
    )
    yield Row(_editor(study, given))
    result = study.held_out.predictions(study.models.kind)
    saving = given.saving(result.log_proba, result.truth, result.weights)
    yield _outcome(study, given, saving)
    yield _figure(study, saving)
    if len(given.classes) > 2:
        yield _table(study, given)
    if is_overconfident(result):
        yield note(
            _(
                "Expected costs need honest probabilities. This model is {sure} sure on average, and right {right}.",
                sure=percent(result.mean_confidence),
                right=percent(result.accuracy),
            ),
            role="warning",
        )
        if not study.models.kind.tunes:
            yield improve_link()
    if study.classes.costs:
        yield Link(_("See the errors that are left"), "compare", {"view": "errors"})
        yield aside(_("These costs decide on the Predict page, in scored files and in saved models."))


def _editor(study: Study, given: Costs) -> Blocks:
    classes = study.classes
    truths = [0, 1]
    if len(classes.names) > 2:
        truths = [classes.one(classes.shown[0])]
        yield controls.select("class", classes.names[truths[0]], classes.names, label=_("True class"), width=190)
    for j in truths:
        for k in classes.shown:
            if k != j:
                yield _box(classes.names[j], classes.names[k], float(given.loss[j, k]))
    yield Button(_("Every error costs 1"), {"costs": None}, disabled=not study["costs"])


def _box(truth: str, said: str, cost: float) -> NumberBox:
    def store(new: float) -> Change:
        def change(choices: Choices) -> Changes:
            given = dict(choices["costs"] or {})
            given[truth] = given.get(truth, {}) | {said: new}
            return {"costs": given, "threshold": None, "top": None, "measure": None}

        return change

    words = _("Truly {truth}, called {said}", truth=cut(truth, 30), said=cut(said, 30))
    about = _("What this error costs. A right answer costs 0.")
    width = max(190, 8 * len(words) + 20)
    return NumberBox(label=words, value=cost, store=store, low=min(cost, 0), high=MAX_COST, help=about, width=width)


def _outcome(study: Study, given: Costs, saving: Saving) -> Sentence:
    fields = {
        "model": study.models.kind.name,
        "cost": b(number(saving.least_cost, 3)),
        "difference": b(number(abs(saving.saved), 3)),
        "name": b(str(saving.single_class)),
    }
    if abs(saving.saved) <= TIE * abs(saving.single):
        outcome = _(
            "In cross-validation, deciding by cost with {model} costs {cost} a row, the same as always saying {name}.",
            **fields,
        )
    elif saving.saved > 0:
        outcome = _(
            "In cross-validation, deciding by cost with {model} costs {cost} a row, which saves {difference} a row "
            "against always saying {name}.",
            **fields,
        )
    else:
        outcome = _(
            "In cross-validation, deciding by cost with {model} costs {cost} a row, which is {difference} more "
            "than always saying {name}.",
            **fields,
        )
    k = study.classes.sought
    threshold = given.threshold(k)
    if threshold is None:
        return say(outcome)
    name = study.classes.names[k]
    return say(outcome, _("It says {name} when p({name}) is above {p}.", name=name, p=b(number(threshold, 3))))


def _figure(study: Study, saving: Saving) -> Figure:
    ways = {
        _("Least expected cost"): saving.least_cost,
        _("Most probable class"): saving.most_probable,
        _("Always {name}", name=str(saving.single_class)): saving.single,
    }
    names, values = list(ways), list(ways.values())
    frame = {_("decision"): names, _("mean cost"): values}
    frame |= {"_label": keyed(names), "_series": names, "_value": values, "_text": [number(x, 3) for x in values]}
    palette = Palette(tuple(names), (ACCENT, GREY, GREY))
    chart = partial(bars.amounts, palette=palette, axis=_("mean cost of a held-out row"), grouped=False)
    return Figure(_("Cost of each way to decide"), chart, frame, tall(study, len(names), 34))


def _table(study: Study, given: Costs) -> Table:
    shown, names = study.classes.shown, study.classes.names
    head = [_("true class"), *(_("called {said}", said=names[k]) for k in shown)]
    rows = [[names[j], *(number(given.loss[j, k], 6) for k in shown)] for j in shown]
    return Table(head, rows, title=_("Costs"))
