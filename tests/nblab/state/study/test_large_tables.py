"""Wide, sparse and many-class tables get the same answers as small ones, for bounded work that can be cancelled."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from views import show, words

from nbcore import InputError, LogisticRegression, NaiveBayes, TunedNaiveBayes, cross_validate
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.evaluation import bounded_logistic
from nbcore.evaluation.bounded_logistic import BoundedLogistic
from nbcore.inspection.features import number_bits
from nbcore.utils import limits
from nbcore.utils.progress import reporting_to
from nblab.showing import open_address
from nblab.state.study import dataset


def wide(rows=40, columns=150):
    rng = np.random.default_rng(0)
    y = pd.Series(np.arange(rows) % 2)
    X = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return X.assign(x0=X["x0"] + 4 * y), y


def areas(rows, levels):
    area = np.random.default_rng(0).integers(levels, size=rows)
    return pd.DataFrame({"area": [f"area {i}" for i in area], "class": [f"class {i % 3}" for i in area]})


def test_a_wide_table_s_folds_and_single_rows_equal_scikit_learn_s():
    X, y = wide()
    fold = np.arange(len(y)) // 20
    peer = GaussianNB(var_smoothing=0).fit(X[fold == 1], y[fold == 1])
    ours = cross_validate(NaiveBayes(var_floor=0), X, y, fold).log_proba[fold == 0]
    np.testing.assert_allclose(ours, peer.predict_log_proba(X[fold == 0]), atol=1e-6)
    lines = NaiveBayes(var_floor=0).fit(X[fold == 1], y[fold == 1]).explain(X.iloc[0].to_dict())
    np.testing.assert_allclose(lines.sum(), peer.predict_joint_log_proba(X[:1])[0])


def test_a_wide_table_may_have_gaps_constants_words_and_weights():
    X, y = wide()
    X = X.mask(np.random.default_rng(1).random(X.shape) < 0.1).assign(x1=7.0, x2=np.nan, colour=list("rgbb") * 10)
    weights = np.arange(len(y)) % 3 + 1
    whole = NaiveBayes().fit(X, y, weights).explain(X.iloc[0].to_dict())
    narrow = X[["x0", "x1", "x2", "x3", "x4", "colour"]]
    few = NaiveBayes().fit(narrow, y, weights).explain(narrow.iloc[0].to_dict())
    np.testing.assert_allclose(whole.loc[few.index], few)


@pytest.mark.parametrize("bad", [np.inf, 1e308])
def test_a_wide_table_names_the_column_of_a_number_that_is_too_large(bad):
    X, y = wide()
    model = NaiveBayes().fit(X, y)
    X.loc[0, "x77"] = bad
    for work in (lambda: NaiveBayes().fit(X, y), lambda: model.predict(X), lambda: model.explain(X.iloc[0].to_dict())):
        with pytest.raises(InputError, match="x77"):
            work()


def test_numbers_are_ranked_by_the_information_in_their_deciles():
    X, y = wide(rows=201, columns=3)
    X["x2"] = X["x2"].round()
    expected = [mutual_info_score(y, pd.qcut(X[name], 10, labels=False)) for name in ("x0", "x1")]
    expected.append(mutual_info_score(y, X["x2"].astype(int)))
    np.testing.assert_allclose(number_bits(Rows.of(X), list(X), LabelEncoded.of(y)) * np.log(2), expected)


def test_each_line_of_a_wide_table_is_its_normal_density():
    X, y = wide()
    X.loc[3, "x5"] = np.nan
    factor = NaiveBayes().fit(X, y).factor_of("x0")
    expected = norm.logpdf(X.to_numpy().T[:, None], factor.mean.T[..., None], factor.sd.T[..., None])
    np.testing.assert_allclose(list(factor.group_scores(Rows.of(X))), np.nan_to_num(expected))


def test_tuning_thousands_of_numbers_keeps_the_one_that_tells():
    weights = pd.Series(TunedNaiveBayes().fit(*wide(rows=60, columns=1200)).feature_weights_)
    assert weights.idxmax() == "x0"
    assert (weights > 0).sum() <= 3


def test_a_sparse_file_is_shown_with_the_multinomial_s_answer(tmp_path):
    path = tmp_path / "wide.svm"
    path.write_text("a 1:2 10001:1\nb 2:3\na 1:1 2:1\nb 2:1 10001:2\n")
    counts = np.zeros((4, 10_001))
    counts[:, [0, 1, -1]] = [[2, 0, 1], [0, 3, 0], [1, 1, 0], [0, 1, 2]]
    study = open_address("overview", {}, path)[1]
    expected = MultinomialNB().fit(counts, list("abab")).predict_log_proba(counts[:1])[0]
    np.testing.assert_allclose(study.query.solution.log_proba, expected)
    assert study.features.names[0] == "feature 1"


def test_bounded_logistic_regression_keeps_the_commonest_terms(monkeypatch):
    texts = pd.DataFrame({"text": ["red sun", "red sky", "blue sea", "blue red", "blue bay"]})
    y = list("aabbb")
    whole = BoundedLogistic(text=["text"]).fit(texts, y)
    assert whole.is_whole
    np.testing.assert_allclose(whole.w_, LogisticRegression(text=["text"]).fit(texts, y).w_)
    monkeypatch.setattr(bounded_logistic, "MAX_LOGISTIC_WEIGHTS", 2)
    cut = BoundedLogistic(text=["text"]).fit(texts, y)
    assert (cut.is_whole, cut.left_out_) == (False, 4)
    expected = LogisticRegression(text=["text"], max_words=2).fit(texts, y).predict_proba(texts)
    np.testing.assert_allclose(cut.predict_proba(texts), expected, atol=1e-6)


def test_a_small_sample_does_not_hide_what_all_the_rows_teach(monkeypatch):
    """The area decides the class, but most areas are missing from the sample."""
    monkeypatch.setattr(dataset, "MAX_SAMPLE_CELLS", 300)
    table = areas(8000, 400)
    families = {"area": "categorical"}
    assert "100.0% right on unseen rows" in words(show("overview", table, families=families))
    scores = words(show("compare", table, families=families))
    assert re.search(r"a random sample of 30\d\.", scores)
    assert re.search(r"After learning from 7,\d+ rows, it is right on 100.0% of 30\d others", scores)


def test_a_model_of_too_many_counts_is_refused_and_can_be_mended(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHOWN_COUNTS", 50)
    table = areas(400, 20).assign(age=np.arange(400) % 37)
    for page in ("overview", "data"):
        assert "needs 60 counts for 3 classes" in words(show(page, table, target="class"))
    assert "counts for" not in words(show("overview", table, target="class", families={"area": "ignore"}))


def test_a_listener_cancels_a_fit_and_leaves_the_model_unfitted():
    def cancel(done):
        raise KeyboardInterrupt

    model = NaiveBayes()
    with pytest.raises(KeyboardInterrupt), reporting_to(cancel):
        model.fit(*wide(columns=3))
    assert not hasattr(model, "prior_")
