"""Every view on tables of awkward shapes, without a browser: python benchmarks/large.py [SHAPE ...]

A fresh process reads the file and counts naive Bayes, as every view must. Each view then runs in a fork of it, with
nothing else cached, and is charged for both parts. Times are by the clock, in units of GaussianNB fitting and
predicting 1,000,000 × 20 numbers, which is timed before and after each table. Silence is the longest that a view works
without a sign of life, which is also how long it can take to cancel. It exits with 1 if a target is missed.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import numpy as np
from shapes import SHAPES
from sklearn.naive_bayes import GaussianNB

import nblab
from nbcore.utils.progress import Progress, reporting_to
from nblab.documents import Live, Sentence, Tabs
from nblab.documents.document import Document
from nblab.pages import PAGES, blocks_of
from nblab.showing import open_address
from nblab.state.links.choices import from_link
from nblab.state.study import Study
from nblab.state.study.cache import watched_by
from nblab.web.server import settle_collector

OVERVIEW = "overview"
CLIMB = "improve?climb=1"
MAX_UNITS = 15
MAX_OVERVIEW_UNITS = 6
WITHOUT_TABLE = ("lessons", "homework")
UPLOADED: list[Study] = []  # which a fork inherits


class Visit(NamedTuple):
    seconds: float
    cpu_seconds: float  # of all threads
    silence: float
    megabytes: float
    refusal: str


def in_fresh_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(work, *arguments).result()


def unit() -> float:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1_000_000, 20))
    y = rng.integers(3, size=len(X))
    return min(timeit.repeat(lambda: GaussianNB().fit(X, y).predict_proba(X), repeat=3, number=1))


def write(shape: str, share: float, path: Path) -> None:
    path.write_bytes(SHAPES[shape].make(share))


def addresses() -> list[str]:
    """Each tab that a table of numbers or of text is offered, and the tuning steps."""
    found = []
    for page in PAGES:
        if page not in WITHOUT_TABLE:
            blocks = [block for data in ("iris", "china") for block in nblab.show(page, data).blocks]
            views = [view for block in blocks if isinstance(block, Tabs) for view in block.options]
            found += [f"{page}?view={view}" for view in views] or [page]
    return list(dict.fromkeys([*found, CLIMB]))


def watched(work: Callable[[], str]) -> Visit:
    cpu_at_start = time.process_time()
    moments = [time.perf_counter()]

    def note(done: float = 0) -> None:
        moments.append(time.perf_counter())

    @contextmanager
    def watcher(what: str) -> Iterator[Progress]:
        note()
        yield note
        note()

    with watched_by(watcher), reporting_to(note):
        refusal = work()
    note()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Visit(moments[-1] - moments[0], time.process_time() - cpu_at_start, np.diff(moments).max(), peak, refusal)


def upload(path: Path) -> str:
    study = open_address(OVERVIEW, {"target": "label"}, path)[1]
    study.models.naive_counts  # noqa: B018
    UPLOADED.append(study)
    return ""


def draw(address: str) -> str:
    """Build a view and its charts; any refusal that it shows."""
    name, _, link = address.partition("?")
    study = UPLOADED[0].having(**from_link(dict(parse_qsl(link)))[0])
    document = Document(name, list(blocks_of(PAGES[name], study)))
    document.charts  # noqa: B018  (they are built when first asked for)
    for figure in document.find(Live):
        figure.to_json()
    return " ".join(block.text for block in document.find(Sentence) if block.role == "problem")


def visit(path: Path, views: list[str]) -> dict[str, Visit]:
    settle_collector()  # as the server does
    start = watched(partial(upload, path))
    visits = {}
    for view in views:
        own = in_fresh_process(watched, partial(draw, view))
        visits[view] = Visit(
            start.seconds + own.seconds,
            start.cpu_seconds + own.cpu_seconds,
            max(start.silence, own.silence),
            max(start.megabytes, own.megabytes),
            own.refusal,
        )
    return visits


def measure(shape: str, views: list[str], folder: Path) -> bool:
    """Print a shape's line of the table, and each view on stderr. Whether it meets the targets."""
    whole, tenth = folder / "whole", folder / "tenth"
    in_fresh_process(write, shape, 1, whole)
    in_fresh_process(write, shape, 0.1, tenth)
    before = in_fresh_process(unit)
    visits = in_fresh_process(visit, whole, views)
    seconds = (before + in_fresh_process(unit)) / 2
    for view, seen in visits.items():
        figures = f"{seen.seconds / seconds:.1f} units, silent for {seen.silence:.1f} s, {seen.megabytes:.0f} MB"
        print(f"{shape} {view}: {figures} {seen.refusal}", file=sys.stderr, flush=True)
    units = {view: seen.seconds / seconds for view, seen in visits.items()}
    slowest = max(units, key=units.__getitem__)
    small = in_fresh_process(visit, tenth, list(dict.fromkeys([views[0], slowest])))
    growth = [visits[view].seconds / small[view].seconds for view in (views[0], slowest)]
    peak = max(seen.megabytes for seen in visits.values())
    cells = [
        SHAPES[shape].title,
        f"{seconds:.2f}",
        f"{units[views[0]]:.1f} ({visits[views[0]].cpu_seconds / seconds:.1f})",
        f"{np.median(list(units.values())):.1f}",
        f"{units[slowest]:.1f}, `{slowest}`",
        f"{growth[0]:.1f}, {growth[1]:.1f}",
        f"{max(seen.silence for seen in visits.values()):.1f}",
        f"{peak:,.0f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    is_quick = units[slowest] <= MAX_UNITS and units.get(OVERVIEW, 0) <= MAX_OVERVIEW_UNITS
    return is_quick and peak <= SHAPES[shape].max_megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)}; all by default")
    parser.add_argument("--view", action="append", help="only this address, as in 'compare?view=scores'")
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"there is no shape {min(unknown)}")
    views = {shape: options.view or list(SHAPES[shape].views) for shape in options.shapes or SHAPES}
    every = [] if all(views.values()) else in_fresh_process(addresses)
    if every:
        print(f"A table that names no views of its own gets all {len(every)}, the overview first.\n")
    print("| Table | Unit, s | First view (CPU) | Median view | Slowest view | Growths | Silence, s | Peak MB |")
    print("|---|--:|--:|--:|---|--:|--:|--:|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        met = [measure(shape, own or every, Path(folder)) for shape, own in views.items()]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
