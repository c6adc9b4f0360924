"""Time a command on a large CSV file against pandas, which only reads it and, against `score`, writes it again.

    python benchmarks/scoring.py [--mb 2700] [--fit] [kind ...]

Each runs in a process of its own, whose CPU time and peak memory the system reports. pandas works in chunks too, so
that it needs no more memory than there is. The files go in the temporary folder, which needs four times their size.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from reading import KINDS, ROOT, as_csv

from nbcore import NaiveBayes, read_table

BLOCK_MB = 20  # the file repeats a block of this size
TARGETS = {"mixed": ["--target", "level0"]}  # three classes, as in the model that scores
NBLAB = "from nblab.web.launcher import main; main()"
PANDAS = """
import sys, pandas as pd
with open(sys.argv[2], "w", newline="") as out:
    for i, chunk in enumerate(pd.read_csv(sys.argv[1], chunksize=200_000)):
        chunk.to_csv(out, index=False, header=not i)
"""
PANDAS_READS = """
import sys, pandas as pd
for chunk in pd.read_csv(sys.argv[1], chunksize=200_000):
    pass
"""


def measured(program: str, *arguments: Path | str) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak MB. Linux only."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", program, *arguments], cwd=ROOT, stdout=subprocess.DEVNULL) as child:
        _pid, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def lines_in(path: Path) -> int:
    with path.open("rb") as file:
        return sum(piece.count(b"\n") for piece in iter(lambda: file.read(2**24), b""))


def report(kind: str, mb: float, folder: Path, fit: bool) -> None:
    block = as_csv(kind, int(BLOCK_MB * 1e9 / len(as_csv(kind, 1000))))
    table = read_table(block)
    features = table.frame.drop(columns="label", errors="ignore")
    NaiveBayes().fit(features, np.arange(len(features)) % 3).save(folder / "model.json", like=table)
    names, _newline, rows = block.partition(b"\n")
    source, output = folder / "rows.csv", folder / "out.csv"
    with source.open("wb") as file:
        file.write(names + b"\n")
        for _ in range(max(round(mb * 1e6 / len(rows)), 1)):
            file.write(rows)
    lines = lines_in(source)
    if fit:
        ours = measured(NBLAB, "fit", source, *TARGETS.get(kind, ()), "-o", folder / "fitted.json")
        assert sum(json.loads((folder / "fitted.json").read_bytes())["model"]["class_counts"]) == lines - 1
    else:
        ours = measured(NBLAB, "score", folder / "model.json", source, "-o", output)
        assert lines_in(output) == lines
    theirs = measured(PANDAS_READS if fit else PANDAS, source, output)
    print(
        f"{kind:8} {lines - 1:>11,} rows {source.stat().st_size / 1e6:5.0f} MB  "
        f"clock {ours[0]:.0f} s, pandas {theirs[0]:.0f} s, ratio {ours[0] / theirs[0]:.2f}  "
        f"CPU {ours[1]:.0f} s, pandas {theirs[1]:.0f} s, ratio {ours[1] / theirs[1]:.2f}  peak {ours[2]:.0f} MB",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["mixed"], help=", ".join(KINDS))
    parser.add_argument("--mb", type=float, default=2700, help="default: ten times the largest upload")
    parser.add_argument("--fit", action="store_true", help="time nblab fit, in place of nblab score")
    options = parser.parse_args()
    for kind in options.kinds:
        with tempfile.TemporaryDirectory() as folder:
            report(kind, options.mb, Path(folder), options.fit)
