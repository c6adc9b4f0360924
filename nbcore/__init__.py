"""Naive Bayes, with every number traceable to counts. Its chapters, in the order of a textbook:

    model       Bayes' rule under the naive assumption: p(k | x) ∝ p(k) Π_i p(x_i | k)
    prior       p(k)
    factors/    p(x_i | k): Bernoulli, categorical, multinomial, Gaussian and others; TAN and AODE
    dirichlet   smoothing, as the posterior mean under a Dirichlet prior
    posterior   from scores to probabilities, and the most probable class
    costs       the decision of least expected cost
    linear      naive Bayes as a linear classifier
    logistic    its discriminative twin
    em          learning from rows without a class

The other modules serve these; CONTRIBUTING.md has the map.
"""

from nbcore.errors import InputError
from nbcore.evaluation.learning import learning_curve
from nbcore.evaluation.validation import cross_validate
from nbcore.export.saving import load_model
from nbcore.logistic import LogisticRegression
from nbcore.model import NaiveBayes
from nbcore.tables import read_table
from nbcore.tables.examples import load_example
from nbcore.tuning import TunedNaiveBayes

__all__ = [
    "InputError",
    "LogisticRegression",
    "NaiveBayes",
    "TunedNaiveBayes",
    "cross_validate",
    "learning_curve",
    "load_example",
    "load_model",
    "read_table",
]
