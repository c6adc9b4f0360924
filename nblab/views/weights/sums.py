"""From the query's product of factors to w · x + b, and why the score is linear."""

from functools import partial

import numpy as np

from nbcore import InputError
from nbcore.factors import FAMILY_LABELS
from nbcore.inspection.weights import DotProduct, nearest_linear, weight_latex, without_pairs
from nbcore.linear import LinearForm
from nblab.documents import Blocks, Button, Heading, Link, Sentence, Table, aside, b, note, say
from nblab.documents.latex import latex_text
from nblab.formats import chance, from_log, listing, number, tidy_zero
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.model_kinds import NAIVE, WEIGHTED
from nblab.views.shared import controls
from nblab.views.shared.live import live_figure, query_title
from nblab.views.weights.comparison import Comparison
from nblab.views.weights.terms import Weights, linear_figure, linear_form, linear_part
from nblab.views.weights.words import weight_words

MAX_DOT_PRODUCT_LINES = 12
MAX_DOT_PRODUCT_CLASSES = 3


def formulas(study: Study) -> Blocks:
    """w and b, with the formulas of the feature that matters most."""
    weights = Weights.of(study)
    term = weights.strongest(*study.classes.pair())
    column = weights.form.terms["column"].iloc[term]
    symbols = _symbols(weights.model.settings_.families[column], weights.terms.role[term])
    prior = r"\log p(k) + " if weights.model.uses_prior else ""
    score = rf"{latex_text(_('score'))}_k = w_k \cdot x + b_k, \quad b_k = {prior}\sum_i b_{{ki}}"
    of_feature = weight_latex(weights.model, term, k=0)[0]
    yield say(
        _("Logs turn the product into a sum, so each class k scores a row x with weights w and a bias b."),
        _("For a feature i such as {feature}, {symbols}.", feature=b(column), symbols=symbols) if symbols else "",
        weights.has("square") and _("With unshared variances x includes squares, so the score is really quadratic."),
        weights.kind is WEIGHTED and _("Its w and b are then multiplied by its fitted weight."),
        weights.model.settings_.normalise_weights and _("Complement weights are then divided by their sum."),
        formula=rf"\begin{{gathered}} \textstyle {score} \\ \textstyle {of_feature} \end{{gathered}}",
    )


def _symbols(family: str, role: str) -> str:
    """What the symbols in a family's formula mean."""
    by_family = {
        "gaussian": _("N is its bell curve, with mean μ and deviation σ"),
        "poisson": _("λ is its rate in the class"),
        "complement": _("p is its probability in all the other classes"),
    }
    by_role = {
        "switch": _("p is the probability of x = 1 in the class"),
        "level": _("p is the probability of its level s in the class"),
        "count": _("p is a word's or a column's share of the class's counts"),
    }
    return by_family.get(family) or by_role.get(role, "")


def product_to_sum(study: Study) -> Blocks:
    """The query's sum, beside logistic regression's weights."""
    comparison = Comparison.for_query(study)

    def still() -> Blocks:
        yield from _dot_product(study)
        yield from comparison.still()

    yield linear_figure(study, "sum", _("From a product to a sum"), still, terms=comparison.for_browser())


def one_row(study: Study) -> Blocks:
    """The query's sum on its own."""
    Weights.of(study)  # refuses a model that has none
    yield linear_figure(study, "sum", _("From a product to a sum"), partial(_dot_product, study))


def _dot_product(study: Study) -> Blocks:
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
    yield _two_starts(study, form, sums)


def _two_starts(study: Study, form: LinearForm, sums: DotProduct) -> Sentence:
    k, j = study.classes.pair(study.query.solution.ranking)
    prior, bias, whole = (part[k] - part[j] for part in (study.query.model.log_prior, sums.bias, form.bias))
    words = weight_words()
    starts = words["one_start" if np.isclose(prior, bias) else "two_starts"]
    return aside(
        starts.format(prior=number(tidy_zero(prior), 3), parts=number(bias - prior), b=number(tidy_zero(bias))),
        not np.isclose(whole, bias) and words["whole_bias"].format(b=number(whole)),
    )


def _from_the_factors(study: Study) -> Blocks:
    solution = study.query.solution
    classes = sorted(solution.ranking[:MAX_DOT_PRODUCT_CLASSES])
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
    classes = sorted(solution.ranking[:MAX_DOT_PRODUCT_CLASSES])
    k, j = study.classes.pair(solution.ranking)
    listed, others = sums.largest(MAX_DOT_PRODUCT_LINES)
    shown = sums.columns(classes, k, j)
    products = tidy_zero(shown.products)
    lines = []
    for term in listed:
        x = number(sums.x[term], 6)
        parts = zip(tidy_zero(shown.weights[:, term]), products[:, term], strict=True)
        lines.append([form.terms["label"].iloc[term], *(f"{number(w)} × {x} = {number(p)}" for w, p in parts)])
    if len(others):
        more = _("{n:,} more term", "{n:,} more terms", n=len(others))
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


def not_linear(study: Study, error: InputError) -> Blocks:
    """Say why there are no weights, offer a model that has them, and add the logs. Any other error is raised again."""
    if error.option in ("tan", "aode"):
        yield note(error.message)
        yield Button(_("Turn {model} off", model=study.models.kind.name), {"classifier": NAIVE.id})
    elif error.option == "families" and (nearest := nearest_linear(without_pairs(study.model))):
        yield note(error.message)
        yield controls.family_button(
            _("Use the {name} family", name=listing({FAMILY_LABELS[family]: None for family in nearest.values()})),
            nearest,
        )
    else:
        raise error
    still = partial(_from_the_factors, study)
    title = _("From a product to a sum")
    yield live_figure(study, "sum", title, still, words=weight_words(), query_title=query_title(study))


def derivations() -> Blocks:
    yield Heading(_("With Bernoulli features"))
    yield say(_("Take the logarithm of prior × factors."), formula=r"\log p(k) + \sum_i \log p(x_i \mid k)")
    yield say(
        _("Each x is 0 or 1, so it can pick its own factor."),
        formula=r"\log p(k) + \sum_i x_i \log p_{ki} + (1 - x_i) \log(1 - p_{ki})",
    )
    yield say(
        _("Collect what multiplies x, and what does not."),
        formula=r"\sum_i x_i \underbrace{\log\frac{p_{ki}}{1 - p_{ki}}}_{w_{ki}}"
        r" + \underbrace{\log p(k) + \sum_i \log(1 - p_{ki})}_{b_k}",
    )
    yield Heading(_("With multinomial features"))
    yield say(
        _("A word that occurs x times gives its factor x times."),
        formula=r"p(k) \, \frac{n!}{\prod_i x_i!} \prod_i p_{ki}^{x_i}",
    )
    yield say(_("The coefficient is the same in every class, so it cancels."), formula=r"p(k) \prod_i p_{ki}^{x_i}")
    yield say(
        _("The logarithm is already linear."),
        formula=r"\sum_i x_i \underbrace{\log p_{ki}}_{w_{ki}} + \underbrace{\log p(k)}_{b_k}",
    )
    yield Heading(_("With a weight v on each feature"))
    yield say(
        _("Each feature's logarithm is multiplied by its v, and so are its w and its part of b."),
        formula=r"\log p(k) + \sum_i v_i \log p(x_i \mid k)",
    )
