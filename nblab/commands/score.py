"""Add a saved model's predictions to the rows of a file. A text or Parquet file can be of any size."""

import argparse

from nbcore import load_model
from nbcore.export.drift import Census
from nbcore.export.matching import rules_of
from nbcore.export.scoring import Findings, score_table
from nbcore.fitting.estimator import Classifier
from nbcore.tables import read_batches
from nbcore.utils.writing import user_path, whole_file
from nblab.commands._terminal import (
    BATCH_BYTES,
    add_reading,
    check_output,
    compared,
    reading,
    reading_notes,
    row_counter,
    tell,
)

MAX_MOVED_COLUMNS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=user_path, metavar="MODEL", help="a model file, from nblab fit or from the app")
    add("file", type=user_path, metavar="FILE", help="rows with the model's columns, in any order")
    add("-o", "--output", type=user_path, required=True, metavar="CSV", help="the rows with their predictions")
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    check_output(options.output, options.model, options.file)
    model = load_model(options.model)
    findings = Findings()
    census: Census | None = None
    batches: list[tuple[range, list[str]]] = []  # the rows of each, and the reader's notes on them
    with row_counter("Scoring") as bar, reading(options.file), whole_file(options.output) as output:
        for table in read_batches(options.file, rules_of(model), BATCH_BYTES, **dict(options.read)):
            scored = score_table(model, table.frame, always_remark=True, weights=table.weights)
            assert table.written is not None
            output.write(table.written.to_csv(scored.answers, header=not batches))
            batches.append((range(findings.rows, findings.rows + len(table.frame)), table.notes))
            findings += scored.findings
            census = census + scored.census if census else scored.census
            bar.update(len(table.frame))
    assert census is not None
    tell([*reading_notes(batches), *scored.column_notes, *findings.notes(), *_against_training(model, census)])
    summary = [f"Rows: {findings.rows:,}. Wrote {options.output}."]
    if census.confusion.any():
        summary.append(
            f"Against their own classes, accuracy is {census.confusion.trace() / census.confusion.sum():.1%}."
        )
    if options.output.is_file():
        print(*summary)
    else:  # such as /dev/stdout, which has the rows
        tell(summary)


def _against_training(model: Classifier, census: Census) -> list[str]:
    then, moves = model.usage_.validation, census.moves(model)
    lines = compared("Then, cross-validated, against now", census.against(then, model) if then else [])
    if moves:
        lines += ["Columns that have moved since training, the farthest first:"]
        lines += [f"  {move.note}" for move in moves[:MAX_MOVED_COLUMNS]]
    if len(moves) > MAX_MOVED_COLUMNS:
        lines += [f"  Further columns: {len(moves) - MAX_MOVED_COLUMNS:,}."]
    return lines
