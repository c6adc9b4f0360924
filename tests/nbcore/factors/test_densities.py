"""The families for numbers, against SciPy's distributions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from nbcore import InputError, NaiveBayes
from nbcore.coded.rows import Rows
from nbcore.factors import FAMILIES
from nbcore.factors.numeric import Numeric, density_family
from nbcore.messages import message
from tests.nbcore.samples import draw


def fitted(x, y, **arguments):
    return NaiveBayes(**arguments).fit(pd.DataFrame({"x": x}), list(y)).factor_of("x")


@pytest.mark.parametrize("ddof", [0, 1])
def test_gaussians_have_each_classes_mean_and_variance_across_many_blocks(ddof):
    X, y = draw("numbers", n=100_000, gaps=0.1)
    X = X.sort_values("a")
    factor, groups = NaiveBayes(ddof=ddof).fit(X, y[X.index]).factor_of("a"), X.groupby(y)
    mean, sd = (table.to_numpy()[:, None] for table in (groups.mean(), groups.std(ddof=ddof)))
    assert_allclose(factor.log_likelihood(Rows.of(X)), np.nansum(stats.norm.logpdf(X, mean, sd), axis=2), atol=1e-9)


@pytest.mark.parametrize(("ddof", "variance"), [(0, 10 / 5), (1, 10 / 3)])
def test_a_shared_variance_pools_the_scatter(ddof, variance):
    assert_allclose(fitted([0, 2, 3, 5, 7], "AABBB", shared_variance=True, ddof=ddof).sd ** 2, variance)


def test_the_floor_is_a_share_of_the_columns_own_variance():
    x = [1, 1, 1, 4, 8]
    assert_allclose(fitted(x, "AAABB").sd[:, 0] ** 2, [1e-3 * np.var(x), 4])


def test_a_variance_survives_the_size_of_timestamps():
    assert_allclose(fitted(1.7e12 + np.array([0, 2, 5, 9]), "AABB").sd[:, 0], [1, 2])


def test_a_tiny_variance_scores_without_cancellation():
    factor = fitted([0, 2e-7, 5, 9], "AABB", var_floor=0)
    assert_allclose(factor.log_likelihood(Rows.of(pd.DataFrame({"x": [3e-7]})))[0], stats.norm.logpdf(3e-7, 1e-7, 1e-7))


@pytest.mark.parametrize(("alpha", "rates"), [(0, [0, 4]), (1, [1 / 2, 13 / 3])])
def test_poisson_rates_are_smoothed_means(alpha, rates):
    density = fitted([0, 0, 2, 4, 6], "AABBB", families="poisson", alpha=alpha).density("x", np.arange(9.0))
    assert_allclose(density, stats.poisson.pmf(np.arange(9), np.array(rates)[:, None]))


@pytest.mark.parametrize(("n", "tolerance"), [(50, 1e-9), (5000, 3e-3)], ids=["exact", "on a lattice"])
def test_kernels_have_silvermans_bandwidth(n, tolerance):
    x, grid = np.random.default_rng(0).gamma(2, size=2 * n), np.linspace(0.1, 4, 30)
    own = x[:n]
    bandwidth = 0.9 * min(own.std(ddof=1), stats.iqr(own) / 1.34) * n**-0.2
    expected = stats.gaussian_kde(own, bandwidth / own.std(ddof=1))(grid)
    assert_allclose(fitted(x, "A" * n + "B" * n, families="kernel").density("x", grid)[0], expected, rtol=tolerance)


def test_any_density_of_counts_refuses_other_numbers(monkeypatch):
    @dataclass(frozen=True, eq=False)
    class Geometric(Numeric):
        q: np.ndarray
        whole = True

        def log_density(self, i, x):
            return np.log1p(-self.q[:, [i]]) + x * np.log(self.q[:, [i]])

        @staticmethod
        def estimate(x, weights, extent):
            return (x.mean() / (1 + x.mean()),)

    monkeypatch.setitem(FAMILIES, "geometric", density_family(Geometric, message("geometric"), ""))
    model = NaiveBayes(families="geometric").fit([[0], [2], [2], [4]], list("aabb"))
    assert model.predict_proba([[0]])[0] == pytest.approx([2 / 3, 1 / 3])  # p(0 | k) is 1/2 and 1/4
    with pytest.raises(InputError, match="Geometric needs counts"):
        model.predict([[-3]])
    with pytest.raises(InputError, match="Geometric needs counts"):
        model.fit([[0], [2.5], [2], [4]], list("aabb"))
