"""A fitted model of every kind, and awkward rows to score, for the tests of model files and of SQL."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore import LogisticRegression, NaiveBayes

COUNTS = ["n1", "n2", "n3"]
LEVELS = ["colour", "flag", "code", "truth"]
NUMBERS = ["size", "time"]
DISCRETE = [*LEVELS, "size"]
GAPS = ["colour", "size", "flag"]

# name: (model, columns)
TABULAR = {
    "plain": (NaiveBayes(), [*LEVELS, *NUMBERS, "same"]),
    "zeros": (NaiveBayes(alpha=0, families={"code": "categorical"}), LEVELS),
    "zero probability": (NaiveBayes(alpha=0, zero_probability=0.001, class_alpha=1), LEVELS),
    "priors": (NaiveBayes(class_prior={"a": 0.7, "b": 0.3, "c": 0}, level_alpha={"colour": {"red": 5}}), LEVELS),
    "variances": (NaiveBayes(ddof=1, shared_variance=True, var_smoothing=1e-3), NUMBERS),
    "gap_levels": (
        NaiveBayes(families={"size": "binned", "code": "categorical"}, gap_levels=GAPS, bins=3),
        DISCRETE,
    ),
    "mdl": (NaiveBayes(families="binned", bins={"size": "mdl"}), NUMBERS),
    "poisson": (NaiveBayes(families="poisson", alpha=0), COUNTS),
    "multinomial": (NaiveBayes(families="multinomial", alpha=0), COUNTS),
    "tf-idf": (NaiveBayes(families="multinomial", tfidf=True), COUNTS),
    "complement": (NaiveBayes(families="complement", normalise_weights=True), COUNTS),
    "tan": (NaiveBayes(tan=True, tan_root="flag"), DISCRETE),
    "tan zeros": (NaiveBayes(tan=True, alpha=0, gap_levels=["colour"]), DISCRETE),
    "forest": (NaiveBayes(tan=True, tan_penalty="bic", alpha=0, zero_probability=0.01), DISCRETE),
    "aode": (NaiveBayes(aode=True), DISCRETE),
    "aode zeros": (NaiveBayes(aode=True, alpha=0, feature_weights=dict.fromkeys(DISCRETE, 0.5)), DISCRETE),
    "given weights": (NaiveBayes(alpha=0, feature_weights={"colour": 0, "flag": 2, "size": 0.5}), DISCRETE),
    "fitted weights": (NaiveBayes(feature_weights="fit", families={"n1": "poisson"}), [*DISCRETE, "time", "n1"]),
    "pairs": (NaiveBayes(pairs={("colour", "size"): 0.7, ("flag", "truth"): 1}, pair_bins=3), DISCRETE),
    "em": (NaiveBayes(em=True), DISCRETE),
    "logistic": (LogisticRegression(C=3, gap_levels=["flag"], families={"n1": "binned"}), [*DISCRETE, "time", "n1"]),
    "logistic counts": (LogisticRegression(families="multinomial", tfidf=True), COUNTS),
    "nothing": (NaiveBayes(), ["same"]),
}
SPARSE = {
    "sparse presence": (NaiveBayes(families="bernoulli", alpha=0), COUNTS),
    "sparse logistic": (LogisticRegression(), COUNTS),
}
BEYOND_SQL = {
    "kernel": (NaiveBayes(families="kernel"), NUMBERS),
    "words": (NaiveBayes(text=["note"], word_pairs=True, stop_words="english", max_words=9), ["note", "size"]),
    "presence": (NaiveBayes(text=["note"], families="bernoulli", alpha=0, lowercase=False), ["note"]),
    "chinese": (NaiveBayes(text=["note"], segment=True, tfidf=True, stop_words=["满意"]), ["note"]),
    "logistic words": (LogisticRegression(text=["note"], min_count=2), ["note", "colour"]),
    "weighted tan": (NaiveBayes(tan=True, feature_weights={"flag": 0.5}), DISCRETE),
}
IN_SQL = TABULAR | SPARSE
KINDS = IN_SQL | BEYOND_SQL


def table(n: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Three classes. Some levels and counts occur in one class only, and a tenth of most columns is missing values."""
    rng = np.random.default_rng(seed)
    k = np.arange(n) % 3
    X = pd.DataFrame(
        {
            "colour": np.array(["red", "Red", "蓝", "it's"])[k + rng.integers(2, size=n)],
            "flag": np.where(k == 0, 1, rng.integers(2, size=n)),
            "code": 10 * np.where(k == 2, 3, rng.integers(3, size=n)),
            "size": rng.normal(k, 1 + k / 2).round(1),
            "time": 1.7e9 + rng.normal(k, 1),
            "n1": rng.poisson(1 + k),
            "n2": rng.poisson(k),
            "n3": rng.poisson(2 - k),
            "note": [" ".join(rng.choice(["The", "cat", "dog", "非常满意", "😀", "sat"][i : i + 4], 5)) for i in k],
        }
    )
    X = X.mask(rng.random(X.shape) < 0.1).assign(truth=rng.random(n) < (k + 1) / 4, same=7)
    return X, pd.Series(np.array(["a", "b", "c"])[k], name="kind")


@cache
def fitted(kind: str) -> NaiveBayes | LogisticRegression:
    """The model of a kind, fitted on rows with uneven weights, a few of which have no class."""
    model, columns = KINDS[kind]
    X, y = table(90, 0)
    weights = np.random.default_rng(1).uniform(0.5, 2, len(y))
    features = sparse.csr_array(X[columns].fillna(0).to_numpy()) if kind in SPARSE else X[columns]
    return model.fit(features, y.where(y.index % 10 > 0), sample_weight=weights)


def new_rows(kind: str) -> pd.DataFrame:
    """Rows whose columns are shuffled apart, so that some rule out every class; with unseen levels and a blank row."""
    X, _ = table(60, 2)
    X = X.apply(lambda column: column.sample(frac=1, random_state=len(column.name)).reset_index(drop=True))
    X.loc[0, ["colour", "code", "size"]] = ["green", 55, 1e6]
    X.loc[1, X.columns.difference(["truth"])] = np.nan
    X = X[KINDS[kind][1]]
    return X.set_axis(range(X.shape[1]), axis=1) if kind in SPARSE else X
