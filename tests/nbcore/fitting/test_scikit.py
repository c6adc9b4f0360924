"""The conventions of scikit-learn, and the frames of other libraries."""

import numpy as np
import polars
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.model_selection import cross_validate as their_cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from nbcore import InputError, LogisticRegression, NaiveBayes, TunedNaiveBayes, cross_validate
from tests.nbcore.samples import draw

UNMET = {
    "check_estimators_unfitted": "NotFittedError is scikit-learn's own class, and it is no run-time dependency",
    "check_supervised_y_2d": "so is DataConversionWarning; a y of one column is simply accepted",
    "check_estimators_empty_data_messages": "a table without features gives the prior, which is a valid model",
    "check_classifiers_regression_target": "any values may be classes, also fractions such as grades",
}
FOLDS_FOLLOW_ORDER = {
    f"check_sample_weight_equivalence_on_{form}_data": "it shuffles the rows, and inner folds follow their order"
    for form in ("dense", "sparse")
}
TUNING_NEEDS_ALL_ROWS = dict.fromkeys(
    ("check_estimators_partial_fit_n_features", "check_fit_score_takes_y", "check_n_features_in_after_fitting"),
    "it calls partial_fit, which tuning refuses",
)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [NaiveBayes(), LogisticRegression(), TunedNaiveBayes()], ids=repr)
def test_scikit_learns_checks_pass_but_for_those_listed(model):
    failed = {check["check_name"] for check in check_estimator(model, on_fail=None) if check["status"] == "failed"}
    excused = FOLDS_FOLLOW_ORDER | TUNING_NEEDS_ALL_ROWS if isinstance(model, TunedNaiveBayes) else {}
    assert failed - excused.keys() == UNMET.keys()


def test_metadata_routing_reaches_fit_and_score():
    X, y = draw("numbers")
    weights = {"sample_weight": np.random.default_rng(0).uniform(0.1, 3, 60)}
    with sklearn.config_context(enable_metadata_routing=True):
        assert make_pipeline(NaiveBayes()).fit(X, y).score(X, y) == GaussianNB().fit(X, y).score(X, y)
        asking = [
            m.set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
            for m in (NaiveBayes(), GaussianNB())
        ]
        assert_allclose(*(their_cross_validate(model, X, y, params=weights)["test_score"] for model in asking))


def test_polars_frames_keep_their_names():
    X, y = draw("levels", gaps=0.1)
    frame = polars.from_pandas(X)
    model = NaiveBayes().fit(frame, polars.Series(y.tolist()))
    assert model.feature_names_in_.tolist() == ["a", "b", "c"]
    assert_allclose(model.predict_proba(frame.select("c", "b", "a").lazy()), NaiveBayes().fit(X, y).predict_proba(X))


def test_score_refuses_classes_spelt_otherwise_and_counts_new_ones_wrong():
    X, y = [["u"], ["v"]], ["low", "high"]
    model = NaiveBayes().fit(X, y)
    assert model.score(X, ["low", "middle"]) == 0.5
    for other in (["low", "High."], [0, 1]):
        with pytest.raises(InputError, match="spell them as in training"):
            model.score(X, other)


def test_signed_sparse_numbers_give_the_dense_regression():
    X, y = draw("numbers")
    matrix = sparse.csr_array(X.to_numpy())
    assert_allclose(
        LogisticRegression().fit(matrix, y).predict_proba(matrix),
        LogisticRegression().fit(X, y).predict_proba(X),
        atol=1e-5,
    )


def test_a_notebook_shows_class_names_as_text():
    X, y = draw("levels")
    page = cross_validate(NaiveBayes(), X, "<b>" + y)._repr_html_()
    assert "&lt;b&gt;p" in page
    assert "<b>" not in page
