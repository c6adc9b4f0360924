"""Any form of the same table gives the same model, and bad input gives an InputError that names its cause."""

import datetime
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.stats import norm

from nbcore import InputError, LogisticRegression, NaiveBayes, cross_validate
from nbcore.coded.rows import LabelEncoded
from nbcore.factors import FAMILIES
from tests.nbcore.samples import draw, seeded

BOTH = pytest.mark.parametrize("model", [NaiveBayes, LogisticRegression])
X, Y = pd.DataFrame({"n": [1.0, 2, 4, 8], "w": list("uuvw")}), list("AABB")


def proba(model, X, y):
    return model.fit(X, y).predict_proba(X)


@BOTH
@pytest.mark.parametrize(
    ("kind", "dtype", "gaps"),
    [
        *[("counts", dtype, 0) for dtype in ("uint8", "int8", "float16", "float32", "Sparse[int]")],
        *[("counts", dtype, 0.2) for dtype in ("Int64", "Float32", object, "int64[pyarrow]", "double[pyarrow]")],
        *[("switches", dtype, 0.2) for dtype in ("boolean", "bool[pyarrow]", "category")],
        ("switches", bool, 0),
        *[
            (kind, dtype, 0.2)
            for kind in ("levels", "words")
            for dtype in (object, "category", "string", "string[python]", pd.ArrowDtype(pa.string()))
        ],
    ],
    ids=str,
)
def test_the_dtype_does_not_matter(model, kind, dtype, gaps):
    X, y = draw(kind, gaps=gaps)
    fitted = model().fit(X.astype(dtype), y)
    assert fitted.notes_ == model().fit(X, y).notes_
    assert_allclose(fitted.predict_proba(X), proba(model(), X, y), atol=1e-6)
    assert_allclose(fitted.predict_proba(X.astype(dtype)), fitted.predict_proba(X))


FORMS = {
    "array": lambda X: X.to_numpy(),
    "lists": lambda X: X.to_numpy().tolist(),
    "Arrow table": pa.table,
    "numbered columns": lambda X: X.set_axis([5, 0, 9], axis=1),
    "two rows of names": lambda X: X.set_axis(pd.MultiIndex.from_product([["m"], X.columns]), axis=1),
    "repeated index": lambda X: X.set_axis(["same"] * len(X)),
    "decimals": lambda X: X.map(Decimal),
    "csr": lambda X: sparse.csr_matrix(X.to_numpy()),
    "coo": lambda X: sparse.coo_array(X.to_numpy()),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("family", ["multinomial", "gaussian", "categorical"])
def test_the_container_does_not_matter(form, family):
    X, y = draw("counts")
    model = NaiveBayes(families=family)
    expected = proba(model, X, y)
    assert_allclose(proba(model, FORMS[form](X), y), expected)
    assert model.weights().w.shape[0] == model.explain({}).shape[1] == len(model.sample(3)) == 3


@pytest.mark.parametrize(
    "y",
    [[2, 2, 10, 10], [False, False, True, True], [0.5, 0.5, 1, 1], [1, 1, "a", "a"], pd.Categorical(Y, list("BCA")),
     pd.to_datetime(["2020"] * 2 + ["2021"] * 2), pd.Series(Y, index=[9, 8, 7, 6]), pd.DataFrame(Y)],
)  # fmt: skip
def test_classes_of_any_type_are_sorted_and_come_back_as_given(y):
    model = NaiveBayes().fit(X, y)
    assert_allclose(model.predict_proba(X), proba(NaiveBayes(), X, Y))
    assert model.score(X, y) == 1
    assert cross_validate(NaiveBayes(), X[["w"]], y, folds=[0, 1, 1, 1]).proba.shape == (4, 2)


def test_columns_are_matched_by_name_and_others_are_passed_over():
    model = NaiveBayes().fit(X.assign(day=pd.Timestamp("2020")), Y)
    assert_allclose(model.predict_proba(X[["w", "n"]].assign(extra=1)), proba(NaiveBayes(), X, Y))


@pytest.mark.parametrize("last", ["b", "new", None])
def test_a_long_column_is_coded_whole(last):
    column = pd.concat([pd.Series(["c", "b", None] * 20_000), pd.Series([last], dtype="str")])
    codes, values = pd.factorize(column, sort=True)
    assert LabelEncoded.of(column).values == values.tolist()
    assert (LabelEncoded.of(column).codes == codes).all()


@BOTH
@pytest.mark.parametrize("useless", [X[[]], X.assign(n=1, w=None)], ids=["no columns", "no usable columns"])
def test_without_features_the_answer_is_the_prior(model, useless):
    fitted = model().fit(useless, list("AAAB"))
    assert_allclose(fitted.predict_proba(useless), [[3 / 4, 1 / 4]] * 4, atol=1e-6)
    assert fitted.weights().w.shape == (2, 0)


@BOTH
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("kind", ["switches", "words"])
def test_no_rows_get_no_answers(model, family, kind):
    X, y = draw(kind if "words" in FAMILIES[family].reads else "switches")
    assert model(families=family).fit(X, y).predict_proba(X[:0]).shape == (0, 3)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, 2, 3, 4], Y, "rows and columns"),
        ([[1, 2], [3]], Y, "rows and columns"),
        (None, Y, "rows and columns"),
        (X["n"], Y, "rows and columns"),
        (X[["n", "n"]], Y, "Two columns are named “n”"),
        (X.assign(n=[1, 2, 3, np.inf]), Y, "“n” holds an infinite"),
        (X.assign(n=[1, 2, 3, -1e308]), Y, "“n”.*too large"),
        (X.assign(w=[[1], [2], [3], []]), Y, "“w” holds lists"),
        (X[:0], [], "No row has a class"),
        (X, [None] * 4, "No row has a class"),
        (X, ["A"] * 4, "one class “A”"),
        (X, Y[:3], "4 rows but y has 3"),
        (X, None, "one column that holds"),
        (X, X, "one column that holds"),
    ],
)
def test_bad_data_is_refused_by_its_cause(X, y, cause):
    with pytest.raises(InputError, match=cause):
        NaiveBayes().fit(X, y)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (X[["w"]], "“n” is missing"),
        (X.assign(n=-np.inf), "“n” holds an infinite"),
        (X.assign(n="many"), "“n” holds “many”"),
        (np.ones((1, 3)), "3 features"),
    ],
)
def test_a_bad_query_is_refused_by_its_cause(query, cause):
    with pytest.raises(InputError, match=cause):
        NaiveBayes().fit(X, Y).predict(query)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (NaiveBayes(alpha=-1), "alpha is -1"),
        (NaiveBayes(alpha=np.nan), "alpha is nan"),
        (NaiveBayes(alpha="1"), "alpha is '1'"),
        (NaiveBayes(bins=2.5), "bins is 2.5"),
        (NaiveBayes(tan="no"), "tan is 'no'"),
        (NaiveBayes(families="normal"), "no family “normal”"),
        (NaiveBayes(families=["gaussian"]), "families must be"),
        (NaiveBayes(families={"z": "gaussian"}), "column “z”"),
        (NaiveBayes(families="gaussian"), "“w” holds “u”"),
        (NaiveBayes(families="bernoulli"), "“n” has 4 different values"),
        (NaiveBayes(families={"w": "gaussian"}, text="w"), "“w” is text"),
        (NaiveBayes(families={"w": "complement"}, alpha=0), "Raise α"),
        (NaiveBayes(text=1.5), "column “1.5”"),
        (NaiveBayes(gap_levels=pd.Index(["n", "z"])), "column “z”"),
        (NaiveBayes(level_alpha={"w": 2}), "level_alpha must map"),
        (NaiveBayes(class_prior={"A": 1}), "no probability for the class “B”"),
        (NaiveBayes(class_prior={"A": -0.5, "B": 0.5}), "“A” is -0.5"),
        (NaiveBayes(class_prior={"A": 0.2, "B": 0.2}), "adds up to 0.4"),
        (NaiveBayes(class_prior=[0.5, 0.5]), "one probability for each class"),
        (NaiveBayes(tan=True, tan_root="z"), "“z” cannot be the tree's root"),
        (NaiveBayes(tan_penalty="mdl"), "tan_penalty is 'mdl'"),
        (LogisticRegression(C=0), "C is 0"),
    ],
    ids=repr,
)
def test_a_bad_argument_is_refused_by_its_cause(model, cause):
    with pytest.raises(InputError, match=cause):
        model.fit(X, Y)


@pytest.mark.parametrize(("family", "value"), [("multinomial", -1), ("poisson", -1), ("poisson", 0.5)])
def test_what_is_no_count_is_refused_in_fitting_and_in_predicting(family, value):
    model, bad = NaiveBayes(families={"n": family}), X.assign(n=[1, 2, 3, value])
    for attempt in (model.fit(X, Y).predict, lambda bad: model.fit(bad, Y)):
        with pytest.raises(InputError, match=f"“n” holds {value}"):
            attempt(bad)


CELLS = [
    st.integers(0, 3),
    st.integers(),
    st.floats(),
    st.sampled_from([0.0, 1e-310, 1e-200, 1, 1 + 2e-16, 1e99, 1e200, -1e300]),
    st.booleans(),
    st.sampled_from(["", "a", "b", "a b c", "b, c d e!", "?", "猫が好き", "1"]),
    st.sampled_from([datetime.date(2020, 1, 1), pd.Timestamp("2021"), pd.NaT, pd.NA, b"x", (1, 2), [1], 1j]),
]
COLUMNS = st.sampled_from([*CELLS, st.one_of(CELLS)]).flatmap(
    lambda c: st.lists(c | c | st.none(), min_size=8, max_size=8)
)
ARGUMENTS = st.fixed_dictionaries(
    {"families": st.sampled_from([None, None, *FAMILIES]), "alpha": st.sampled_from([0, 1])},
    optional={
        **dict.fromkeys(["tan", "tfidf", "shared_variance", "word_pairs", "normalise_weights"], st.just(True)),
        **{name: st.just(value) for name, value in {"ddof": 1, "var_floor": 0, "gap_levels": [0]}.items()},
    },
)


@settings(seeded, max_examples=150)
@given(st.lists(COLUMNS, min_size=1, max_size=2), ARGUMENTS)
def test_any_table_gives_probabilities_or_an_input_error(columns, arguments):
    X, y, bayes = pd.DataFrame(dict(enumerate(columns))), list("AABBCA"), NaiveBayes(**arguments)
    uses = [
        lambda: bayes.fit(X[:6], y).predict_proba(X),
        lambda: LogisticRegression.like(bayes).fit(X[:6], y).predict_proba(X),
        lambda: cross_validate(bayes, X[:6], y, folds="loo").proba,
    ]
    views = [
        lambda: bayes.explain(X.iloc[7]),
        lambda: bayes.weights().basis(X),
        bayes.dirichlet,
        lambda: bayes.sample(3),
    ]
    for use in uses:
        with suppress(InputError):
            assert_allclose(use().sum(axis=1), 1)
    for view in views:
        with suppress(InputError):
            view()


def test_a_wide_row_is_explained_by_each_column_s_own_density():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 120))).add_prefix("x")
    model = NaiveBayes().fit(frame, list("ab") * 10)
    row = frame.iloc[0].drop("x7")
    by_class = frame.groupby(np.array(list("ab") * 10))
    expected = np.nan_to_num(norm.logpdf(row.reindex(frame.columns), by_class.mean(), by_class.std(ddof=0)))
    assert_allclose(model.explain(row.to_dict()).iloc[1:], expected.T)
