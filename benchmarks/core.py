"""The core against scikit-learn, from the same DataFrame to the same probabilities: python benchmarks/core.py

Prints a Markdown table, and exits with 1 if the answers differ or a target is missed. A time is the best of several
alternating runs. Peak memory comes from a run of its own: the peak of Python and NumPy plus the peak of Arrow.
"""

import argparse
import platform
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import sklearn
from sklearn import linear_model
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler

from nbcore import LogisticRegression, NaiveBayes, cross_validate
from nbcore.utils.arrays import Floats

Data = tuple[pd.DataFrame, pd.Series]
Run = Callable[[pd.DataFrame, pd.Series], Floats]
COLUMNS = [f"x{i}" for i in range(20)]
MAX_GROWTH = 12  # in time, for ten times the rows
POOLS: list[pa.MemoryPool] = []  # a pool must outlive every buffer that came from it


def numbers(n: int) -> Data:
    """Three overlapping classes; the columns are correlated and have different units."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=n)
    x = rng.normal(size=(n, 20)) + 0.5 * rng.normal(size=(n, 1)) + rng.normal(0, 0.3, (3, 20))[y]
    return pd.DataFrame(x * np.geomspace(0.1, 100, 20), columns=COLUMNS), pd.Series(y)


def codes(n: int) -> Data:
    """From 3 to 8 levels a column."""
    X, y = numbers(n)
    return pd.DataFrame({name: pd.qcut(X[name], 3 + i % 6, labels=False) for i, name in enumerate(X)}), y


def strings(n: int) -> Data:
    X, y = codes(n)
    levels = pd.array(["red", "orange", "yellow", "green", "light blue", "indigo", "violet", "black"], dtype="str")
    return X.apply(lambda column: levels.take(column.to_numpy())), y


def documents(n: int) -> Data:
    """About 100 words each, from a Zipf vocabulary of 50,000, with capitals and punctuation."""
    rng, size = np.random.default_rng(0), 50_000
    letters = list("abcdefghijklmnopqrstuvwxyz")
    words = np.array(["".join(rng.choice(letters, 2 + int(np.log(rank + 1) * 0.6))) for rank in range(size)], object)
    y, lengths = rng.integers(3, size=n), rng.lognormal(4.4, 0.6, n).astype(int) + 1
    topic = np.repeat(y, lengths)
    zipf = 1 / np.arange(2, size + 2)
    ranks = rng.choice(size, len(topic), p=zipf / zipf.sum())
    tokens = words[(ranks + topic * (rng.random(len(topic)) < 0.1) * 50) % size]
    marks = rng.choice(["", ",", ".", "?", "!", ":", ")"], len(topic), p=[0.86, 0.06, 0.06, *[0.005] * 4])
    starts = np.flatnonzero(np.isin(marks[:-1], [".", "?", "!"])) + 1
    tokens[starts] = [word.title() for word in tokens[starts]]
    texts = [" ".join(part) for part in np.split(tokens + marks.astype(object), lengths.cumsum()[:-1])]
    return pd.DataFrame({"text": texts}), pd.Series(y)


def fitted(model: Any, X: Any, y: pd.Series) -> Floats:
    return sklearn.clone(model).fit(X, y).predict_proba(X)


def pipeline(*steps: Any) -> Run:
    return partial(fitted, make_pipeline(*steps))


def their_words(X: pd.DataFrame, y: pd.Series) -> Floats:
    return pipeline(CountVectorizer(), MultinomialNB())(X["text"], y)


def our_loo(X: pd.DataFrame, y: pd.Series, family: str) -> Floats:
    return cross_validate(NaiveBayes(families=family), X, y, folds="loo").proba


@dataclass(frozen=True)
class Line:
    work: str
    against: str
    target: float
    rows: int
    data: Callable[[int], Data]
    ours: Run
    theirs: Run
    tolerance: float = 1e-8  # on every probability


OURS = partial(fitted, NaiveBayes())
LOO = partial(cross_val_predict, cv=LeaveOneOut(), method="predict_proba")
LINES = [
    Line("20 numbers", "GaussianNB", 5, 1_000_000, numbers, OURS, partial(fitted, GaussianNB(var_smoothing=0))),
    Line(
        "20 strings", "OrdinalEncoder + CategoricalNB", 10, 1_000_000, strings,
        OURS, pipeline(OrdinalEncoder(), CategoricalNB()),
    ),
    Line("documents", "CountVectorizer + MultinomialNB", 3, 50_000, documents, OURS, their_words),
    Line(
        "leave-one-out, Gaussian", "cross_val_predict", 200, 2000, numbers,
        partial(our_loo, family="gaussian"), partial(LOO, GaussianNB(var_smoothing=0)),
    ),
    Line(
        "leave-one-out, discrete", "cross_val_predict", 200, 2000, codes,
        partial(our_loo, family="categorical"), partial(LOO, CategoricalNB()),
    ),
    # Each stops at its own default tolerance; ours is the tighter, and `compare` requires a loss that is no higher.
    Line(
        "logistic regression", "StandardScaler + LogisticRegression", 1, 100_000, numbers,
        partial(fitted, LogisticRegression()), pipeline(StandardScaler(), linear_model.LogisticRegression()), 5e-3,
    ),
]  # fmt: skip


def seconds(run: Run, data: Data) -> float:
    start = time.perf_counter()
    run(*data)
    return time.perf_counter() - start


def traced(run: Run, data: Data) -> tuple[Floats, float]:
    """The answer, and the most megabytes held at once beyond the data."""
    usual = pa.default_memory_pool()
    POOLS.append(pool := pa.proxy_memory_pool(usual))
    pa.set_memory_pool(pool)
    tracemalloc.start()
    answer, peak = run(*data), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    pa.set_memory_pool(usual)
    return answer, (peak + pool.max_memory()) / 1e6


def compare(line: Line, rows: int, repeats: int) -> dict[str, Any]:
    data, runs = line.data(rows), (line.ours, line.theirs)
    (ours, our_peak), (theirs, their_peak) = (traced(run, data) for run in runs)
    our_loss, their_loss = (-np.log(p[np.arange(rows), data[1]]).mean() for p in (ours, theirs))
    our_time, their_time = np.min([[seconds(run, data) for run in runs] for _ in range(repeats)], axis=0)
    agree = np.abs(ours - theirs).max() <= line.tolerance and our_loss <= their_loss + 1e-6
    return {"rows": rows, "times": (our_time, their_time), "peaks": (our_peak, their_peak), "agree": agree}


def report(line: Line, repeats: int) -> bool:
    """Print the line at a tenth of its size and in full; the targets apply in full."""
    tenth, full = (compare(line, rows, repeats) for rows in (line.rows // 10, line.rows))
    growth = full["times"][0] / tenth["times"][0]
    checks = {
        "answers differ": tenth["agree"] and full["agree"],
        "too slow": full["times"][1] / full["times"][0] >= line.target,
        "more memory": full["peaks"][0] <= full["peaks"][1],
        "grows too fast": growth <= MAX_GROWTH,
    }
    verdict = ", ".join(fault for fault, holds in checks.items() if not holds) or "met"
    for result, rest in ((tenth, " | | "), (full, f"{line.target} × | {growth:.1f} × | {verdict}")):
        (ours, theirs), (our_peak, their_peak) = result["times"], result["peaks"]
        print(
            f"| {line.work} | {line.against} | {result['rows']:,} | {ours:.3f} / {theirs:.3f} "
            f"| {our_peak:.1f} / {their_peak:.1f} | {theirs / ours:.1f} × | {rest} |",
            flush=True,
        )
    return all(checks.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run only the lines whose name holds this text")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, NumPy {np.__version__}, scikit-learn {sklearn.__version__}\n")
    print("| Work | Against | Rows | Seconds, ours / theirs | Peak MB, ours / theirs | Ratio | Target | Growth | |")
    print("|---|---|--:|--:|--:|--:|--:|--:|---|")
    met = [report(line, options.repeats) for line in LINES if options.only in line.work]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
