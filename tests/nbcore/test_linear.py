"""Sums and spreads of a linear form's terms, against the terms written out by pandas."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from nbcore import LogisticRegression, NaiveBayes
from nbcore.linear import term_spreads, weighted_sums


@pytest.mark.parametrize("kind", [NaiveBayes, LogisticRegression])
def test_a_gap_among_many_levels_counts_as_their_shares(kind):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"few": rng.choice(list("abc"), 300), "many": rng.choice(list("abcdefghijklmnopqrst"), 300)})
    X = X.mask(rng.random(X.shape) < 0.3)
    parts = [pd.get_dummies(X[name], dtype=float).mask(X[name].isna(), axis=0) for name in X]
    x = np.hstack([part.fillna(part.mean()) for part in parts])
    form = kind().fit(X, rng.integers(2, size=300)).weights()
    w = rng.normal(size=x.shape[1])
    assert weighted_sums(form, X, w) == approx(x @ w)
    assert term_spreads(form, X) == approx(x.std(axis=0))
