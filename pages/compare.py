from nbui import controls
from nbui.shell import page
from nbui.views import calibration, copies, learning, mistakes, scores, thresholds, tuning

with page("compare", "Is it any good, and when does logistic regression win?") as lab:
    controls.views(
        lab,
        scores=("Scores", scores.contest),
        errors=("Errors", mistakes.confusions),
        threshold=("Threshold", thresholds.trade_off),
        calibration=("Calibration", calibration.confidence),
        learning=("Learning curves", learning.learning_curves),
        alpha=("Best α", tuning.best_alpha),
        copies=("Copy a column", copies.experiment),
        **{"text": ("Text models", scores.text_models)} if lab.star.counted.settings_.text else {},
    )
