"""The words of the figures in `nblab/live/weights.js`. The browser fills in their fields."""
# ruff: noqa: E501  (one sentence a line)

from nblab.language import _


def weight_words() -> dict[str, str]:
    return _labels() | _regrouping() | _one_weight()


def _labels() -> dict[str, str]:
    return {
        "alpha_meaning": _("α = {alpha} is added to every count"),
        "head_multiply": _("1. Multiply the factors"),
        "head_logs": _("2. Add their logs"),
        "about_logs": _("the log of each factor"),
        "head_regroup": _("3. Split each log"),
        "about_part": _("into b, and w × x →"),
        "head_linear": _("4. Add up: b + w · x"),
        "about_linear": _("w and b of {k} against {j}"),
        "in_all": _("In all"),
        "the_odds": _("the odds"),
        "head_terms": _("Each model's weights"),
        "part_of": _("part of {b}"),
        "other_features": _("the other features"),
        "listed": _("{first} and {second}"),
        "weight_in": _("{w} in {model}"),
    }


def _regrouping() -> dict[str, str]:
    return {
        "product_is": _(
            "The prior and the factors multiply to {odds}, the odds of {k} against {j}. The log of a product is the sum of the logs: {sum}."
        ),
        "two_starts": _(
            "Two starts, one total. The logs start from the prior, {prior}, as on the Predict page. b also collects what the features say at x = 0, {parts}, so b = {b}."
        ),
        "one_start": _("No feature adds anything to b here, so both sums start from the prior: b = {b}."),
        "whole_bias": _("The features that are left out take their parts with them; with those, b = {b}."),
        "infinite_bias": _(
            "A probability of exactly 0 makes a weight infinite, and b + w · x can then be ∞ − ∞. The model adds the logs instead: {sum}."
        ),
        "prior_of_zero": _("A prior of 0 rules its class out, whatever the row. Set that prior above 0."),
        "x_of_two": _("x is 1 for “{level}”, and 0 otherwise."),
        "x_of_level": _("Each level has its own weight, and x is 1 for “{level}”."),
        "weight_between": _("w is the weight in {k} less that in {j}: {w}."),
        "square_between": _("x² has the weight {w}."),
        "split": _("With x = {x}, the log {log} is {part} in b and {step} in w · x."),
        "split_rest": _("{feature}: their logs, {log}, are {part} in b and {step} in w · x."),
        "split_pair": _("{feature}: a pair has no weight in w, and adds {step} beside w · x + b."),
        "term_is": _("For {term} it is {weights}."),
        "two_ways_to_fit": _(
            "Naive Bayes finds each weight from one feature alone; logistic regression fits them all together."
        ),
    }


def _one_weight() -> dict[str, str]:
    return {
        "binary_weight": _("In {name}, w = {working} = {w}, and its part of b is {at_zero} = {part}."),
        "plain_weight": _("In {name}, {feature} has w = {working} = {w}, and no part of b."),
        "gaussian_weight": _(
            "In {name}, {feature} has mean μ and standard deviation σ. So w = {working} = {w}, and its part of b is {at_zero} = {part}."
        ),
        "poisson_weight": _(
            "In {name}, {feature} has the rate λ. So w = {working} = {w}, and its part of b is {at_zero} = {part}."
        ),
        "bias_is": _(
            "The log prior of {name} and all the parts add up to {own}. Only differences count: that of {k} less that of {j} is b = {b}."
        ),
    }
