"""Predictions for the rows of a second file."""

import json
from collections.abc import Iterator
from functools import partial

import pandas as pd

from nbcore import InputError, LogisticRegression
from nbcore.export import scripts
from nbcore.export.scoring import Scored
from nbcore.factors.plan import used_columns
from nbcore.messages import quoted
from nbcore.tables.export import Written
from nblab.documents import (
    Block,
    Blocks,
    Button,
    Code,
    DataTable,
    Download,
    Fold,
    Link,
    Row,
    Sentence,
    Tool,
    aside,
    b,
    note,
    say,
)
from nblab.documents.controls import file_name
from nblab.formats import listing, number, percent, shell_words
from nblab.language import _
from nblab.state.links.choices import Choices
from nblab.state.links.params import UPLOAD
from nblab.state.study import Study
from nblab.state.study.handover import NOT_OFFERED, SecondFile, offered_for_scoring, receive_for_scoring
from nblab.state.study.model_kinds import LOGISTIC, NAIVE
from nblab.state.study.sources import DataSources, Source
from nblab.views.predict.libraries import decision, how_to_run, origin, script_download
from nblab.views.predict.next_month import adding, old_and_new, then_and_now
from nblab.views.shared import controls
from nblab.views.shared.arrival import mending_controls, reading_controls
from nblab.views.shared.controls import decision_rule, model_picker

PREVIEW_ROWS = 1000
PREVIEW_COLUMNS = 100


def score_a_file(study: Study) -> Blocks:
    second = SecondFile(study)
    about = _(
        "Columns are matched by name, and read as they were in training. If the file has the class column, the "
        "predictions are scored too."
    )
    title = _("New rows to classify, or a saved model")
    yield Tool("upload", {"title": title, "about": about, "receive": receive_for_scoring})
    yield from _saved_model(second) if "saved" in study.choices else _own_model(second)
    yield from _offered(second)
    if second.item is None:
        yield from _invitation(second)
        return
    second.model  # noqa: B018  (a fault of the model is not the file's)
    try:
        scored = second.scored
    except InputError as error:
        yield from _refusal(second, error)
        return
    if before := second.study_before:  # the model has now seen these rows, so its answers to them say nothing
        yield from old_and_new(before, study)
        return
    yield say(*_result(second), role="answer")
    written = second.table.written
    assert written is not None
    content = partial(written.to_csv, scored.answers)
    download = Download(_("Download the predictions"), file_name(_("predictions"), "csv"), content, kind="primary")
    yield Row([download, *adding(second)])
    yield from then_and_now(second)
    yield _leak(second)
    yield note(*dict.fromkeys([*scored.notes, *second.table.notes]))
    preview = _preview(written, scored)
    yield DataTable(_("Predictions"), preview, height=min(280, 38 + 35 * len(scored.frame)), index=False)
    if len(scored.frame) > PREVIEW_ROWS:
        yield aside(_("These are the first {rows:,} rows; the download has all.", rows=PREVIEW_ROWS))
    yield Fold(_("How the file was read"), lambda: [Row(_guesses(second))])
    yield Fold(_("Do this without the app"), partial(_command if second.model_item else _script, second))


def _own_model(second: SecondFile) -> Blocks:
    study = second.study
    classes = study.classes
    options: list[Block] = [model_picker(study)]
    if classes.costs:
        options.append(Link(_("Change the costs"), "improve", {"view": "costs"}))
    elif "top" in study.choices:
        options.append(Link(_("Change the number of cases"), "improve", {"view": "decision"}))
    elif len(classes.names) == 2:
        options.append(controls.select("find", classes.names[classes.sought], classes.names, width=170))
        options.append(controls.slider(study, "threshold", width=260))
    yield Row(options)
    yield aside(decision_rule(second.model))


def _saved_model(second: SecondFile) -> Blocks:
    close = Button(_("Close the saved model"), {"saved": None}, icon="close")
    try:
        model = second.model
    except InputError:
        yield close
        raise
    assert second.model_item is not None
    about = _(
        "The saved model {file} ({kind}) predicts {target} from {n:,} column.",
        "The saved model {file} ({kind}) predicts {target} from {n:,} columns.",
        n=len(used_columns(model)),
        file=b(second.model_item.name),
        kind=(LOGISTIC if isinstance(model, LogisticRegression) else NAIVE).name,
        target=b(vars(model)["target_"]),
    )
    apart = _("The sidebar's data and settings have no part in it.")
    yield Row([say(about, decision_rule(model), apart, role="info"), close])


def _invitation(second: SecondFile) -> Blocks:
    if "second" in second.study.choices:
        yield note(_("This link was made with a file to score, which is not in the link. Upload that file."))
    columns = used_columns(second.model)
    yield say(
        _("Upload new rows, and download them with a prediction for each."),
        columns and _("The model reads {columns}.", columns=listing(map(quoted, columns), 8)),
    )


def _offered(in_use: SecondFile) -> Blocks:
    """A file that has arrived stays out of use for as long as it cannot be scored."""
    offered = offered_for_scoring(in_use.study)
    if offered.item is None:
        return
    in_use.model  # noqa: B018  (a fault of the model is not the file's)
    try:
        offered.scored  # noqa: B018
    except InputError as error:
        yield from _refusal(offered, error, "new_second_read")
        kept = in_use.item and _("{file} stays in use.", file=b(in_use.item.name))
        yield Row([*([say(kept)] if kept else []), Button(_("Dismiss"), NOT_OFFERED)])
    else:  # a link or Back leads here
        yield Button(_("Score {file}", file=quoted(offered.item.name)), {}, kind="primary")


def _refusal(second: SecondFile, error: InputError, param: str = "second_read") -> Blocks:
    assert second.item is not None
    yield note(_("{file} was not scored.", file=quoted(second.item.name)), error.message, role="problem")
    try:
        guesses = list(_guesses(second, param))
    except InputError:
        choices = Choices({"data": UPLOAD, "source": second.item.digest, "read": second.options})
        mending = list(mending_controls(Study(choices, second.study.sources), error, param))
        yield Row([*mending, *_guess_again(second, param)])
    else:
        yield Fold(_("Change how it is read"), lambda: [Row(guesses)])


def _guesses(second: SecondFile, param: str = "second_read") -> Blocks:
    sources = DataSources({UPLOAD: Source("", second.table)})
    as_study = Study(Choices({"data": UPLOAD, "read": second.options}), sources)
    yield from reading_controls(as_study, second.table.options, param)
    yield from _guess_again(second, param)


def _guess_again(second: SecondFile, param: str) -> list[Button]:
    return [Button(_("Guess again"), {param: None})] if second.options else []


def _result(second: SecondFile) -> Iterator[str]:
    assert second.item is not None
    yield _(
        "{n:,} row of {file} was classified.",
        "{n:,} rows of {file} were classified.",
        n=len(second.table.frame),
        file=b(second.item.name),
    )
    if result := second.predictions:
        yield _(
            "Against the file's own classes, accuracy is {accuracy}, balanced accuracy {balanced} and log loss {loss}.",
            accuracy=b(percent(result.accuracy)),
            balanced=b(percent(result.balanced_accuracy)),
            loss=b(number(result.log_loss, 3)),
        )
        if result.weights is not None:
            yield _("In those scores, each row counts by its frequency or weight.")
        if result.costs:
            paid = result.costs.saving(result.log_proba, result.truth, result.weights).least_cost
            yield _("The decisions cost {cost} a row on average.", cost=b(number(paid, 3)))


def _leak(second: SecondFile) -> Sentence:
    seen = second.training_rows if second.predictions else 0
    return note(
        seen > len(second.table.frame) / 2
        and _(
            "{n:,} of these rows is also a training row, so the score may be optimistic.",
            "{n:,} of these rows are also training rows, so the score may be optimistic.",
            n=seen,
        ),
        role="warning",
    )


def _preview(written: Written, scored: Scored) -> pd.DataFrame:
    """The answers come first, where they are seen without scrolling."""
    named = [name for name in written.cells if isinstance(name, str)][:PREVIEW_COLUMNS]
    return scored.answers.head(PREVIEW_ROWS).join(written.cells.head(PREVIEW_ROWS)[named])


def _script(second: SecondFile) -> Blocks:
    study = second.study
    assert second.item is not None
    new = scripts.Source(file=second.item.name, options=second.options)
    try:
        write = partial(scripts.scoring_script, origin(study), second.model, new, second.scored, decision(study))
        script = second.once("script", write)
    except InputError as error:
        yield say(error.message, _use_file())
        return
    yield script_download(script, "score_file")
    yield Code(script)
    yield from how_to_run(study, second.item.name)


def _use_file() -> str:
    return _("“Save and export” has the model as a file, which the command nblab score takes.")


def _command(second: SecondFile) -> Blocks:
    assert second.item is not None
    assert second.model_item is not None
    flags = [
        word
        for name, value in second.options.items()
        for word in ("--read", f"{name}={json.dumps(value, ensure_ascii=False)}")
    ]
    files = [f"./{item.name}" for item in (second.model_item, second.item)]
    yield Code(shell_words("nblab", "score", *files, "-o", "scored.csv", *flags), "bash")
    yield aside(
        _("To learn from these rows too, give nblab fit the old and the new files, and this model after --like.")
    )
