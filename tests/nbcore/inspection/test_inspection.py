"""The views of a model against books, SciPy and scikit-learn."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.special import softmax

from nbcore import LogisticRegression, NaiveBayes, load_example
from nbcore.coded.classes import labels
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Levels
from nbcore.inspection import dirichlet_posterior
from nbcore.inspection.dirichlet_posterior import Draws, interval
from nbcore.inspection.distributions import densities, table_of
from nbcore.inspection.features import rank_features
from nbcore.inspection.pairs import joint_and_product
from nbcore.inspection.plane import Axis, Plane
from nbcore.inspection.solution import Solution
from nbcore.inspection.weights import DotProduct, Terms

STRANGER = {"shortbread": 1, "lager": 0, "whiskey": 1, "porridge": 1, "football": 0}


def fitted(name, **settings):
    X, y = load_example(name)
    return NaiveBayes(**settings).fit(X, y), Rows.of(X), labels(y, len(y))


def test_ranking_gives_mitchells_information_gains():
    bits = rank_features(*fitted("tennis"))
    assert bits.index.tolist() == ["Outlook", "Humidity", "Wind", "Temperature"]
    assert bits.tolist() == approx([0.246, 0.151, 0.048, 0.029], abs=1e-3)


def test_histograms_and_curves_are_densities():
    curves, bars = densities(*fitted("iris"), "sepal length")
    assert (bars["density"] * (bars["high"] - bars["low"])).groupby(bars["k"]).sum().tolist() == approx([1] * 3)
    setosa = curves[curves["k"] == 0]
    values = load_example("iris")[0]["sepal length"][:50]
    assert setosa["density"].to_numpy() == approx(stats.norm.pdf(setosa["x"], values.mean(), values.std(ddof=0)))


@pytest.mark.parametrize(("alpha", "expected"), [(0, Fraction(1440, 1783)), (1, Fraction(573440, 750587))])
def test_solution_is_barbers_fraction(alpha, expected):
    assert Solution.of(fitted("scottish", alpha=alpha)[0], STRANGER).exact_proba[1] == expected


def test_a_density_has_no_fraction():
    assert Solution.of(fitted("iris")[0], {"petal width": 1.0}).exact_proba is None


def test_a_condensed_waterfall_still_sums_to_the_log_odds():
    model, row = fitted("cancer")[0], load_example("cancer")[0].iloc[[40]]
    _, steps, _ = Solution.of(model, row.iloc[0].to_dict()).waterfall(1, 0, most=6)
    assert len(steps) == 7
    assert steps[:-1].sum() == approx(np.diff(model.predict_log_proba(row)[0])[0])


@pytest.mark.parametrize("kind", [NaiveBayes, LogisticRegression])
def test_centred_and_standardised_weights_give_the_same_log_odds(kind):
    X, y = load_example("penguins")
    complete, ours = X.dropna(), NaiveBayes().fit(X, y).weights()
    model, terms = kind().fit(X, y), Terms.of(ours, Rows.of(X))
    w, b = terms.align(model.weights())[0], model.weights().bias
    restated = terms.restate(w[1] - w[0], b[1] - b[0], np.ones(w.shape[1], bool))
    basis = ours.basis(complete)
    for name in X.select_dtypes("number"):
        basis[name] = (complete[name] - X[name].mean()) / X[name].std(ddof=0)
        basis[f"{name}²"] = basis[name] ** 2
    log_proba = model.predict_log_proba(complete)
    assert basis.to_numpy() @ restated[:-1] + restated[-1] == approx(log_proba[:, 1] - log_proba[:, 0])
    assert restated[terms.levels[0]].sum() == approx(0, abs=1e-12)


def test_a_blank_gives_up_its_part_of_b():
    model = fitted("scottish")[0]
    scores = DotProduct.of(model, model.weights(), {"shortbread": 1}).scores
    assert softmax(scores)[1] == approx(7 * 8 / 9 / (7 * 8 / 9 + 6 * 4 / 8))


def test_belief_is_scipys_beta():
    table, _ = table_of(fitted("tennis")[0], "Outlook")
    belief = dirichlet_posterior.Belief.of(table, 1, 0, table.values.index("Sunny"))  # 2 of 9, among three levels
    assert (belief.unsmoothed, belief.mode, belief.mean) == approx((2 / 9, 2 / 9, 3 / 12))
    assert belief.credible == approx(stats.beta(3, 9).interval(0.95))
    curve = belief.curves().query("curve == 'posterior'")
    assert curve["density"].to_numpy() == approx(stats.beta(3, 9).pdf(curve["theta"]))


def test_an_improper_prior_and_a_zero_count_have_no_density():
    belief = dirichlet_posterior.Belief(np.zeros(2), np.array([0.0, 7]), 1)
    assert (belief.mode, belief.credible, set(belief.curves()["curve"])) == (None, None, {"likelihood"})


def test_triangle_is_scipys_dirichlet():
    x, y = 60.5 / 120, 30.5 / 120
    expected = stats.dirichlet([2, 3, 4]).pdf([1 - x - y / 2, x - y / 2, y])
    assert dirichlet_posterior.triangle_density(np.array([2.0, 3, 4]))[30, 60] == approx(expected)


@pytest.mark.parametrize(
    ("name", "settings", "column", "word", "expected"),
    [
        ("scottish", {}, "porridge", None, [5, 2]),
        ("china", {}, "text", "chinese", [5, 3]),
        ("china", {"families": "bernoulli"}, "text", "macao", [1, 2]),
    ],
)
def test_feeding_every_row_gives_the_posterior(name, settings, column, word, expected):
    model, rows, y = fitted(name, **settings)
    _table, value = table_of(model, column, word)
    added = dirichlet_posterior.arrivals(model, rows.take(np.flatnonzero(y.codes == 1)), column, word, 0, value)
    assert dirichlet_posterior.running_counts(added)[1][-1].tolist() == expected


def test_a_weights_interval_is_the_logit_of_the_betas():
    w, _ = Draws.of(fitted("scottish")[0], seed=0).weights()
    low, high = stats.beta(6, 3).interval(0.95)  # porridge among the Scots
    assert interval(w[:, 1, 3]) == approx([np.log(p / (1 - p)) for p in (low, high)], abs=0.2)


def test_a_predictions_interval_matches_a_direct_simulation():
    rng = np.random.default_rng(1)
    scot, p, q = (rng.beta(a, b, 100_000) for a, b in ((7, 6), (8, 1), (4, 4)))
    direct = np.quantile(scot * p / (scot * p + (1 - scot) * q), [0.025, 0.975])
    assert interval(Draws.of(fitted("scottish")[0], 0).proba({"shortbread": 1})[:, 1]) == approx(direct, abs=0.04)


def test_densities_alone_have_no_dirichlet_to_draw():
    assert Draws.of(fitted("iris")[0], 0) is None


def plane(name, columns, **settings):
    model, rows, y = fitted(name, **settings)
    flat = Plane(*(Axis.of(model, rows, column) for column in columns), y)
    return flat.surface(flat.fit(model))


def test_the_line_through_a_grid_is_where_w_x_plus_b_is_zero():
    line = plane("scottish", ["shortbread", "porridge"]).lines
    bias = np.log(7 / 6) + np.log((1 / 9) / (1 / 2)) + np.log((3 / 9) / (1 / 2))
    assert sorted(line[:, 2]) == [-0.5, 1.5]  # a straight line is its two ends, on the edges of the grid
    assert (np.log(8) * line[:, 1] + np.log(2) * line[:, 2] + bias) == approx(0, abs=1e-6)


def test_beside_unordered_levels_the_line_keeps_to_the_edges_of_cells():
    line = plane("tennis", ["Outlook", "Humidity"]).lines[:, 1:]
    assert len(line) > 3
    assert abs(line % 1 - 0.5).min(axis=1).max() < 0.01


def test_a_line_along_the_edges_of_cells_cuts_no_corner():
    lines = plane("tennis", ["Outlook", "Humidity"]).lines
    steps = np.diff(lines, axis=0)
    within_a_line = steps[steps[:, 0] == 0, 1:]
    assert abs(within_a_line).max() > 0.9
    assert abs(within_a_line).min(axis=1).max() < 0.02


@pytest.mark.parametrize("shared", [False, True])
def test_the_gaussian_boundary_is_straight_only_with_shared_variances(shared):
    line = plane("blobs", ["x1", "x2"], shared_variance=shared).lines[:, 1:]
    assert (np.linalg.svd(line - line.mean(axis=0), compute_uv=False)[1] < 1e-6) == shared
    model = NaiveBayes(shared_variance=shared).fit(*load_example("blobs"))
    assert model.predict_proba(pd.DataFrame(line, columns=["x1", "x2"])) == approx(0.5, abs=0.01)


def test_joint_and_product_are_a_crosstab_and_its_expectation():
    model, rows, y = fitted("tennis")
    X, play = load_example("tennis")
    found = joint_and_product(*(Levels.learn(rows, c, model.settings_) for c in ("Outlook", "Wind")), rows, y, 1)
    table = pd.crosstab(X["Outlook"][play == "Yes"], X["Wind"]).to_numpy()
    assert found["joint"].to_numpy() == approx(table.ravel() / 9)
    assert found["product"].to_numpy() == approx(stats.contingency.expected_freq(table).ravel() / 9)


def test_a_column_of_many_levels_does_not_rank_first_by_chance():
    rng = np.random.default_rng(0)
    y = pd.Series(rng.integers(2, size=900))
    X = pd.DataFrame({"shop": rng.integers(300, size=900).astype(str), "plan": y ^ (rng.random(900) < 0.3)})
    bits = rank_features(NaiveBayes(families="categorical").fit(X, y), Rows.of(X), LabelEncoded.of(y))
    assert bits.index[0] == "plan"
    assert bits["shop"] < 0.05


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("tennis", {"feature_weights": {"Outlook": 0, "Wind": 2}, "level_alpha": {"Humidity": {"High": 5}}}),
        ("tennis", {"zero_probability": 0.01, "pairs": {("Outlook", "Wind"): 1}}),
        ("tennis", {"tan": True}),
        ("penguins", {"families": {"bill_length_mm": "binned"}}),
        ("votes", {}),
        ("china", {"families": "complement"}),
    ],
)
def test_the_answer_along_alpha_is_that_of_a_model_fitted_with_each(name, settings):
    X, y = load_example(name)
    alphas = [0.5, 7] if name == "china" else [0, 0.5, 7]  # the complement model needs some smoothing
    curve = dirichlet_posterior.along_alpha(NaiveBayes(**settings).fit(X, y), Rows.of(X[2:3]), [0, 0.5, 7])
    assert list(curve) == alphas
    for alpha in alphas:
        assert curve[alpha] == approx(NaiveBayes(alpha=alpha, **settings).fit(X, y).predict_proba(X[2:3])[0])
