"""w · x + b for the query, checked against the model's own posterior."""

import numpy as np

from nbcore.inspection.weight_sums import DotProduct
from nbcore.linear import LinearForm
from nblab.documents import Blocks, Link, Table, aside, b, note, say
from nblab.formats import chance, from_log, listing, number, tidy_zero
from nblab.language import _, ngettext
from nblab.study import Study
from nblab.views.weights.terms import linear_form, linear_part

MOST_LINES = 12
MOST_CLASSES = 3


def one_row(study: Study) -> Blocks:
    study.features.require_some()
    model = study.query.model
    solution = study.query.solution
    form = linear_form(study.data, linear_part(study.data, model))
    sums = DotProduct.of(model, form, study.query.as_rows)
    if not (np.isfinite(form.weights).all() and np.isfinite(form.bias).all() and np.isfinite(sums.scores).all()):
        yield note(_("A weight or b is infinite, so w · x + b can be ∞ − ∞. The model multiplies the factors instead."))
        yield from _from_the_factors(study)
        return
    best = solution.ranking[0]
    fields = {"name": b(form.classes[best]), "probability": b(chance(sums.log_proba, best))}
    yield say(
        _(
            "For this row, softmax(w · x + b) gives {name} {probability}, exactly as multiplying the factors does.",
            **fields,
        )
        if sums.agrees_with(solution.log_proba)
        else _(
            "For this row, softmax(w · x + b) gives {name} {probability}, but such large numbers lose digits in this "
            "form; trust the factors.",
            **fields,
        ),
        model.settings_.pairs and _("Here b includes what the pairs of columns add for this row."),
        study.query.is_held and _("These are the weights of the model that did not see this row's fold."),
    )
    yield _table(study, form, sums)
    yield aside(
        _("These are in the columns' own units, with no centring."),
        any(line.word is None for line in solution.left_out)
        and _("A blank or unseen feature is left out, together with its part of b."),
    )


def _from_the_factors(study: Study) -> Blocks:
    solution = study.query.solution
    classes = sorted(solution.ranking[:MOST_CLASSES])
    posterior = [_("undefined") if solution.undefined else b(chance(solution.log_proba, k)) for k in classes]
    lines = [
        [_("ruled out by"), *(listing(solution.vetoes(k), 3) or _("nothing") for k in classes)],
        [_("prior × factors"), *(from_log(solution.joint[k]) for k in classes)],
        [_("posterior from the factors"), *posterior],
    ]
    yield Table([_("class"), *(study.classes.names[k] for k in classes)], lines, totals=1, title=_("The posterior"))
    yield Link(_("See each factor"), "predict")


def _table(study: Study, form: LinearForm, sums: DotProduct) -> Table:
    """A column for each of the leading classes, and one for the log-odds between two."""
    solution = study.query.solution
    names = study.classes.names
    classes = sorted(solution.ranking[:MOST_CLASSES])
    k, j = study.classes.pair(solution.ranking)
    listed, others = sums.largest(MOST_LINES)
    shown = sums.columns(classes, k, j)
    products = tidy_zero(shown.products)
    lines = []
    for term in listed:
        x = number(sums.x[term], 6)
        parts = zip(tidy_zero(shown.weights[:, term]), products[:, term], strict=True)
        lines.append([form.terms["label"].iloc[term], *(f"{number(w)} × {x} = {number(p)}" for w, p in parts)])
    if len(others):
        more = ngettext("{n:,} more term", "{n:,} more terms", len(others))
        lines.append([more, *(number(part, 5) for part in products[:, others].sum(axis=1))])
    sigmoid = f"σ({number(shown.scores[-1])}) = {b(chance(sums.log_proba, k))}" if len(names) == 2 else ""
    lines += [
        [_("b and the pairs") if shown.pairs.any() else "b", *(number(part, 5) for part in shown.bias + shown.pairs)],
        ["w · x + b", *(number(part, 5) for part in shown.scores)],
        [b("softmax"), *(b(chance(sums.log_proba, c)) for c in classes), sigmoid],
        [_("posterior from the factors"), *(chance(solution.log_proba, c) for c in classes), ""],
    ]
    head = ["w × x", *(names[c] for c in classes), f"{names[k]} − {names[j]}"]
    return Table(head, lines, totals=3, title=_("w · x + b for one row"))
