"""Fit a model on every row of files of any size, and save it for `nblab score`, for the app or for `load_model`."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from nbcore import InputError, NaiveBayes, load_model, read_table
from nbcore.advice import Doubt, Remedy
from nbcore.export.drift import changes, measures
from nbcore.export.matching import rules_of
from nbcore.export.refitting import joined, named_for, recounted, refitted, require_columns
from nbcore.factors.plan import used_columns
from nbcore.fitting.estimator import Classifier
from nbcore.messages import listed, quoted
from nbcore.tables import MAX_BYTES, Rules, Table, read_batches
from nbcore.tables.read import content_size, sample_content
from nbcore.utils.writing import user_path
from nblab.commands._terminal import (
    BATCH_BYTES,
    add_reading,
    assignment,
    check_output,
    compared,
    progress_bar,
    reading,
    reading_notes,
    row_counter,
    tell,
)
from nblab.formats import shell_words
from nblab.state.links.choices import from_link, parse_link
from nblab.state.links.params import PARAMS, UPLOAD
from nblab.state.links.parsers import encode
from nblab.state.storage.items import Item
from nblab.state.storage.project import Project, is_project
from nblab.state.study import Study
from nblab.state.study.arriving import open_project, project_at
from nblab.state.study.cache import watched_by
from nblab.state.study.handover import kind_to_use, model_to_save
from nblab.state.study.model_kinds import CLASSIFIERS, LOGISTIC, NAIVE, TUNED
from nblab.state.study.sources import DataSources, Source
from nblab.state.study.study import check
from nblab.views.shared.arrival import open_doubts

SAMPLE_BYTES = 2**24  # on which the choices are made, for files past the limit on uploads
CUMULATIVE = ("families", "gap_levels", "read")  # given again, these add to what was set before


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "tables with the same columns; the first may be a project that the app saved, with its choices"
    add("files", type=user_path, nargs="+", metavar="FILE", help=about)
    add("--like", type=user_path, metavar="MODEL", help="keep every choice of this model file, and compare with it")
    add("-o", "--output", type=user_path, required=True, metavar="MODEL", help="the JSON file to write")
    add("--target", metavar="COLUMN", help="the class column (default: guessed, and named)")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--model", choices=[*CLASSIFIERS, LOGISTIC.id], help="default: naive")
    kinds.add_argument("--tuned", dest="model", action="store_const", const=TUNED.id, help="the same as --model tuned")
    about = "any parameter of a link, such as alpha=0 or threshold=0.2; families=NAME sets all that can take it"
    add("--set", type=assignment, action="append", default=[], metavar="NAME=VALUE", help=about)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    check_output(options.output, *options.files, options.like)
    if options.like and (options.target is not None or options.model or options.set):
        raise InputError("--like takes every choice from its model; leave out --target, --model, --tuned and --set.")
    share = _share_to_sample(options.files)
    with _naming_the_flag(), watched_by(progress_bar):
        model, name, rows, notes = (_like if options.like else _chosen)(options, share)
    if share < 1:
        assert isinstance(model, NaiveBayes)
        notes.append(
            f"Families, bins, any tuning and the scores come from a sample of {rows:,} rows from all through the data. "
            "Then every row was counted."
        )
        model = recounted(model, _batches(model, options, notes))
        rows = round(model.class_counts_.sum())
    model.save(options.output)
    tell(notes)
    print(
        f"Fitted {name} for {quoted(vars(model)['target_'])} (classes: {len(model.classes_):,}, "
        f"rows: {rows:,}, columns: {len(used_columns(model)):,}), and wrote {options.output}."
    )


class Fitted(NamedTuple):
    """A model of the files, or of a sample of them, and what to say of it."""

    model: Classifier
    name: str
    rows: int
    notes: list[str]


def _chosen(options: argparse.Namespace, share: float) -> Fitted:
    first, *others = options.files
    with reading(first):
        project = project_at(first) if share == 1 else _sampled_project(first, share, options)
        study = _study(options, project, partial(_with_rows_of, others, share, options))
        _require_counting(share, kind_to_use(study) is LOGISTIC, study["em"])
        model = model_to_save(study)
        questions = {doubt.question: _with_answers(study, doubt) for doubt in open_doubts(study)}
    notes = [*study.source.table.notes, *(note for note in model.notes_ if note not in questions), *questions.values()]
    return Fitted(model, kind_to_use(study).name, study.having(test=None).data.labelled, notes)


def _like(options: argparse.Namespace, share: float) -> Fitted:
    old = load_model(options.like)
    is_logistic = not isinstance(old, NaiveBayes)
    _require_counting(share, is_logistic, old.settings_.em)
    table = joined([named_for(old, _read(path, share, rules_of(old), options), path.name) for path in options.files])
    with progress_bar("Fitting the model") as progress:
        model = refitted(old, table, progress)
    notes = [*table.notes, *model.notes_]
    if old.usage_.validation and model.usage_.validation:
        then = measures(old.usage_.validation, old.classes_.tolist())
        now = measures(model.usage_.validation, model.classes_.tolist())
        notes += compared("The old model against the new, each cross-validated on its own rows", changes(then, now))
    rows = int(table.frame[vars(old)["target_"]].count())
    return Fitted(model, (LOGISTIC if is_logistic else NAIVE).name, rows, notes)


# Several files, and files of any size


def _share_to_sample(files: list[Path]) -> float:
    """1 for as much as an upload may hold."""
    size = 0
    for path in files:
        with reading(path):
            size += content_size(path)
    return 1 if size <= MAX_BYTES else SAMPLE_BYTES / size


def _require_counting(share: float, is_logistic: bool, em: bool) -> None:
    if share < 1 and (is_logistic or em):
        raise InputError(
            f"{'Logistic regression' if is_logistic else 'EM'} needs all the rows at once, and these pass the limit "
            f"of {MAX_BYTES >> 20} MB. Use fewer rows, or naive Bayes without EM, which takes any number."
        )


def _sampled_project(path: Path, share: float, options: argparse.Namespace) -> Project:
    if path.stat().st_size <= MAX_BYTES and is_project(path.name, path.read_bytes()):
        raise InputError(
            f"A project cannot be joined with so many rows. Fit {path} alone, and give its model to --like."
        )
    return Project(
        link={"data": UPLOAD}, table=Item("file", sample_content(path, share, **dict(options.read)), path.name)
    )


def _read(path: Path, share: float, rules: Rules, options: argparse.Namespace) -> Table:
    with reading(path):
        content = path if share == 1 else sample_content(path, share, **dict(options.read))
        return read_table(content, like=rules, **dict(options.read))


def _with_rows_of(paths: list[Path], share: float, options: argparse.Namespace, study: Study) -> Study:
    """The study of its own table and these files, which are read like it."""
    if not paths:
        return study
    source = study.source
    tables = [_read(path, share, source.table.rules, options) for path in paths]
    for path, table in zip(paths, tables, strict=True):
        require_columns(table, source.frame.columns, path.name)
    whole = Source(source.title, joined([source.table, *tables]), options=source.options, families=source.families)
    return Study(study.choices.having(data=UPLOAD, source=None, edited=None), DataSources({UPLOAD: whole}))


def _batches(model: Classifier, options: argparse.Namespace, notes: list[str]) -> Iterator[Table]:
    """Every row of every file. The reader's remarks on them are added to `notes`."""
    remarks: list[tuple[range, list[str]]] = []
    with row_counter("Counting") as bar:
        for path in options.files:
            with reading(path):
                is_known = path == options.files[0] and not options.like  # the rules are then of its own sample
                for table in read_batches(path, rules_of(model), BATCH_BYTES, is_known, **dict(options.read)):
                    done = remarks[-1][0].stop if remarks else 0
                    remarks.append((range(done, done + len(table.frame)), table.notes))
                    yield named_for(model, table, path.name)
                    bar.update(len(table.frame))
    notes += reading_notes(remarks)


@contextmanager
def _naming_the_flag() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.option not in PARAMS:
            raise
        flag = "--target COLUMN" if error.option == "target" else f"--set {error.option}=VALUE"
        raise InputError(f"{error} The flag for that is {flag}.") from error


def _study(options: argparse.Namespace, project: Project, with_more_rows: Callable[[Study], Study]) -> Study:
    """A setting that does not fit is refused, where a page would only note it."""
    sources = DataSources()
    choices, _notes = from_link(open_project(project, sources.user_store))
    study = Study(choices, sources)
    if options.target is not None:
        study = _having(study, target=options.target)
    # A family for all columns needs the table, so it comes after the settings that say how that is read.
    for name, text in (pair for pair in options.set if pair[0] != "families"):
        study = _set(study, name, text)
    for name, value in options.read:
        study = _having(study, read=_joined(study["read"], {name: value}))
    study = with_more_rows(study)
    _check_target(study)
    for name, text in (pair for pair in options.set if pair[0] == "families"):
        study = _set(study, name, text)
    if options.model == LOGISTIC.id:
        study = _having(study, use=LOGISTIC.id)
    elif options.model:
        study = _having(study, classifier=options.model, use=None)
    checked, notes = check(study)
    asked = dict(options.set)
    for name in asked:
        if checked[name] != study[name]:
            raise _misfit(name, encode(study[name]))
    tell(notes)
    study = Study(checked, study.sources)
    if "threshold" in asked and not study.classes.costs and len(study.classes.names) > 2:
        raise InputError("A threshold needs two classes; with more, set costs.")
    return study


def _check_target(study: Study) -> None:
    columns = study.source.frame.columns
    if "target" in study.choices and study["target"] not in columns:
        names = listed(map(quoted, columns), 20)
        raise InputError(f"The file has no column {quoted(study['target'])}; its columns are {names}.")


def _set(study: Study, name: str, text: str) -> Study:
    if name not in PARAMS:
        raise InputError(f"There is no setting {quoted(name)}; the parameters of a link are the settings.")
    given, _notes = parse_link({name: text})
    if name == "families" and not given and (columns := _columns_for(study, text)):
        given[name] = dict.fromkeys(columns, text)
    if name not in given:
        raise _misfit(name, text)
    return _having(study, **{name: _joined(study[name], given[name]) if name in CUMULATIVE else given[name]})


def _having(study: Study, **choices: Any) -> Study:
    return Study(study.choices.having(**choices), study.sources)


def _joined(before: Any, more: Any) -> Any:
    """Answers add up.

    >>> _joined({"missing": {"a": ["0"]}}, {"missing": {"b": ["0"]}})
    {'missing': {'a': ['0'], 'b': ['0']}}
    """
    if isinstance(before, dict) and isinstance(more, dict) and more:
        return before | {key: _joined(before.get(key), value) for key, value in more.items()}
    if isinstance(before, list) and isinstance(more, list) and more:
        return list(dict.fromkeys(before + more))
    return more


def _columns_for(study: Study, family: str) -> list[str]:
    return [name for name in study.data.columns if family in study.data.families_for(name)]


def _misfit(name: str, text: str) -> InputError:
    return InputError(f"--set {name}={text} cannot be used with this file. {PARAMS[name].help}")


def _with_answers(study: Study, doubt: Doubt) -> str:
    return "\n".join([doubt.question, *(f"  {remedy.label}: {_flags(study, remedy)}" for remedy in doubt.remedies)])


def _flags(study: Study, remedy: Remedy) -> str:
    """What to add to the command in order to give this answer."""
    words = [] if remedy.target is None else [f"--target={remedy.target}"]
    if remedy.families:
        family = min(remedy.families.values())
        now = study.models.naive_counts.settings_.families
        is_for_all = now | dict.fromkeys(_columns_for(study, family), family) == now | remedy.families
        words += ["--set", f"families={family if is_for_all and len(remedy.families) > 1 else encode(remedy.families)}"]
    if remedy.gap_levels:
        words += ["--set", f"gap_levels={encode(remedy.gap_levels)}"]
    if remedy.missing:
        everywhere = (study["read"] or {}).get("missing")
        kept = dict.fromkeys(study.source.frame, everywhere) if isinstance(everywhere, list) else {}
        words += ["--read", f"missing={encode(_joined(kept, remedy.missing))}"]
    return shell_words(*words)
