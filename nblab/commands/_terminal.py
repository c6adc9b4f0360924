"""What the commands share: progress, notes, the flags that say how a file is read, and the writing of files."""

import argparse
import ast
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from numbers import Integral
from pathlib import Path
from typing import Any

from tqdm import tqdm

from nbcore import InputError
from nbcore.export.drift import Change
from nbcore.messages import Message
from nbcore.tables import OPTIONS
from nbcore.utils.progress import Progress
from nbcore.utils.writing import whole_files
from nblab.formats import shell_words

QUIET_SECONDS = 1  # shorter work shows no progress
BATCH_BYTES = 2**24
MAX_READING_NOTES = 20


@contextmanager
def progress_bar(what: str) -> Iterator[Progress]:
    """Shown only on a terminal."""
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(desc=what, total=1.0, bar_format=layout, delay=QUIET_SECONDS, leave=False, disable=None) as bar:

        def report(done: float) -> None:
            bar.update(min(done, 1) - bar.n)

        yield report


def row_counter(what: str) -> tqdm:
    """The same for work of unknown length."""
    return tqdm(desc=what, unit=" rows", unit_scale=True, delay=QUIET_SECONDS, leave=False, disable=None)


def reading_notes(batches: list[tuple[range, list[str]]]) -> list[str]:
    """A note's counts are those of its batch, so of several batches such a note says which it is about."""
    if len(batches) == 1:
        return batches[0][1]
    general = [note for _rows, notes in batches for note in notes if not _has_count(note)]
    counted = [
        f"In rows {rows.start + 1:,} to {rows.stop:,}: {note}"
        for rows, notes in batches
        for note in filter(_has_count, notes)
    ]
    more = len(counted) - MAX_READING_NOTES
    if more > 0:
        counted[MAX_READING_NOTES:] = [f"Further notes on reading: {more:,}."]
    return [*general, *counted]


def _has_count(note: str) -> bool:
    return isinstance(note, Message) and any(isinstance(field, Integral) for field in note.fields.values())


def tell(notes: Iterable[str]) -> None:
    """On standard error, so that a result can go to standard output."""
    for note in dict.fromkeys(notes):
        print(note, file=sys.stderr)


def compared(title: str, changes: Sequence[Change]) -> list[str]:
    """A title and a line for each measure; nothing if there is none."""
    share = "{0.value:.1%} ({0.low:.1%} to {0.high:.1%})".format
    lines = [
        f"  {change.measure}: {share(change.then)} against {share(change.now)}"
        + (", a clear change" if change.is_clear else "")
        for change in changes
    ]
    return [f"{title}, with 95% intervals:", *lines] if lines else []


def assignment(text: str) -> tuple[str, str]:
    """
    >>> assignment("alpha=0")
    ('alpha', '0')
    """
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"write {text!r} as NAME=VALUE")
    return name, value


def reading_option(text: str) -> tuple[str, Any]:
    """A value is JSON or Python if it can be, and otherwise text.

    >>> reading_option("header=false"), reading_option("separator=;")
    (('header', False), ('separator', ';'))
    """
    name, value = assignment(text)
    if name not in OPTIONS:
        raise argparse.ArgumentTypeError(f"there is no option {name!r}; choose from {', '.join(OPTIONS)}")
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError):
            return name, parse(value)
    return name, "\t" if value == r"\t" else value


def add_reading(parser: argparse.ArgumentParser) -> None:
    about = f"override a guess of the reader: {', '.join(OPTIONS)}"
    parser.add_argument("--read", type=reading_option, action="append", default=[], metavar="NAME=VALUE", help=about)


@contextmanager
def reading(file: Path) -> Iterator[None]:
    """Names the flag that would settle a refusal of the reader."""
    if not file.is_file():
        raise InputError(f"{file} is a folder, not a file." if file.is_dir() else f"There is no file called {file}.")
    try:
        yield
    except InputError as error:
        if error.option not in OPTIONS:
            raise
        choices = [r"\t" if choice == "\t" else str(choice) for choice in (OPTIONS[error.option][2] or [])[:3]]
        examples = f", such as {' or '.join(map(shell_words, choices))}" if choices else ""
        hint = f"The flag for that is --read {error.option}=VALUE{examples}."
        raise InputError(f"{error} {hint}", error.option) from error


def check_output(output: Path, *inputs: Path | None) -> None:
    """Refuse, before the work, an output that has no folder or would replace an input."""
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent}; make it, or give -o another name.")
    if output.is_file() and any(path and path.is_file() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input too, and would be lost; give -o another name.")


def write_folder(folder: Path, files: Iterable[tuple[str, str]], *inputs: Path) -> list[Path]:
    """Write texts under their names, all or none, and give their paths."""
    paths: list[Path] = []
    made: list[Path] = []
    try:
        with whole_files() as open_draft:
            for name, text in files:
                paths.append(path := folder / name)
                made += [parent for parent in reversed(path.parents) if not parent.exists()]
                path.parent.mkdir(parents=True, exist_ok=True)
                check_output(path, *inputs)
                with open_draft(path) as stream:
                    stream.write(text.encode())
    except BaseException:
        for parent in reversed(made):
            with suppress(OSError):
                parent.rmdir()
        raise
    return paths
