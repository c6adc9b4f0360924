"""TunedNaiveBayes beside Khiops on the same folds: python benchmarks/accuracy.py FOLDER.

FOLDER holds tables as Parquet or CSV files, each with the class in a column "class", and perhaps each row's fold in a
column "fold"; otherwise five stratified folds are drawn. Khiops is not a dependency: `pip install khiops` first.
Times are CPU seconds of fitting and predicting, with those of child processes, in which Khiops does its work.
`--large` times one fit of each on 100,000 × 20 numbers instead, and on a tenth of the rows.
"""

import argparse
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nbcore import NaiveBayes, TunedNaiveBayes
from nbcore.coded.classes import labels
from nbcore.evaluation.splits import assign

LEAST_PROBABILITY = 1e-15


def khiops() -> Any:
    """Selective naive Bayes alone, without trees, on one core."""
    from khiops.sklearn import KhiopsClassifier

    return KhiopsClassifier(n_trees=0)


MODELS: dict[str, Callable[[], Any]] = {"plain": NaiveBayes, "tuned": TunedNaiveBayes, "khiops": khiops}


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def held_out(make: Callable[[], Any], X: pd.DataFrame, y: pd.Series, fold: np.ndarray) -> dict[str, float]:
    """One model's accuracy, log loss and time over the folds of one table."""
    start = cpu_seconds()
    chance = np.empty(len(y))
    right = np.empty(len(y), bool)
    for held in np.unique(fold):
        test = fold == held
        model = make().fit(X[~test], y[~test])
        proba = model.predict_proba(X[test])
        truth = pd.Index(model.classes_).get_indexer(y[test])
        chance[test] = np.where(truth < 0, 0, proba[np.arange(len(truth)), truth])
        right[test] = proba.argmax(axis=1) == truth
    log_loss = -np.log(chance.clip(LEAST_PROBABILITY)).mean()
    return {"accuracy": right.mean(), "log loss": log_loss, "seconds": cpu_seconds() - start}


def compare(folder: Path) -> None:
    results = {}
    for path in sorted(folder.iterdir()):
        if path.suffix not in (".parquet", ".csv"):
            continue
        X = pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
        if "class" not in X:
            print(f"{path.name} has no column named class, and is skipped.")
            continue
        y = X.pop("class").astype(str)
        fold = assign(X.pop("fold") if "fold" in X else 5, labels(y, len(y)), seed=0).fold
        for name, make in MODELS.items():
            results[path.stem, name] = held_out(make, X, y, fold)
    if not results:
        raise SystemExit(f"{folder} holds no table.")
    table = pd.DataFrame(results).T.unstack()
    print(table.round(3).to_string())
    ratios = table["log loss"].div(table["log loss"]["khiops"], axis=0)
    summary = {
        "log loss ÷ Khiops's (geometric mean)": np.exp(np.log(ratios).mean()),
        "mean accuracy": table["accuracy"].mean(),
        "CPU seconds": table["seconds"].sum(),
    }
    print(pd.DataFrame(summary).round(3).to_string())


def large() -> None:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100_000, 20)) + rng.normal(size=(100_000, 1))
    scores = x[:, :9].reshape(-1, 3, 3).sum(axis=2) + x[:, 9:12] * x[:, 12:15] + rng.gumbel(size=(len(x), 3))
    X, y = pd.DataFrame(x).add_prefix("x"), pd.Series(scores.argmax(axis=1)).astype(str)
    for rows in (10_000, 100_000):
        for name, make in MODELS.items():
            start = cpu_seconds()
            make().fit(X[:rows], y[:rows])
            print(f"{rows:,} rows, {name}: {cpu_seconds() - start:.1f} CPU s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("folder", nargs="?", type=Path)
    choice.add_argument("--large", action="store_true")
    arguments = parser.parse_args()
    os.environ.setdefault("KHIOPS_PROC_NUMBER", "1")
    warnings.filterwarnings("ignore", module="khiops")
    if arguments.large:
        large()
    else:
        compare(arguments.folder)
