"""Finds all that has to be translated, and keeps a language's catalogue in step with it."""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from nbcore.tables.examples import EXAMPLES
from nblab.language import LOCALES
from nblab.locale.names import plain_names
from nblab.state.storage.lessons import FOLDER, read_lesson

ROOT = Path(__file__).parents[2]
PACKAGES = ("pages", "nbcore", "nblab")
MARKERS = ("_", "message")  # the functions that take a template


def read(name: str) -> Catalog:
    """A language's catalogue; an empty one if it is new."""
    path = LOCALES / name / "messages.po"
    if not path.exists():
        header = "# Naive Bayes Lab. Under the licence of the project."
        return Catalog(locale=name, project="Naive Bayes Lab", header_comment=header, fuzzy=False)
    with path.open("rb") as file:
        return read_po(file)


def update(name: str) -> Catalog:
    """With an empty entry for each new sentence, and none for those that are gone."""
    catalogue = read(name)
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def write(catalogue: Catalog, name: str) -> None:
    (LOCALES / name).mkdir(exist_ok=True)
    with (LOCALES / name / "messages.po").open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False, sort_by_file=True)
    (LOCALES / name / "messages.mo").write_bytes(compiled(name))


def compiled(name: str) -> bytes:
    """A language's catalogue as the app reads it."""
    file = BytesIO()
    write_mo(file, read(name))
    return file.getvalue()


def template() -> Catalog:
    """Every English sentence, with the files that use it."""
    catalogue = Catalog(project="Naive Bayes Lab", charset="utf-8")
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            for forms in _of_code(path):
                catalogue.add(forms if len(forms) > 1 else forms[0], locations=[(path.relative_to(ROOT).as_posix(), 0)])
    for file, sentence in _of_data():
        catalogue.add(sentence, locations=[(file, 0)])
    for example in EXAMPLES:
        for name in plain_names(example):
            catalogue.add(name, locations=[(f"data/{example}", 0)], context=example)
    return catalogue


def _of_code(path: Path) -> Iterator[tuple[str, ...]]:
    """Each sentence, or its singular and plural. Babel's own extractor misses those in f-strings and nested calls."""
    calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        forms = tuple(str(argument.value) for argument in call.args if isinstance(argument, ast.Constant))
        if forms and getattr(call.func, "id", "") in MARKERS:
            yield forms


def _of_data() -> Iterator[tuple[str, str]]:
    for example in EXAMPLES.values():
        yield "data/examples.toml", example.title
        yield "data/examples.toml", example.question
        yield "data/examples.toml", example.teaches
        yield "data/examples.toml", example.credit
    for path in sorted(FOLDER.glob("*.toml")):
        yield from ((f"nblab/teaching/lessons/{path.name}", text) for text in read_lesson(path).texts() if text)
