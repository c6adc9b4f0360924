"""Tables of awkward shapes, all inside the limits. Each is made from a seed, as the bytes of a file.

`share` shrinks the side that makes the table large: its rows, or its columns if it is wide.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from core import documents, numbers, strings

from nbcore.utils.arrays import Ints


class Shape(NamedTuple):
    title: str
    make: Callable[[float], bytes]
    views: tuple[str, ...] = ()  # all, unless it is here for only these
    max_megabytes: int = 1500


def csv(X: pd.DataFrame, y: Ints | pd.Series) -> bytes:
    return X.assign(label=words("class ", np.asarray(y))).to_csv(index=False).encode()


def words(prefix: str, codes: Ints) -> list[str]:
    return [f"{prefix}{code}" for code in codes.tolist()]


def long(share: float) -> bytes:
    X, y = numbers(int(1_000_000 * share))
    return csv(pd.concat([X.iloc[:, :10].round(3), strings(len(X))[0].iloc[:, 10:]], axis=1), y)


def pixels(share: float) -> bytes:
    rng = np.random.default_rng(0)
    y = rng.integers(10, size=int(60_000 * share))
    ink = rng.random((len(y), 784), np.float32) < 0.15 + 0.1 * rng.random((10, 784))[y]
    return csv(pd.DataFrame(ink * rng.integers(256, size=ink.shape, dtype=np.uint8)).add_prefix("pixel"), y)


def genes(share: float) -> bytes:
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=200)
    x = rng.normal(size=(len(y), int(9_999 * share)))
    x[:, :50] += 0.7 * y[:, None]
    return csv(pd.DataFrame(x.round(3)).add_prefix("gene"), y)


def markers(share: float) -> bytes:
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=500)
    x = rng.integers(3, size=(len(y), int(9_000 * share)))
    x[:, :50] = np.where(rng.random((len(y), 50)) < 0.3, y[:, None], x[:, :50])
    return csv(pd.DataFrame(np.array(["AA", "AB", "BB"])[x]).add_prefix("marker"), y)


def postcodes(share: float) -> bytes:
    """An area mostly decides the class. It has five rows at either size."""
    rng = np.random.default_rng(0)
    n = int(100_000 * share)
    area = rng.integers(n // 5, size=n)
    y = np.where(rng.random(n) < 0.7, area % 300, rng.integers(300, size=n))
    return csv(pd.DataFrame({"area": words("area ", area), "age": rng.integers(18, 90, n)}), y)


def blanks(share: float) -> bytes:
    """Three in ten rows do not give their area."""
    rng = np.random.default_rng(0)
    n = int(100_000 * share)
    area = rng.integers(n // 5, size=n)
    y = np.where(rng.random(n) < 0.7, area % 2, rng.integers(2, size=n))
    given = pd.Series(words("area ", area)).mask(rng.random(n) < 0.3)
    return csv(pd.DataFrame({"area": given, "age": rng.integers(18, 90, n)}), y)


def routes(share: float, rows: int = 100_000, classes: int = 10) -> bytes:
    rng = np.random.default_rng(0)
    n = int(rows * share)
    start = rng.integers(3000, size=n)
    end = np.where(rng.random(n) < 0.8, start, rng.integers(3000, size=n))
    y = (start + rng.integers(3, size=n)) % classes
    return csv(pd.DataFrame({"from": words("stop ", start), "to": words("stop ", end)}), y)


def messages(share: float) -> bytes:
    return csv(*documents(int(50_000 * share)))


def news(share: float) -> bytes:
    """290 words each from a Zipf vocabulary of 100,000, of which twelve hint at the class."""
    rng = np.random.default_rng(0)
    size = 100_000
    vocabulary = np.array(["".join(letters) for letters in rng.choice(list("abcdefghiklmnoprstuw"), (size, 6))])
    y = rng.integers(20, size=int(10_000 * share))
    zipf = 1 / np.arange(1, size + 1)
    ranks = rng.choice(size, (len(y), 290), p=zipf / zipf.sum())
    ranks[:, :12] = (ranks[:, :12] + 500 * (y[:, None] + 1)) % size
    return csv(pd.DataFrame({"text": [" ".join(row) for row in vocabulary[ranks]]}), y)


def libsvm(rows: int, features: int, filled: int, classes: int) -> bytes:
    rng = np.random.default_rng(0)
    lines = []
    for k in rng.integers(classes, size=rows):
        hints = k * 50 + rng.integers(100, size=5)
        indices = np.union1d(rng.integers(features, size=filled), hints) + 1
        counts = rng.integers(1, 5, len(indices))
        lines.append(" ".join([str(k), *(f"{index}:{count}" for index, count in zip(indices, counts, strict=True))]))
    return "\n".join(lines).encode()


SHAPES = {
    "long": Shape("1,000,000 × 20, numbers and levels", long),
    "pixels": Shape("60,000 × 785 pixels", pixels),
    "genes": Shape("200 × 10,000 numbers", genes),
    "postcodes": Shape("100,000 rows, 20,000 levels, 300 classes", postcodes),
    "blanks": Shape("100,000 rows, 20,000 levels, some missing, 2 classes", blanks),
    "routes": Shape("100,000 rows, two columns of 3,000 levels", routes),
    "messages": Shape("50,000 documents of 100 words", messages),
    "news": Shape("10,000 documents of 2 kB, 20 classes", news),
    "sparse": Shape("LIBSVM, 16,000 × 62,000, 20 classes", lambda share: libsvm(int(16_000 * share), 62_000, 75, 20)),
    "square": Shape("LIBSVM, 7,000 × 9,000", lambda share: libsvm(int(7_000 * share), 9_000, 200, 2)),
    "tall": Shape("LIBSVM, 150,000 × 300", lambda share: libsvm(int(150_000 * share), 300, 10, 2)),
    "markers": Shape("500 rows × 9,000 columns of levels", markers, ("overview",)),
    "vast": Shape(
        "LIBSVM, 16,000 × 250,000, 20 classes",
        lambda share: libsvm(int(16_000 * share), 250_000, 75, 20),
        ("overview",),
    ),
    "tuned": Shape("the pixels, with the tuned model", pixels, ("overview?classifier=tuned",)),
    "tree": Shape(
        "TAN on two columns of 3,000 levels, 2 classes",
        partial(routes, rows=30_000, classes=2),
        ("overview?classifier=tan", "graph?view=tree"),
        max_megabytes=1000,
    ),
}
