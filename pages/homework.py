"""Homework: a student's own exercise, the books' examples, practice, and a lecturer's sheets."""

from typing import Any

from nbcore.messages import message
from nblab.documents import Blocks, note
from nblab.language import _, translate
from nblab.state.study import Study
from nblab.teaching.homework.generator import book
from nblab.teaching.homework.printed import upgraded
from nblab.teaching.homework.views.exercises import from_a_book, practice_exercise
from nblab.teaching.homework.views.lecturer import for_a_class
from nblab.teaching.homework.views.marking import marks_of_a_class
from nblab.teaching.homework.views.own import own_exercise
from nblab.views.shared.page import Page, Tab, tabs

LONGEST_ADDRESS = 30_000  # characters; a server refuses a request that is much longer
QUESTIONS = {
    "book": message("How does the book get its answer?"),
    "practice": message("Can I work one by myself?"),
    "sheets": message("What does each student get?"),
    "marks": message("How did the class do?"),
}


def question(study: Study) -> str:
    return translate(QUESTIONS.get(study["view"], message("Is my working right?")))


def homework(study: Study) -> Blocks:
    yield from tabs(
        study,
        {
            "own": Tab(_("My exercise"), own_exercise),
            "book": Tab(_("Textbook examples"), from_a_book),
            "practice": Tab(_("Practice"), practice_exercise),
            "sheets": Tab(_("Sheets for a class"), for_a_class),
            "marks": Tab(_("Marks"), marks_of_a_class),
        },
    )
    if len(study.choices.query_string()) > LONGEST_ADDRESS:
        warning = _("What you typed may be too long for an address, and be lost by a reload; keep a copy of it.")
        yield note(warning, role="warning")


def complete(link: dict[str, Any]) -> dict[str, Any]:
    """A link that names only a book opens it, and one from before the present guesses keeps its meaning."""
    link = upgraded(link)
    return {"view": "book", **link} if "book" in link and link.keys() <= {"book", "lang", "projector"} else link


def example(study: Study) -> str | None:
    return book(study["book"]).example if study["view"] == "book" else None


PAGE = Page(
    "homework",
    message("Homework"),
    question,
    homework,
    shows_answers=False,
    complete=complete,
    uses_data=False,
    example=example,
)
