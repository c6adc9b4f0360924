"""One weight and b of one class, from the counts."""

from math import exp

import numpy as np

from nbcore.inspection.weight_sums import bias_parts, weight_latex
from nblab.documents import Blocks, Formula, Row, Table, aside, b, say
from nblab.formats import latex, number
from nblab.language import _, ngettext
from nblab.study import Study
from nblab.study.model_kinds import WEIGHTED
from nblab.views.shared import controls
from nblab.views.weights.terms import Weights

MOST_LINES = 12
LARGEST_LOG = 30  # beyond this, the number that it is the logarithm of says nothing


def one_weight(study: Study) -> Blocks:
    weights = Weights.of(study)
    names = study.classes.names
    pair = study.classes.pair()
    k = study.classes.one(pair[0])
    labels = weights.by_spread
    strongest = weights.leading(weights.naive(*pair), np.arange(len(labels)))
    name = study.choices.pick("term", labels, weights.labels[strongest])
    term = weights.labels[:-1].get_loc(name)
    yield Row([controls.select("class", names[k], names, width=170), controls.select("term", name, labels, width=280)])
    formula, working = weight_latex(weights.model, term, k)
    yield say(
        _("The weight of {term} in {name} comes straight from what was counted.", term=b(name), name=b(names[k])),
        weights.kind is WEIGHTED and _("It is then multiplied by its feature's weight."),
    )
    yield Formula(formula)
    yield Formula(f"w = {working} = {latex(weights.form.weights[k, term], 5)}")
    yield say(_("The bias of {name} is the log prior, plus what each feature scores at x = 0.", name=b(names[k])))
    yield _bias_table(weights, k)
    yield aside(_("These are in the columns' own units, with no centring."))


def _bias_table(weights: Weights, k: int) -> Table:
    model = weights.model
    largest, others = bias_parts(model, k, MOST_LINES)
    prior = f"log {number(model.prior[k])}" if model.uses_prior else _("not used")
    lines = [[_("log prior"), prior, number(model.log_prior[k], 5)]]
    for term, part in largest.items():
        origin = f"log {number(exp(part))}" if abs(part) < LARGEST_LOG else ""
        name = weights.labels[term]
        is_switch = weights.terms.role[term] == "switch"
        lines.append([_("without {term}", term=name) if is_switch else name, origin, number(part, 5)])
    if len(others):
        lines.append([ngettext("{n:,} more term", "{n:,} more terms", len(others)), "", number(others.sum(), 5)])
    lines.append([b("b"), "", b(number(weights.form.bias[k], 5))])
    return Table([_("part of b"), _("comes from"), _("value")], lines, totals=1, title=_("Parts of the bias"))
