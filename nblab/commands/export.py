"""Write what an address of the app shows: as a document, as one of its figures, or the lessons as a folder."""

import argparse
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from nbcore import InputError
from nbcore.messages import listed, quoted
from nbcore.utils.writing import user_path, whole_file
from nblab.commands._terminal import check_output, progress_bar, tell, write_folder
from nblab.documents import Figure
from nblab.documents.blocks import unmarked
from nblab.documents.document import TEXT_SUFFIXES, Document
from nblab.documents.figures import IMAGE_SUFFIXES, to_image
from nblab.documents.renaming import renamed
from nblab.language import ENGLISH, use_language
from nblab.pages import check_controls, printed_blocks_of
from nblab.showing import open_address
from nblab.state.links.choices import from_link
from nblab.state.storage.lessons import load_lessons
from nblab.state.study import Study
from nblab.state.study.arriving import is_waiting
from nblab.state.study.cache import watched_by
from nblab.teaching.offline import lesson_files
from nblab.views.shared.page import Page


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("address", metavar="ADDRESS", help='a link of the app, or its end, such as "/predict?data=tennis&alpha=0"')
    about = ".html, .md or .tex for a document; .svg, .png or .pdf for a figure; a folder for /lessons"
    add("-o", "--output", type=user_path, required=True, metavar="OUT", help=about)
    add("--file", type=user_path, metavar="FILE", help="a table or a project, in place of the address's data")
    add("--figure", type=int, metavar="N", help="which of the page's figures, from the top (default: 1)")


def run(options: argparse.Namespace) -> None:
    suffix = options.output.suffix.lower().removeprefix(".")
    address = urlsplit(options.address)
    link = dict(parse_qsl(address.query))
    if address.path.strip("/") == "lessons" and suffix not in (*TEXT_SUFFIXES, *IMAGE_SUFFIXES):
        _write_lessons(link, options)
        return
    check_output(options.output, options.file)
    with watched_by(progress_bar):
        page, study, notes = open_address(address.path, link, options.file)
        if page.uses_data and is_waiting(study):
            raise InputError("This address was made on a table that is not in it. Give that table with --file.")
        tell(notes)
        with use_language(study["lang"] or ENGLISH):
            if suffix in TEXT_SUFFIXES:
                _write_document(page, study, options, suffix)
            elif suffix in IMAGE_SUFFIXES:
                _write_figure(page, study, options, suffix)
            else:
                endings = ", ".join(f".{known}" for known in (*TEXT_SUFFIXES, *IMAGE_SUFFIXES))
                raise InputError(f"The name after -o says what to write; end it with one of {endings}.")


def _write_lessons(link: dict[str, str], options: argparse.Namespace) -> None:
    folder: Path = options.output
    if folder.is_file():
        raise InputError(f"{folder} is a file; give -o a folder.")
    if options.file or options.figure is not None:
        raise InputError("A folder of lessons takes neither --file nor --figure.")
    choices, notes = from_link(link)
    tell(notes)
    lessons, faults = load_lessons()
    if name := choices["lesson"]:
        if name not in lessons:
            raise InputError(f"There is no lesson {quoted(name)}; choose from {listed(lessons, len(lessons))}.")
        lessons, faults = {name: lessons[name]}, []
    with use_language(choices["lang"] or ENGLISH), progress_bar("Recording the lessons") as progress:
        files, faults = lesson_files(lessons, faults, progress)
    write_folder(folder, files.items())
    print(f"Lessons: {len(files) - 1}. Open {folder / 'index.html'}.")
    if faults:
        raise InputError(" ".join(faults))


def _write_document(page: Page, study: Study, options: argparse.Namespace, suffix: str) -> None:
    if options.figure is not None:
        raise InputError("--figure needs an output that ends with .svg, .png or .pdf.")
    document = Document(page.title(study), list(printed_blocks_of(page, study)))
    tell(check_controls(study.choices, document.blocks)[1])
    _write(options.output, document.written(suffix).encode())
    print(f"Wrote {options.output}.")


def _write_figure(page: Page, study: Study, options: argparse.Namespace, suffix: str) -> None:
    """The figures are those of the screen, which a page's document may not have."""
    document = Document("", list(renamed(filter(None, page.view(study)), page.names(study))))
    tell(check_controls(study.choices, document.blocks)[1])
    figures = document.find(Figure)
    if not figures:
        raise InputError("This address shows no figure; write it as .html, .md or .tex.")
    titles = [f"{n}: {unmarked(figure.title)}" for n, figure in enumerate(figures, 1)]
    number = 1 if options.figure is None else options.figure
    if not 1 <= number <= len(figures):
        raise InputError(f"There is no figure {number}. The figures are {'; '.join(titles)}.")
    _write(options.output, to_image(figures[number - 1], suffix))
    print(f"Wrote {options.output}, with figure {titles[number - 1]}.")
    if options.figure is None and len(figures) > 1:
        print(f"--figure gives the others: {'; '.join(titles[1:])}.")
    if options.figure is None and suffix == "pdf":
        print("For the whole page as PDF, write it as .html and print that.")


def _write(path: Path, content: bytes) -> None:
    with whole_file(path) as stream:
        stream.write(content)
