"""What every family promises, checked on each in the same way."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import product

import duckdb
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax

from nbcore import InputError, NaiveBayes, TunedNaiveBayes, cross_validate, load_model
from nbcore.coded.rows import Rows
from nbcore.export.scripts import Source
from nbcore.export.sklearn_script import sklearn_script
from nbcore.factors import FAMILIES, FAMILY_LABELS
from nbcore.factors.categorical import Categorical
from nbcore.inspection.closed_form import closed_form
from tests.nbcore.samples import dense, draw


@dataclass
class Case:
    family: str
    kind: str
    arguments: dict = field(default_factory=dict)
    lacks: tuple = ()  # of "linear form", "sampling", "quick leave-one-out" and "SQL"
    tolerance: float = 1e-7  # of a sum over a grid of step 0.05, which is less exact for a density with a corner

    def __str__(self):
        return "-".join([self.family, self.kind, *self.arguments])

    def model(self, **more):
        return NaiveBayes(families=self.family, text=["a"] * (self.kind == "words"), **self.arguments | more)

    def fit(self, gaps=0.1, **more):
        X, y = draw(self.kind, gaps=gaps)
        return self.model(**more).fit(X, y), X, y

    @property
    def is_score(self):
        return self.family == "complement" or "tfidf" in self.arguments

    @property
    def is_bag(self):
        return self.kind == "words" or FAMILIES[self.family].shares_total


CASES = [
    Case("bernoulli", "switches"),
    Case("bernoulli", "switches", {"gap_levels": ["a"]}),
    Case("bernoulli", "words"),
    Case("bernoulli", "words", {"min_count": 3}),
    Case("categorical", "levels"),
    Case("categorical", "counts", {"gap_levels": ["a"]}),
    Case("categorical", "levels", {"tan": True}, lacks=("linear form", "quick leave-one-out")),
    Case("multinomial", "counts"),
    Case("multinomial", "words"),
    Case("multinomial", "words", {"min_count": 3}),
    Case("multinomial", "words", {"max_words": 5}, lacks=("quick leave-one-out",)),
    Case("multinomial", "words", {"tfidf": True}, lacks=("quick leave-one-out",)),
    Case("gaussian", "numbers"),
    Case("gaussian", "numbers", {"shared_variance": True, "ddof": 1}),
    Case("gaussian", "numbers", {"tan": True}, lacks=("linear form", "quick leave-one-out")),
    Case("complement", "counts"),
    Case("complement", "words"),
    Case("complement", "words", {"normalise_weights": True}, lacks=("quick leave-one-out",)),
    Case("poisson", "counts"),
    Case("binned", "numbers"),
    Case("binned", "counts", {"gap_levels": ["a"]}),
    Case("kernel", "numbers", lacks=("linear form", "quick leave-one-out", "SQL")),
]


def cases(wanted=lambda case: True):
    return pytest.mark.parametrize("case", list(filter(wanted, CASES)), ids=str)


def log_likelihood(model, X):
    return model.joint_log_likelihood(Rows.of(X)) - model.log_prior[:, None]


def support(case, model, X, column):
    """Values that cover a column, and the width that each stands for."""
    if case.family == "binned" or (case.kind == "numbers" and model.tan):
        factor = model.factor_of(column)
        bins = next(n.encoder for n in getattr(factor, "nodes", [factor]) if n.encoder.column == column)
        values, width = [*bins.edges[1:]], 1
    elif case.kind == "numbers":
        values, width = [*np.arange(-15, 15, 0.05)], 0.05
    else:
        values, width = [*range(60)] if FAMILIES[case.family].density else [*X[column].dropna().unique()], 1
    return values + [None] * (column in (model.gap_levels or ())), width


def test_every_family_has_a_case():
    assert {case.family for case in CASES} == set(FAMILIES)


@cases(lambda case: not case.is_score)
def test_mass_sums_to_one(case):
    model, X, _ = case.fit()
    if case.family == "multinomial":  # all documents of two words, in each order
        items = model.factors_[0].bag.items
        counts = np.array([np.bincount(pair, minlength=len(items)) for pair in product(range(len(items)), repeat=2)])
        texts = {"a": [" ".join(np.repeat(items, row)) for row in counts]}
        rows, width = pd.DataFrame(texts) if case.kind == "words" else pd.DataFrame(counts, columns=items), 1
    elif case.is_bag:  # all sets of words
        model = case.fit(max_words=6)[0]
        rows, width = pd.DataFrame({"a": map(" ".join, product(*[("", w) for w in model.factors_[0].bag.items]))}), 1
    else:
        values, width = support(case, model, X, "a")
        rows = pd.DataFrame({"a": values, "b": None, "c": None})
    assert_allclose(np.exp(log_likelihood(model, rows)).sum(axis=1) * width, 1, rtol=case.tolerance)


@cases(lambda case: not case.is_bag)
@pytest.mark.parametrize("column", ["b", "c"])
def test_missing_equals_marginalised(case, column):
    model, X, _ = case.fit()
    values, width = support(case, model, X, column)
    row = X.dropna().iloc[[0]]
    everything = log_likelihood(model, row.iloc[[0] * len(values)].assign(**{column: values}))
    missing = log_likelihood(model, row.assign(**{column: None}))[:, 0]
    assert_allclose(missing, logsumexp(everything, 1, width), rtol=case.tolerance)


@cases(lambda case: "gap_levels" not in case.arguments)
def test_a_blank_row_scores_nothing(case):
    model, X, _ = case.fit()
    assert not log_likelihood(model, pd.DataFrame([dict.fromkeys(X)])).any()


@cases()
@pytest.mark.parametrize("alpha", [0, 1])
def test_evidence_sums_to_the_score(case, alpha):
    model, X, _ = case.fit(gaps=0.25, alpha=alpha or 0.1 * (case.family == "complement"))
    X = draw(case.kind, n=8, seed=1, gaps=0.25)[0]
    sums = [sum(line.log for line in model.evidence(row)) for row in X.to_dict("records")]
    assert_allclose(sums, model.joint_log_likelihood(Rows.of(X)).T)


@cases()
def test_the_counts_shown_give_each_line(case):
    model, X, _ = case.fit()
    for line in model.evidence(X.dropna().iloc[0]):
        if cell := line.cell:
            assert_allclose(line.log, line.power * np.log((cell.count + cell.u) / (cell.total + cell.u_total)))


@cases()
def test_the_linear_form_gives_the_log_odds(case):
    model, X, _ = case.fit()
    if "linear form" in case.lacks:
        with pytest.raises(InputError, match="no linear form"):
            model.weights()
        return
    linear, X = model.weights(), X.dropna()
    scores = dense(linear.basis(X)) @ linear.w.to_numpy().T + linear.b.to_numpy()
    assert_allclose(softmax(scores, axis=1), model.predict_proba(X))


@cases()
def test_sampling_then_fitting_recovers_the_model(case):
    model, X, _ = case.fit(gaps=0.1 * ("gap_levels" in case.arguments))
    if case.is_score or "sampling" in case.lacks:
        with pytest.raises(InputError, match="cannot draw"):
            model.sample(1)
        return
    sample = model.sample(20_000)
    drawn, classes = sample[X.columns], sample["class"]
    if case.family == "binned" or (case.kind == "numbers" and model.tan):
        # A second fit would cut other bins, so the shares of the same bins are compared.
        bins = next(n for n in getattr(model.factor_of("a"), "nodes", model.factors_) if n.encoder.column == "a")
        shares = pd.crosstab(classes, bins.encoder.codes(Rows.of(drawn)), normalize="index")
        assert_allclose(shares, bins.table.probability[:, 0], atol=0.02)
    else:
        difference = case.model(alpha=0).fit(drawn, classes).predict_proba(X) - model.predict_proba(X)
        assert np.abs(difference).mean() < 0.015


@cases()
def test_row_order_does_not_matter(case):
    model, X, y = case.fit()
    assert_allclose(case.model().fit(X[::-1], y[::-1]).predict_proba(X), model.predict_proba(X))


@cases(lambda case: case.kind == "numbers")
@pytest.mark.parametrize(("unit", "origin"), [(1e-250, 0), (1e250, 0), (1, 1.7e9)])
def test_units_and_origin_do_not_matter(case, unit, origin):
    model, X, y = case.fit()
    moved, new = case.model().fit(X.assign(a=X["a"] * unit + origin), y), draw("numbers", seed=1)[0]
    assert_allclose(moved.predict_proba(new.assign(a=new["a"] * unit + origin)), model.predict_proba(new), atol=1e-5)


@cases(lambda case: case.kind == "numbers")
def test_a_value_far_outside_still_gives_a_posterior(case):
    X, y = draw("numbers")
    assert_allclose(case.model().fit(X * 1e-100, y).predict_proba(X * 1e299).sum(axis=1), 1)


@cases()
def test_smoothed_equals_refitting_and_reads_no_rows(case, monkeypatch):
    changes = {"alpha": 0.3, "class_alpha": 2, "ddof": 1, "shared_variance": True, "var_smoothing": 0.1}
    model, X, _ = case.fit()
    model.predict_proba(X)  # fills whatever is cached
    with monkeypatch.context() as patch:
        patch.delattr(Rows, "_view")
        patch.delattr(Rows, "series")
        smoothed = model.smoothed(**changes)
    assert_allclose(smoothed.predict_proba(X), case.fit(**changes)[0].predict_proba(X))


@cases()
def test_posterior_draws_average_to_the_table(case):
    model, _, _ = case.fit()
    factor = model.factors_[0]
    drawn = factor.drawn(3000, np.random.default_rng(0))
    assert (drawn is None) == (case.is_score or not factor.tables())
    for table, draws in zip(factor.tables(), drawn.tables(), strict=True) if drawn else ():
        assert_allclose(draws.probability.reshape(3000, *table.counts.shape).mean(axis=0), table.probability, atol=0.02)


def awkward(kind, seed):
    """Many missing values; classes with no value and with one in column a; a lone row; and a row without a class."""
    X, y = draw(kind, n=18, seed=seed, gaps=0.25)
    X["a"] = X["a"].mask((y == "q") | ((y == "r") & (X.index > 2)))
    y[0], y[1] = "lone", None
    return X, y


@cases()
@pytest.mark.parametrize("alpha", [0, 0.5])
@pytest.mark.parametrize("plain", [True, False], ids=["plain", "awkward"])
def test_leave_one_out_equals_refitting(case, alpha, plain):
    X, y = draw(case.kind, n=15, gaps=0.1) if plain else awkward(case.kind, seed=int(4 * alpha))
    model = case.model(alpha=alpha or 0.1 * (case.family == "complement"), class_alpha=alpha)
    result = cross_validate(model, X, y, folds="loo")
    for i, proba in enumerate(result.proba):
        model.fit(X.drop(i), y.drop(i))
        expected = pd.Series(model.predict_proba(X.loc[[i]])[0], model.classes_).reindex(result.classes, fill_value=0)
        assert_allclose(proba, expected, atol=1e-9, err_msg=f"row {i}")


@cases(lambda case: "quick leave-one-out" not in case.lacks)
def test_leave_one_out_needs_no_refit(case):
    X, y = draw(case.kind, gaps=0.2)
    y[0], y[1], refits = "lone", None, []
    cross_validate(case.model(), X.assign(a=X["a"].mask(y == "q")), y, folds="loo", progress=refits.append)
    assert refits == []


@cases()
@pytest.mark.parametrize("weights", [None, "fit"])
def test_a_saved_model_answers_as_before(case, weights, tmp_path):
    model, X, _ = case.fit(feature_weights=weights)
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert list(map(type, loaded.factors_)) == list(map(type, model.factors_))
    assert_allclose(loaded.predict_proba(X), model.predict_proba(X))


@cases()
def test_sql_answers_as_the_model_does_or_is_refused_by_name(case):
    model, X, _ = case.fit()
    if case.kind == "words" or "SQL" in case.lacks:
        cause = "text" if case.kind == "words" else f"{case.family} family"
        with pytest.raises(InputError, match=f"{cause} of “a”"):
            model.to_sql("cases")
        return
    with closing(duckdb.connect(config={"threads": 1})) as database:
        scored = database.register("cases", X).sql(model.to_sql("cases")).df()
    assert_allclose(scored[[f"p({name})" for name in model.classes_]], model.predict_proba(X))


@cases(lambda case: "tan" not in case.arguments)
def test_tuning_can_start_from_it(case):
    X, y = draw(case.kind, n=600, gaps=0.1)
    tuned = TunedNaiveBayes.like(case.model()).fit(X, y)
    assert tuned.steps_[0].settings.families == dict.fromkeys(X, case.family)
    assert tuned.score(*draw(case.kind, n=300, seed=1)) > 0.42  # chance is a third


@cases(lambda case: not case.is_bag)
def test_its_columns_can_be_paired(case):
    model, X, _ = case.fit(pairs={("a", "b"): 1})
    assert [line.partner for line in model.evidence(X.dropna().iloc[0])][-1] == "a"


@cases(lambda case: FAMILIES[case.family].density and not case.arguments)
def test_a_live_figure_is_given_the_density(case):
    model, X, _ = case.fit(gaps=0)
    (line, _rest) = closed_form(model, Rows.of(X[:1]), ["a"], Rows.of(X))["lines"]
    if line["kind"] == "curve":
        rows = pd.DataFrame({"a": line["places"], "b": None, "c": None})
        assert_allclose(line["logs"], log_likelihood(model, rows))
    else:
        assert line["kind"] == case.family


class Doubled(Categorical):
    def _log_likelihood(self, rows):
        return 2 * super()._log_likelihood(rows)


def test_a_subclass_is_not_exported_as_the_family_that_it_extends(monkeypatch, tmp_path):
    monkeypatch.setitem(FAMILIES, "doubled", replace(FAMILIES["categorical"], factor=Doubled.count))
    monkeypatch.setitem(FAMILY_LABELS, "doubled", "doubled")
    model, X, _ = Case("doubled", "levels").fit(gaps=0)
    with pytest.raises(InputError, match="doubled family of “a”"):
        model.save(tmp_path / "model.json")
    with pytest.raises(InputError, match="doubled family of “a”"):
        model.to_sql("cases")
    with pytest.raises(InputError, match="no “doubled” model"):
        sklearn_script(Source("tennis"), model, X.iloc[0].to_dict())
