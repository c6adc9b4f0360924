"""Mark a spreadsheet of answers against a homework's key, with partial credit and feedback."""

import argparse

from nbcore import InputError
from nbcore.tables import to_csv
from nbcore.utils.writing import user_path, whole_files
from nblab.commands._terminal import check_output, progress_bar, tell
from nblab.documents.document import Document
from nblab.language import ENGLISH, LANGUAGES, use_language
from nblab.teaching.homework import mark_class, read_answers, read_key
from nblab.teaching.homework.sheets import title_of
from nblab.teaching.homework.views.marking import named_mistakes, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("key", type=user_path, metavar="KEY", help="the key.json that came with the sheets")
    add("answers", type=user_path, metavar="ANSWERS", help="a column headed id or name, and one for each line: 1, 2, …")
    add("-o", "--output", type=user_path, required=True, metavar="CSV", help="the marks; a report is put beside it")
    add("--lang", choices=LANGUAGES, default=ENGLISH, help="the language of the feedback and the report")


def run(options: argparse.Namespace) -> None:
    for file in (options.key, options.answers):
        if not file.is_file():
            raise InputError(f"There is no file called {file}.")
    is_stream = options.output.exists() and not options.output.is_file()  # such as /dev/stdout
    page = options.output.with_name(f"{options.output.stem}-report.html")
    for output in (options.output, page):
        check_output(output, options.key, options.answers)
    assignments = read_key(options.key.read_bytes())
    with progress_bar("Marking") as progress:
        marks = mark_class(assignments, read_answers(options.answers), progress)
    with use_language(options.lang):
        files = {options.output: to_csv(marks.gradebook())}
        if not is_stream:
            files[page] = Document(title_of(assignments[0].paper), list(filter(None, report(marks)))).to_html().encode()
    with whole_files() as open_draft:
        for path, content in files.items():
            with open_draft(path) as stream:
                stream.write(content)
    tell([*marks.notes, *(f"{name.capitalize()}: {count:,}." for name, count in named_mistakes(marks))])
    if not is_stream:
        marked = sum(result.points is not None for result in marks.results)
        print(f"Students marked: {marked:,} of {len(assignments):,}. Wrote {options.output} and {page}.")
