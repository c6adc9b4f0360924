"""Write a different exercise for each student of a roster, the worked key, and a question bank for Moodle."""

import argparse
import json
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nbcore import InputError
from nbcore.utils.writing import user_path
from nblab.commands._terminal import write_folder
from nblab.language import ENGLISH, LANGUAGES, use_language
from nblab.teaching.homework import KIND_NAMES, RULES, Paper, assign, read_answers, read_roster
from nblab.teaching.homework.assignments import random_seed
from nblab.teaching.homework.moodle import moodle_xml
from nblab.teaching.homework.questions import QUESTIONS
from nblab.teaching.homework.sheets import ANSWERS_FILE, SHEETS_FOLDER, key_files, student_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("roster", type=user_path, metavar="ROSTER", help="one name a line, or a table with a column headed name")
    add("-o", "--output", type=user_path, required=True, metavar="FOLDER", help="where the sheets and the key go")
    add("--seed", help="any number or words; keep it from the students (default: that of FOLDER's key, or random)")
    add("--kind", choices=KIND_NAMES, default="category", help="levels, Gaussian numbers, or text in two models")
    add("--zero", action="store_true", help="give each exercise one count of zero")
    add("--rule", choices=RULES, default="laplace", help="the smoothing (default: %(default)s)")
    add("--ddof", type=int, choices=(0, 1), default=0, help="the variance is over n - ddof (default: %(default)s)")
    add("--lang", choices=LANGUAGES, default=ENGLISH, help="the language of the sheets and the key")
    add("--title", default="", help="at the top of each sheet")
    add("--points", type=float, default=Paper.points, help="for a whole sheet (default: %(default)s)")
    about = (
        "the posterior's working, the smoothed counts û, or the weights w and b; may be repeated (default: posterior)"
    )
    add("--ask", choices=QUESTIONS, action="append", help=about)


def _is_blank(answers: Path) -> bool:
    """Whether a spreadsheet for the answers can be replaced without loss."""
    try:
        return not answers.exists() or not read_answers(answers).rows
    except InputError:
        return False


def _seed_for(key: Path) -> str:
    """The seed of a key that is already there, since its sheets may have been handed out; otherwise a random one."""
    try:
        entry = dict(json.loads(key.read_bytes())[0])
    except (OSError, ValueError, LookupError, TypeError):
        return random_seed()
    if "seed" not in entry:
        raise InputError(
            f"{key} does not record its seed, and would be lost. Give --seed (0 if it was made without one) "
            "for the same sheets, or another folder for new ones."
        )
    print(f"The seed is that of {key}. For new exercises, give another folder or --seed.")
    return str(entry["seed"])


def run(options: argparse.Namespace) -> None:
    if not options.roster.is_file():
        raise InputError(f"There is no file called {options.roster}.")
    folder: Path = options.output
    if folder.is_file():
        raise InputError(f"{folder} is a file; give -o a folder.")
    roster = read_roster(options.roster)
    rule = replace(RULES[options.rule], ddof=options.ddof)
    seed = _seed_for(folder / "key.json") if options.seed is None else options.seed
    paper = Paper(options.title, options.points, tuple(options.ask or Paper.questions))
    assignments = assign(roster.students, seed, options.kind, options.zero, rule, paper)
    spared = [] if _is_blank(folder / ANSWERS_FILE) else [ANSWERS_FILE]
    with use_language(options.lang):
        files = chain(student_files(assignments), key_files(assignments), [("moodle.xml", moodle_xml(assignments))])
        written = write_folder(folder, (file for file in files if file[0] not in spared), options.roster)
    earlier = set((folder / SHEETS_FOLDER).glob("*.html")) - set(written)
    print(*roster.notes, sep="\n")
    print(f"Students: {len(assignments)}. Print {folder / 'sheets.html'}; the key is {folder / 'key.html'}.")
    if spared:
        print(f"{folder / ANSWERS_FILE} has been filled in, and is left as it is.")
    if earlier:
        print(f"{folder / SHEETS_FOLDER} also holds sheets that this key does not cover, such as {min(earlier).name}.")
