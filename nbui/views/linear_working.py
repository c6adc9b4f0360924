"""Where the linear form comes from, and that it gives the posterior."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import streamlit as st

from nbcore import InputError
from nbcore.inspection.contrast import dot_product, locate, offsets
from nbcore.posterior import normalise
from nbui import controls
from nbui.formats import chance, latex, listing, number, tidy_zero
from nbui.lab import Lab
from nbui.text import aside, b, heading, note, say, table
from nbui.views import solution
from nbui.views.terms import Weights

MOST_LINES = 12
DERIVATIONS = {
    "Bernoulli": [
        ("Take the logarithm of prior × factors.", r"\log p(k) + \sum_i \log p(x_i \mid k)"),
        (
            "Each x is 0 or 1, so it can pick its own factor.",
            r"\log p(k) + \sum_i x_i \log p_{ki} + (1 - x_i) \log(1 - p_{ki})",
        ),
        (
            "Collect what multiplies x, and what does not.",
            r"\sum_i x_i \underbrace{\log\frac{p_{ki}}{1 - p_{ki}}}_{w_{ki}} + \underbrace{\log p(k) + \sum_i "
            r"\log(1 - p_{ki})}_{b_k}",
        ),
    ],
    "multinomial": [
        (
            "A word that occurs x times gives its factor x times.",
            r"p(k) \, \frac{n!}{\prod_i x_i!} \prod_i p_{ki}^{x_i}",
        ),
        ("The coefficient is the same in every class, so it cancels.", r"p(k) \prod_i p_{ki}^{x_i}"),
        (
            "The logarithm is already linear.",
            r"\sum_i x_i \underbrace{\log p_{ki}}_{w_{ki}} + \underbrace{\log p(k)}_{b_k}",
        ),
    ],
}


@contextmanager
def if_linear(lab: Lab) -> Iterator[None]:
    """Where there turn out to be no weights, say why, and offer the nearest model that has them."""
    try:
        yield
    except InputError as error:
        if error.option not in ("tan", "families"):
            raise
        note(str(error))
        if lab["tan"]:
            controls.button("Turn TAN off", {"tan": False})
        elif nearest := {name: f.nearest_linear for f in lab.model.factors_ if not f.linear() for name in f.columns}:
            controls.family_button(lab, f"Use the {listing(dict.fromkeys(nearest.values()))} family", nearest)


def derivations() -> None:
    for family, steps in DERIVATIONS.items():
        heading(f"With {family} features")
        for text, formula in steps:
            say(text, formula=formula)


def one_weight(lab: Lab) -> None:
    """One weight and b of one class, from the counts."""
    weights, k = Weights.of(lab), lab.one_class(lab.two_classes()[0])
    form, labels = weights.form, weights.by_spread
    label = lab.pick("term", labels, weights.labels[weights.chosen(weights.naive(*lab.two_classes()), 1)[0]])
    term = weights.labels.get_loc(label)
    with controls.row():
        controls.select("class", lab.names[k], lab.names, width=170)
        controls.select("term", label, labels, width=280)
    factor, place = locate(lab.model, term)
    say(f"The weight of {b(label)} in {b(lab.names[k])} comes straight from what was counted:")
    st.latex(factor.weight_formula)
    st.latex(f"w = {factor.weight_working(place, k)} = {latex(form.weights[k, term], 5)}")
    parts = offsets(lab.model)[k]
    say(f"The bias of {b(lab.names[k])} is the log prior, plus what each feature scores at x = 0:")
    largest = np.sort(np.argsort(-np.abs(parts), kind="stable")[: min(MOST_LINES, np.count_nonzero(parts))])
    rest = np.delete(parts, largest)
    lines = [
        ["log prior", f"log {number(lab.model.prior[k])}" * lab.model.uses_prior, number(lab.model.log_prior[k], 5)]
    ]
    lines += [
        [weights.labels[t], f"log {number(np.exp(parts[t]))}" if abs(parts[t]) < 30 else "", number(parts[t], 5)]
        for t in largest
    ]
    lines += [[f"{np.count_nonzero(rest):,} more terms", "", number(rest.sum(), 5)]] * bool(rest.any())
    table(["part of b", "from", "value"], [*lines, [b("b"), "", b(number(form.bias[k], 5))]], totals=1)
    aside("These are in the columns' own units, with no centring.")


def one_row(lab: Lab) -> None:
    """w · x + b for the query, checked against the model's own posterior."""
    form, worked = Weights.of(lab).form, lab.solution
    if not (np.isfinite(form.weights).all() and np.isfinite(form.bias).all()):
        note(
            "A weight is infinite, so w · x + b would be ∞ − ∞. The model multiplies the factors instead, "
            "which is exact:"
        )
        solution.worked(lab)
        return
    x, products, bias = dot_product(lab.model, form, lab.query)
    scores, classes = products.sum(axis=1) + bias, sorted(worked.ranking[:3])
    linear, best = normalise(scores[:, None], lab.model.prior)[0], worked.ranking[0]
    agree = np.allclose(np.exp(linear), np.exp(worked.log_proba), atol=1e-6)
    say(
        f"For this row, softmax(w · x + b) gives {b(lab.names[best])} {b(chance(linear, best))},",
        "exactly as multiplying the factors does."
        if agree
        else "but such large numbers lose digits in this form; trust the factors.",
    )
    listed = np.sort(np.argsort(-np.ptp(products, axis=0) - (x != 0), kind="stable")[:MOST_LINES])
    listed = listed if len(x) <= MOST_LINES else listed[x[listed] != 0]
    k, j = lab.two_classes(worked.ranking)
    # One column for each class, and one for the log-odds between two.
    w, products, bias = (np.array([*part[classes], part[k] - part[j]]) for part in (form.weights, products, bias))
    lines = [
        [
            form.terms["label"].iloc[t],
            *(
                f"{number(tidy_zero(a))} × {number(x[t], 6)} = {number(tidy_zero(p))}"
                for a, p in zip(w[:, t], products[:, t], strict=True)
            ),
        ]
        for t in listed
    ]
    if more := np.count_nonzero(np.delete(x, listed)):
        lines.append([f"{more:,} more terms", *(number(np.delete(part, listed).sum(), 5) for part in products)])
    odds = scores[k] - scores[j]
    lines += [
        ["b", *(number(part, 5) for part in bias)],
        ["w · x + b", *(number(part, 5) for part in products.sum(axis=1) + bias)],
        [
            b("softmax"),
            *(b(chance(linear, c)) for c in classes),
            f"σ({number(odds)}) = {b(chance(linear, k))}" * (len(lab.names) == 2),
        ],
        ["posterior from the factors", *(chance(worked.log_proba, c) for c in classes), ""],
    ]
    table(["w × x", *(lab.names[c] for c in classes), f"{lab.names[k]} − {lab.names[j]}"], lines, totals=3)
    if any(line.word is None for line in worked.left_out):
        aside("A blank or unseen feature is left out, together with its part of b.")
