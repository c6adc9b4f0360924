import pandas as pd
import pytest

from nbcore import NaiveBayes, cross_validate, load_example
from nbcore.coded.classes import labels
from nbcore.coded.rows import Rows
from nbcore.evaluation.comparison import Fitted, alpha_scores, best_alpha


def test_each_alpha_scores_as_a_model_refitted_with_it():
    X, y = load_example("tennis")
    scores = alpha_scores(Fitted.of(NaiveBayes(), Rows.of(X), labels(y, len(y)), 5, 0), [0.5, 3])
    refitted = [cross_validate(NaiveBayes(alpha=alpha), X, y, 5).log_loss for alpha in (0.5, 3)]
    assert scores["log_loss"].tolist() == pytest.approx(refitted)


@pytest.mark.parametrize(
    ("losses", "outcome"),
    [
        ([1, 1, 1], "unused"),
        ([1.002, 1, 1.004], "flat"),
        ([3, 2, 1], "edge"),
        ([1, 2, 3], "edge"),
        ([2, 1, 3], "inside"),
    ],
)
def test_only_a_real_minimum_is_best(losses, outcome):
    assert best_alpha(pd.DataFrame({"alpha": [0.1, 1, 10], "log_loss": losses})).outcome == outcome
