"""The model against exact fractions, and the traps that its numerical rules avoid."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit
from scipy.stats import norm

from nbcore import InputError, NaiveBayes, load_example
from nbcore.coded.rows import Rows
from nbcore.posterior import leaders, ruled_out
from tests.nbcore import reference
from tests.nbcore.samples import answer, ask, draw, seeded, table

ALPHAS = st.sampled_from([0, Fraction(1, 2), 1, 3])
CELLS = st.tuples(*[st.sampled_from(["a", "b", "c", None])] * 3)
TEXTS = st.tuples(st.lists(st.sampled_from("uvwxyz"), max_size=5).map(" ".join))
SHAPES = [("round", "red", "A"), ("round", "red", "A"), ("long", "green", "B")]


def labelled(cells):
    rows = st.lists(st.tuples(cells, st.sampled_from("PQR")), min_size=2, max_size=12)
    return rows.filter(lambda rows: len({label for _, label in rows}) > 1).map(lambda r: list(zip(*r, strict=True)))


@seeded
@given(labelled(CELLS), CELLS, ALPHAS, ALPHAS)
def test_levels_match_exact_fractions(data, query, alpha, class_alpha):
    model = NaiveBayes(alpha=float(alpha), class_alpha=float(class_alpha), families="categorical").fit(*data)
    assert ask(model, *query) == approx(reference.posterior(*data, query, alpha, class_alpha), abs=1e-12)


@pytest.mark.parametrize("family", ["multinomial", "bernoulli"])
@seeded
@given(labelled(TEXTS), TEXTS, ALPHAS)
def test_words_match_exact_fractions(family, data, query, alpha):
    expected = reference.posterior(*data, query, alpha, factor=getattr(reference, f"{family}_factor"))
    model = NaiveBayes(alpha=float(alpha), families=family, text=[0]).fit(*data)
    assert ask(model, *query) == approx(expected, abs=1e-12)


def test_a_zero_count_gives_exactly_zero_and_an_infinite_weight():
    model = NaiveBayes(alpha=0).fit(*load_example("scottish"))
    assert ask(model, 0, 0, 0, 0, 0).tolist() == [1, 0]
    assert model.weights().w.loc["scottish", "shortbread"] == np.inf


def test_a_zero_probability_can_be_replaced_when_predicting():
    assert answer(SHAPES, ("round", None), alpha=0, zero_probability=0.001)[1] == approx(0.001 / 2.001)


def test_a_row_that_rules_out_every_class_gets_the_prior_and_names_the_causes():
    model, row = NaiveBayes(alpha=0).fit(*table(SHAPES)), {"x0": "round", "x1": "green"}
    assert ask(model, *row.values()) == approx([2 / 3, 1 / 3])
    assert ruled_out(model.joint_log_likelihood(Rows.one(row, model.columns_))).all()
    assert model.explain(row).idxmin().to_dict() == {"A": "x1 = green", "B": "x0 = round"}


def test_gaps_and_unseen_levels_are_left_out_and_said_to_be():
    terms = NaiveBayes().fit(*table(SHAPES)).explain({"x0": "square"})
    assert terms.index[1:].tolist() == ["x0 = square (left out: never seen in training)", "x1 (left out: blank)"]
    assert not terms.iloc[1:].to_numpy().any()


def test_a_gap_can_be_a_level():
    rows = [("on", "A"), ("on", "A"), (None, "B"), (None, "B")]
    assert answer(rows, (None,), gap_levels=["x0"]) == approx([1 / 4, 3 / 4])


def test_a_long_document_does_not_underflow():
    assert answer([(3, 1, "A"), (1, 3, "B")], (5001, 5000), families="multinomial")[0] == approx(2 / 3)


def test_a_mixed_model_counts_the_prior_once():
    rows = [("u", 1, "A"), ("u", 2, "A"), ("v", 3, "A"), ("v", 4, "B"), ("v", 6, "B")]
    joint = np.array([3 / 5 * 3 / 5 * norm.pdf(3, 2, (2 / 3) ** 0.5), 2 / 5 * 1 / 4 * norm.pdf(3, 5, 1)])
    assert answer(rows, ("u", 3)) == approx(joint / joint.sum())


def test_two_levels_coded_one_and_two_are_mapped_and_the_mapping_is_shown():
    model = NaiveBayes().fit(*table([(1, "A"), (1, "A"), (1, "A"), (2, "B")]))
    assert ask(model, 2)[1] == approx(1 / 4 * 2 / 3 / (1 / 4 * 2 / 3 + 3 / 4 * 1 / 5))
    assert model.weights().terms["label"].tolist() == ["x0 = 2"]


@pytest.mark.parametrize("family", ["gaussian", "kernel"])
def test_a_constant_column_is_left_out_with_a_note(family):
    rows = [(0, 0.1, "A"), (2, 0.1, "A"), (3, 0.1, "B"), (5, 0.1, "B")]
    model = NaiveBayes(families=family).fit(*table(rows))
    assert ask(model, 2, 1e9) == approx(ask(model, 2, None))
    assert "“x1” is left out" in model.notes_[0]


def test_a_block_of_counts_keeps_a_column_of_zeros():
    assert answer([(1, 0, "A"), (3, 0, "B")], (1, 0), families="multinomial")[0] == approx(2 / 3 / (2 / 3 + 4 / 5))


@pytest.mark.parametrize("family", ["categorical", "gaussian", "poisson", "kernel", "binned"])
def test_a_column_never_seen_in_a_class_is_pooled_with_a_note(family):
    model = NaiveBayes(families=family).fit(*table([(1, "A"), (2, "A"), (2, "A"), (5, "A"), (None, "B")]))
    assert ask(model, 2) == approx([4 / 5, 1 / 5])
    assert "never seen in “B”" in model.notes_[0]


def test_a_tie_is_seen_through_rounding_and_goes_to_the_first_class():
    X = pd.DataFrame({"x": [0.1, 0.3, 0.7, 0.9]})
    for y in "AABB", "BBAA":
        model, middle = NaiveBayes().fit(X, list(y)), pd.DataFrame({"x": [0.5]})
        assert leaders(model.predict_log_proba(middle)).all()
        assert model.predict(middle).tolist() == ["A"]


@pytest.mark.parametrize("prior", [{"A": 0.1, "B": 0.9}, pd.Series({"B": 0.9, "A": 0.1})])
def test_the_users_prior_replaces_the_counted_one(prior):
    model = NaiveBayes(class_prior=prior).fit(*table(SHAPES))
    assert ask(model, "round", None)[0] == approx(expit(np.log(0.1 * 3 / 4) - np.log(0.9 / 3)))
    assert model.explain({}).loc["prior"].tolist() == approx(np.log([0.1, 0.9]))


def test_each_level_can_have_its_own_pseudo_count():
    model = NaiveBayes(level_alpha={"x0": {"long": 5}}).fit(*table(SHAPES))
    assert model.dirichlet().query("feature == 'x0'")["u_hat"].tolist() == [5, 3, 6, 1]


def test_smoothed_leaves_the_original_alone_and_refuses_what_needs_the_rows():
    model = NaiveBayes().fit(*table(SHAPES))
    assert ask(model.smoothed(alpha=0), "round", None).tolist() == [1, 0]
    assert ask(model, "round", None)[0] == approx(9 / 11)
    with pytest.raises(InputError, match="bins"):
        model.smoothed(bins=3)


def test_large_counts_are_sampled_without_drawing_each_occurrence():
    sample = NaiveBayes(families="multinomial").fit(*table([(3e12, 1e12, "A"), (1e12, 3e12, "B")])).sample(20)
    assert sample["x0"].tolist() == approx(np.where(sample["x2"] == "A", 3e12, 1e12), rel=1e-4)


def test_a_sample_repeats_and_keeps_the_tables_columns():
    X, y = draw("levels")
    model = NaiveBayes().fit(X.assign(id=range(60), same="here"), y)
    sample = model.sample(5, seed=3)
    assert sample.equals(model.sample(5, seed=3))
    assert sample.columns.tolist() == ["a", "b", "c", "id", "same", "class"]
    assert sample["id"].isna().all()
    assert set(sample["same"]) == {"here"}
