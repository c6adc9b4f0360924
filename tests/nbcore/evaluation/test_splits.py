from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nbcore import InputError, LogisticRegression, NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.evaluation.comparison import mcnemar_test
from nbcore.evaluation.splits import honest_split


def noise(rows=200, columns=6, levels=4):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abcdefghijklmnop")[:levels], (rows, columns))).add_prefix("c")
    return X, pd.Series(rng.permutation(["a", "b"] * (rows // 2)))


def thrice(X, y):
    return pd.concat([X] * 3, ignore_index=True), pd.concat([y] * 3, ignore_index=True)


def split_of(X, y, **options):
    return honest_split(Rows.of(X), LabelEncoded.of(y), **options)


def test_copies_share_a_fold_and_a_side_of_the_test_split():
    X, y = thrice(*noise())
    split, coded = split_of(X, y), LabelEncoded.of(y)
    for side in (split.folds(10, coded).fold, split.reserved(coded)):
        assert (side.reshape(3, -1) == side[:200]).all()
    assert split.reserved(coded).mean() == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("table", [noise(), noise(2000, 3, 2), noise(200, 10, 2), load_example("votes")])
def test_rows_that_are_equal_by_chance_are_no_copies(table):
    assert split_of(*table).kind == "random"


def test_copies_are_no_further_evidence_for_a_verdict():
    X, y = noise()
    models = NaiveBayes(), NaiveBayes(families="ignore")
    once = [cross_validate(model, X, y) for model in models]
    groups = np.tile(np.arange(200), 3)
    copied = [replace(result[groups], groups=groups) for result in once]
    assert mcnemar_test(*copied) == mcnemar_test(*once)
    assert cross_validate(NaiveBayes(), *thrice(X, y), groups=groups).groups.tolist() == groups.tolist()


def test_tuning_learns_nothing_from_copies_of_noise():
    X, y = noise(levels=16)
    model = TunedNaiveBayes().fit(*thrice(X, y))
    assert model.predict_proba(X) == pytest.approx(0.5, abs=0.1)


def test_tuning_starts_from_the_least_alpha_as_from_none():
    least, none = (TunedNaiveBayes(alpha=alpha).fit(*load_example("votes")).settings_ for alpha in (5e-324, 0))
    assert vars(least) == vars(none)


@pytest.mark.parametrize(("order", "kind"), [(1, "time"), (-1, "time"), (7, "random")])
def test_rows_sorted_by_a_date_are_scored_forwards(order, kind):
    X, y = noise(60)
    days = np.arange(60) * order % 60 // 3 if order != 7 else np.random.default_rng(0).permutation(60)
    split = split_of(X.assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")), y)
    assert split.kind == kind
    if kind == "time":
        by_day = pd.Series(split.folds(10, LabelEncoded.of(y)).fold).groupby(days)
        assert by_day.nunique().max() == 1
        assert by_day.first().is_monotonic_increasing


@pytest.mark.parametrize("model", [NaiveBayes, LogisticRegression])
def test_each_block_is_predicted_from_all_before_it(model):
    X, y = noise(120)
    result = cross_validate(model(), X, y, folds="forward")
    assert result.scored.tolist() == [False] * 20 + [True] * 100
    assert result.proba[60:80] == pytest.approx(model().fit(X[:60], y[:60]).predict_proba(X[60:80]), abs=1e-4)


@pytest.mark.parametrize("model", [NaiveBayes, LogisticRegression, TunedNaiveBayes])
def test_a_first_block_of_one_class_predicts_that_class(model):
    result = cross_validate(model(), *load_example("iris"), folds="forward")
    assert (result.predicted[25:75] == 0).all()


@pytest.mark.parametrize("folds", [5, "loo", "forward"])
def test_a_group_stays_in_one_fold(folds):
    groups = np.arange(60) // 4
    result = cross_validate(NaiveBayes(), *noise(60), folds=folds, groups=groups)
    assert pd.Series(result.fold).groupby(groups).nunique().max() == 1


@pytest.mark.parametrize("groups", [["one"] * 60, [1, 2]])
def test_groups_that_cannot_be_held_out_are_refused(groups):
    with pytest.raises(InputError, match="group"):
        cross_validate(NaiveBayes(), *noise(60), groups=groups)


def customers(column="customer"):
    """Four rows each, which share a class that nothing predicts."""
    X, y = noise(200, columns=3, levels=16)
    X, y = X.loc[X.index.repeat(4)], y.repeat(4)
    spent = np.random.default_rng(1).normal(size=len(X))
    return X.assign(spent=spent, **{column: X.index}).reset_index(drop=True), y.reset_index(drop=True)


@pytest.mark.parametrize(("column", "spelling"), [("customer", str), ("shop_id", int), ("who", "C{:04d}".format)])
def test_the_rows_of_an_id_that_share_their_class_are_held_out_together(column, spelling):
    X, y = customers(column)
    X[column] = X[column].map(spelling)
    split = honest_split(Rows.of(X), LabelEncoded.of(y))
    assert (split.kind, split.column) == ("groups", column)
    assert cross_validate(NaiveBayes(), X, y, split.folds(10, LabelEncoded.of(y))).accuracy < 0.62
    assert honest_split(Rows.of(X), LabelEncoded.of(y.sample(frac=1, random_state=0))).kind == "random"


@pytest.mark.parametrize("model", [TunedNaiveBayes(), NaiveBayes(feature_weights="fit")])
def test_tuning_learns_no_group_by_heart(model):
    X, y = customers("home")
    groups = X["home"].to_numpy()
    X["home"] = [f"{n} Lane" for n in groups]
    assert cross_validate(model, X, y, folds=3, groups=groups).log_loss < np.log(2) + 0.04
    named = X.rename(columns={"home": "customer"})
    assert model.fit(named, y).feature_weights_["customer"] <= 0.5
