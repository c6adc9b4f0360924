"""Naive Bayes in plain Python and exact fractions. It shares no code with nbcore. A missing value is None."""

from collections import Counter
from fractions import Fraction
from math import log, prod


def smoothed(value, seen, levels, alpha):
    return Fraction(seen.count(value) + alpha, len(seen) + alpha * len(levels))


def level_factor(column, y, label, value, alpha):
    everyone = [cell for cell in column if cell is not None]
    own = [cell for cell, k in zip(column, y, strict=True) if cell is not None and k == label]
    return smoothed(value, own or everyone, set(everyone), alpha) if value in everyone else 1


def multinomial_factor(texts, y, label, text, alpha):
    everyone = " ".join(texts).split()
    own = " ".join(t for t, k in zip(texts, y, strict=True) if k == label).split()
    return prod(smoothed(word, own or everyone, set(everyone), alpha) for word in text.split() if word in everyone)


def bernoulli_factor(texts, y, label, text, alpha):
    own = [t.split() for t, k in zip(texts, y, strict=True) if k == label]
    vocabulary = set(" ".join(texts).split())
    return prod(smoothed(word in text.split(), [word in t for t in own], (False, True), alpha) for word in vocabulary)


def posterior(rows, y, query, alpha, class_alpha=0, factor=level_factor):
    """By sorted class. If every class is ruled out, the prior."""
    classes, columns = sorted(set(y)), list(zip(*rows, strict=True))
    prior = [smoothed(label, y, classes, class_alpha) for label in classes]
    joint = [
        p * prod(factor(column, y, label, value, alpha) for column, value in zip(columns, query, strict=True))
        for p, label in zip(prior, classes, strict=True)
    ]
    return [p / sum(joint) for p in joint] if any(joint) else prior


def conditional_information(a, b, y):
    """I(A; B | Y) in nats, over the rows that have both."""
    rows = [row for row in zip(a, b, y, strict=True) if None not in row]
    ak, bk, k = (Counter(tuple(row[i] for i in kept) for row in rows) for kept in ((0, 2), (1, 2), (2,)))
    return sum(n / len(rows) * log(n * k[c,] / (ak[i, c] * bk[j, c])) for (i, j, c), n in Counter(rows).items())
