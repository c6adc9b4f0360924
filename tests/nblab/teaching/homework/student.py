"""A student who works an exercise on paper, perhaps with one mistake. It shares no arithmetic with the checker."""

from dataclasses import replace
from fractions import Fraction
from math import exp, pi, prod, sqrt
from statistics import NormalDist

from nblab.teaching.homework import KIND_NAMES, RULES, practice

# How a student writes the factors, and the products. They carry on with what they wrote.
PENS = {
    "fractions": (None, None),
    "three digits": ("#.3g", "#.3g"),
    "three digits, without zeros at the end": (".3g", ".3g"),
    "four decimals": (".4f", ".4g"),
    "two digits": (".2g", ".2g"),
    "two decimals": (".2f", ".3g"),
}
KINDS = tuple(KIND_NAMES)
SMOOTHED = ("laplace", "laplace-classes")
# The kinds of exercise, and the rules, under which each mistake can be made. A colon adds a variant's name.
MISTAKES = {
    "all-rows": (KINDS, tuple(RULES)),
    "reversed": (KINDS, tuple(RULES)),
    "no-smoothing": (KINDS, SMOOTHED),
    "wrong-denominator": (KINDS, SMOOTHED),
    "no-prior": (KINDS, tuple(RULES)),
    "not-normalised": (KINDS, tuple(RULES)),
    "product-of-marginals": (("category", "counts"), tuple(RULES)),
    "wrong-divisor": (("number",), tuple(RULES)),
    "variance-for-deviation": (("number",), tuple(RULES)),
    "variance-for-deviation:exponent": (("number",), tuple(RULES)),
    "variance-for-deviation:both": (("number",), tuple(RULES)),
    "absent-ignored": (("presence",), tuple(RULES)),
    "repeats-ignored": (("counts",), tuple(RULES)),
    "smoothed-prior": (KINDS, ("laplace",)),
    "smoothing-unasked": (KINDS, ("none",)),
    "unseen-smoothed": (("category", "counts"), SMOOTHED),
    "no-slot": (("category", "counts"), SMOOTHED),
    "laplace-for-m": (("category", "counts"), ("laplace",)),
    "counted-prior": (KINDS, tuple(RULES)),
    "repeats-counted": (("counts",), SMOOTHED),
}


def exercise_for(mistake, seed):
    """A generated exercise, with the rule or the query that the mistake needs."""
    kinds, rules = MISTAKES.get(mistake, (KINDS, tuple(RULES)))
    rule = replace(RULES[rules[seed // 4 % len(rules)]], ddof=seed // 3 % 2)
    exercise = practice(seed, kinds[seed % len(kinds)], zero=seed % 5 == 0, rule=rule)
    if mistake in ("unseen-smoothed", "no-slot"):
        first, *others = exercise.query
        exercise = replace(exercise, query=("new" if others else f"{first} new", *others))
    changes = {
        "no-slot": {"slot": True},
        "laplace-for-m": {"m_estimate": True, "alpha": 4 + seed % 5},
        "counted-prior": {"priors": ((exercise.classes[0], Fraction(1 + seed % 4, 5)),)},
        "repeats-counted": {"once": True},
    }
    return replace(exercise, rule=replace(rule, **changes.get(mistake, {})))


class Student:
    def __init__(self, exercise, mistake=None, pen="fractions"):
        self.exercise = exercise
        self.mistake = mistake
        self.style, product_style = PENS[pen]
        self.answers = {}
        self.marginals = []
        products = [self.write(f"product/{k}", self.product(k), product_style) for k in range(len(exercise.classes))]
        total = 1 if mistake == "not-normalised" else sum(products)
        if mistake == "product-of-marginals":
            total = prod(self.marginals[: len(self.marginals) // len(products)])
        for k, product in enumerate(products if total else []):
            self.write(f"posterior/{k}", product / total, product_style)

    def write(self, id, value, style):
        exact = style is None and isinstance(value, Fraction)
        self.answers[id] = str(value) if exact else format(float(value), style or ".6g")
        if value and not Fraction(self.answers[id]):  # nobody goes on with a factor that they have rounded to 0
            self.answers[id] = format(float(value), ".2g")
        return value if exact else float(self.answers[id])

    def product(self, k):
        exercise = self.exercise
        own = [row for row in exercise.rows if row[-1] == exercise.classes[k]]
        alpha = {"no-smoothing": 0, "smoothed-prior": 1}.get(self.mistake, exercise.rule.class_alpha)
        prior = Fraction(len(own) + alpha) / (len(exercise.rows) + alpha * len(exercise.classes))
        if exercise.rule.priors and self.mistake != "counted-prior":
            first = exercise.rule.priors[0][1]
            prior = 1 - first if k else first
        prior = self.write(f"prior/{k}", prior, self.style)
        terms = [] if self.mistake == "no-prior" else [prior]
        for j, kind in enumerate(exercise.kinds):
            cells = [row[j] for row in own]
            column = [row[j] for row in exercise.rows]
            terms += getattr(self, kind)(f"{k}/{j}", cells, column, exercise.query[j])
        return prod(terms)

    def share(self, place, value, own, everyone, values):
        rule = self.exercise.rule
        if rule.slot and self.mistake != "no-slot":
            values += "new" in self.exercise.query[int(place.split("/")[1])]
        alpha = {"no-smoothing": 0, "smoothing-unasked": 1, "laplace-for-m": 1}.get(self.mistake, rule.alpha)
        if rule.m_estimate and self.mistake != "laplace-for-m":
            alpha /= values
        bottom = {
            "all-rows": len(everyone) + alpha * values,
            "reversed": everyone.count(value) + alpha * len(self.exercise.classes),
            "wrong-denominator": len(own) + alpha,
        }.get(self.mistake, len(own) + alpha * values)
        factor = Fraction(own.count(value) + alpha) / bottom
        marginal = Fraction(everyone.count(value), len(everyone))
        self.marginals.append(float(format(float(marginal), self.style)) if self.style else marginal)
        if value == "new" and not (rule.slot and self.mistake != "no-slot"):
            return factor if self.mistake == "unseen-smoothed" and not rule.slot else 1
        return self.write(f"factor/{place}", factor, self.style)

    def category(self, place, cells, column, asked):
        return [self.share(place, asked, cells, column, len(set(column)))]

    def counts(self, place, cells, column, asked):
        if self.exercise.rule.once and self.mistake != "repeats-counted":
            cells, column, (asked,) = ([" ".join(set(t.split())) for t in texts] for texts in (cells, column, [asked]))
        own = " ".join(cells).split()
        everyone = " ".join(column).split()
        words = set(asked.split()) if self.mistake == "repeats-ignored" else asked.split()
        return [self.share(f"{place}/{word}", word, own, everyone, len(set(everyone))) for word in words]

    def presence(self, place, cells, column, asked):
        terms = []
        for word in set(" ".join(column).split()):
            present = word in asked.split()
            if present or self.mistake != "absent-ignored":
                own, everyone = ([word in text.split() for text in texts] for texts in (cells, column))
                terms.append(self.share(f"{place}/{word}", present, own, everyone, 2))
        return terms

    def number(self, place, cells, column, asked):
        numbers = [Fraction(cell) for cell in cells]
        ddof = self.exercise.rule.ddof
        divisor = len(numbers) - (1 - ddof if self.mistake == "wrong-divisor" else ddof)
        mean = self.write(f"mean/{place}", sum(numbers) / len(numbers), self.style)
        variance = self.write(f"variance/{place}", sum((x - mean) ** 2 for x in numbers) / divisor, self.style)
        deviation = self.write(f"deviation/{place}", sqrt(variance), self.style)
        spread = variance if self.mistake == "variance-for-deviation" else deviation
        density = NormalDist(mean, spread).pdf(float(asked))
        if ":" in (self.mistake or ""):  # σ where the formula has σ²
            front = sqrt(2 * pi * deviation) if self.mistake.endswith("both") else deviation * sqrt(2 * pi)
            density = exp(-((float(asked) - mean) ** 2) / (2 * deviation)) / front
        return [self.write(f"factor/{place}", density, self.style)]
