import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from nbcore import InputError, NaiveBayes, load_example
from nbcore.coded.rows import Rows
from tests.nbcore.samples import draw


def spode(X, y, row, parent, k):
    """p(k, x_parent) Π p(x_j | k, x_parent), by filtering the table."""
    given = X[(y == k) & (X[parent] == row[parent])]
    p = (len(given) + 1) / (X[parent].count() + y.nunique() * X[parent].nunique())
    for child in row.dropna().index.drop(parent):
        p *= ((given[child] == row[child]).sum() + 1) / (given[child].count() + X[child].nunique())
    return p


def test_the_posterior_is_the_sum_of_the_spodes_that_the_row_has():
    X, y = draw("levels", gaps=0.2)
    model = NaiveBayes(aode=True).fit(X, y)
    for i, row in X.dropna(how="all").head(8).iterrows():
        terms = pd.DataFrame({parent: [spode(X, y, row, parent, k) for k in "pqr"] for parent in row.dropna().index})
        expected = terms.sum(axis=1) / terms.sum(axis=None)
        assert_allclose(model.predict_proba(X.loc[[i]])[0], expected)
        assert_allclose(softmax(model.explain(row).sum()), expected)
        one = Rows.one(row, model.columns_)
        for parent in terms:
            assert_allclose(np.exp(sum(line.log for line in model.aode_.spode(parent).evidence(one))), terms[parent])
            assert_allclose(model.aode_.shares(one)[parent], terms[parent].sum() / terms.sum(axis=None))


def test_zhous_first_fraction():
    X, y = load_example("watermelon")
    model = NaiveBayes(aode=True).fit(X, y)
    cell = model.aode_.spode("敲声").evidence(Rows.one(X.iloc[0], model.columns_))[0].cell
    good = model.classes_.tolist().index("是")
    assert (cell.count[good] + cell.u, cell.total[good] + cell.u_total) == (7, 23)


def test_a_blank_row_gets_the_prior():
    model = NaiveBayes(aode=True, alpha=0).fit(*draw("levels"))
    assert_allclose(model.predict_proba([[None] * 3]), [[1 / 3] * 3])


def test_samples_keep_what_two_columns_say_together():
    X, y = load_example("xor")
    model = NaiveBayes(aode=True, alpha=0).fit(X, y)
    drawn = model.sample(2000)
    assert model.score(drawn[X.columns], drawn.iloc[:, -1]) == pytest.approx(model.score(X, y), abs=0.05)


def test_it_has_no_linear_form():
    with pytest.raises(InputError, match="no linear form"):
        NaiveBayes(aode=True).fit(*draw("levels")).weights()
