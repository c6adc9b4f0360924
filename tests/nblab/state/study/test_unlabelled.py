"""EM as a setting: each fit, held out or not, must be a fresh one that has the rows without a class."""

import numpy as np
import pytest

from nbcore import NaiveBayes, load_example
from nbcore.tables import Table
from nblab.state.links.choices import Choices
from nblab.state.study import Study
from nblab.state.study.model_kinds import NAIVE
from nblab.state.study.sources import DataSources, Source
from nblab.views.sidebar import settings

X, truth = load_example("votes")
X = X.iloc[:120, :6]
y = truth[:120].where(np.arange(120) % 5 == 0)
TABLES = DataSources({"upload": Source("votes", Table(X.assign(party=y), target="party"))})


def study_of(**choices):
    return Study(Choices({"data": "upload", "em": True, "alpha": 3, **choices}), TABLES)


def test_smoothing_steers_em_rather_than_follows_it():
    expected = NaiveBayes(em=True, alpha=3).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(study_of().model.predict_proba(X), expected)


@pytest.mark.parametrize("folds", [3, 0])
def test_each_fold_is_refitted_with_all_the_rows_without_a_class(folds):
    study = study_of(folds=folds)
    result = study.held_out.predictions(NAIVE)
    np.testing.assert_array_equal(result.fold, study.having(em=None).held_out.predictions(NAIVE).fold)
    held = study.data.picked[result.fold == 1]
    expected = NaiveBayes(em=True, alpha=3).fit(X.drop(held), y.drop(held)).predict_proba(X.loc[held])
    np.testing.assert_allclose(result.proba[result.fold == 1], expected)
    np.testing.assert_allclose(study.held_out.without_row(NAIVE, held[0] + 1).predict_proba(X.loc[held]), expected)


def test_the_setting_is_offered_only_where_rows_lack_a_class():
    def offered(study):
        return "em" in [getattr(block, "param", "") for block in settings(study)]

    assert offered(study_of(em=False))
    assert not offered(Study(Choices({"data": "iris"})))
