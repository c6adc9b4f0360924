"""/lessons: a step sets the choices and shows a live view, often after asking for a guess."""

from nbcore.messages import message
from nblab.documents import Blocks, note
from nblab.language import _
from nblab.state.links.choices import refusal
from nblab.state.study import Study
from nblab.teaching.lessons.catalogue import builder, catalogue
from nblab.teaching.lessons.player import play
from nblab.teaching.lessons.steps import complete_link, lessons_of
from nblab.teaching.lessons.wording import in_language
from nblab.teaching.offline import offline_download
from nblab.views.shared.page import Page, Tab, tabs


def title(study: Study) -> str:
    lesson = lessons_of(study).get(study["lesson"])
    return in_language(lesson.title) if lesson else _("What would you like to learn, or to teach?")


def lessons(study: Study) -> Blocks:
    if lesson := lessons_of(study).get(study["lesson"]):
        yield from play(study, lesson)
        return
    if study["lesson"]:
        yield note(refusal("lesson", study["lesson"]), role="warning")
    yield from tabs(
        study, {"all": Tab(_("All lessons"), offline_download, catalogue), "mine": Tab(_("Make your own"), builder)}
    )


PAGE = Page(
    "lessons",
    message("Lessons"),
    title,
    lessons,
    shows_answers=False,
    complete=complete_link,
    is_live=True,
    is_personal=lambda study: True,
)
