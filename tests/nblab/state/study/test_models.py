import numpy as np
import pytest

from nbcore import NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nblab.state.links.choices import from_link
from nblab.state.study import Study


def study_at(**link):
    choices, notes = from_link(link)
    assert not notes
    return Study(choices)


@pytest.mark.parametrize(
    ("link", "model"),
    [
        ({"classifier": "weighted", "alpha": "2"}, NaiveBayes(alpha=2, feature_weights="fit")),
        ({"classifier": "tuned", "until": "weights"}, TunedNaiveBayes(until="weights")),
        ({"classifier": "tan", "bins": "mdl"}, NaiveBayes(tan=True, bins="mdl")),
    ],
)
def test_a_link_gives_the_model_and_the_scores_of_its_python(link, model):
    study = study_at(data="iris", folds="2", **link)
    X, y = load_example("iris")
    held_out = study.held_out.predictions(study.models.kind)
    assert held_out.log_proba == pytest.approx(cross_validate(model, X, y, 2).log_proba)
    assert study.model.predict_proba(X) == pytest.approx(model.fit(X, y).predict_proba(X))


def test_costs_name_classes_by_their_text_and_replace_the_threshold():
    classes = study_at(data="tennis", threshold="0.2", costs='{"No":{"Yes":9}}').classes
    assert classes.threshold is None
    assert classes.costs.decide(np.log([[0.2, 0.8], [0.05, 0.95]])).tolist() == [0, 1]
