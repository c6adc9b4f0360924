"""Every step of every lesson plays, and says only what is true."""

import re
from itertools import product
from pathlib import Path

import pytest
from views import control, show, words

from nbcore import InputError
from nblab.documents import Button, Control, Download, Figure, Live, Menu, Picture, Sentence, Table
from nblab.documents.blocks import unmarked
from nblab.documents.document import Document
from nblab.export_menu import add_as_step
from nblab.formats import FORMULA
from nblab.language import LANGUAGES, use_language
from nblab.pages import PAGES, blocks_of
from nblab.state.links.choices import Choices
from nblab.state.storage.lessons import MINE, keep_file, load_lessons, own_lessons, parse_lesson
from nblab.state.study import Study
from nblab.state.study.sources import DataSources
from nblab.teaching.lessons.questions import Question
from nblab.teaching.lessons.scenes import measure
from nblab.teaching.lessons.wording import filled, holds, laid_out, passages, scripted

LESSONS, FAULTS = load_lessons()
STEPS = [(name, number) for name, lesson in LESSONS.items() for number in range(1, len(lesson.steps) + 1)]
ONE_STEP = 'title = "Mine"\n{head}\n[[steps]]\ntitle = "One"\nshow = "priors"\n{step}\n'


def screen(choices, sources=None):
    return Document("", list(blocks_of(PAGES["lessons"], Study(choices, sources or DataSources()))))


def started(name, **before):
    choices = Choices(before)
    start = next(button for button in screen(choices).find(Button) if button.key == f"lesson-{name}")
    return choices.changed(start.change)


def test_every_lesson_is_short_and_says_what_it_teaches():
    assert not FAULTS
    assert all(3 <= len(lesson.steps) <= 6 and lesson.teaches and lesson.minutes for lesson in LESSONS.values())


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_steps_claims_are_true(name, number):
    lesson = LESSONS[name]
    step = lesson.steps[number - 1]
    study = scripted(Study(Choices({"lesson": name})), step.after)
    values = {}

    def value_of(key):
        return values.setdefault(key, measure(study, key, lesson.numbers[key]).value)

    assert step.claims
    assert [claim for claim in step.claims if not holds(claim, value_of, tolerance=5e-4)] == [], values
    prose = FORMULA.sub("", step.text + step.ask + step.answer)
    assert not re.search(r"(?<![a-z])\d", prose), "a number is typed, not computed"
    for scene in (step.before, step.after):
        study, values = scripted(study, scene), {}
        assert all(need.endswith("unchanged") or holds(need, value_of) for need in scene.needs or ())
    assert not step.ask or Question.of(study, lesson, step).truth is not None


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_plays_to_its_end(name):
    choices = Choices(PAGES["lessons"].complete({"lesson": name}))
    for step in LESSONS[name].steps:
        for revealed in [False, True] if step.ask else [False]:
            page = screen(choices)
            assert step.title in words(page)
            assert ("Answer:" in words(page)) == revealed
            assert page.find(Figure | Table | Live)
            assert not [s.text for s in page.find(Sentence) if s.role == "problem"]
            assert not re.search(r"\{\w+\}|cannot be|your change", FORMULA.sub("", words(page)))
            choices = choices.changed(next(b for b in page.find(Button) if b.key == "forward").change)
    assert choices["lesson"] != name


def script_of(page):
    return unmarked(next(block.text for block in page.find(Sentence) if block.role == "script"))


def test_the_script_keeps_its_numbers_under_a_change_that_it_cannot_follow():
    page = show("lessons", lesson="counts", step=4, classifier="tan")
    assert "has your change" in words(page)
    assert "0.8076" in script_of(page)


def test_the_script_follows_the_query():
    tastes = {"shortbread": 1, "lager": 0, "whiskey": 1, "porridge": 1, "football": 1}
    page = show("lessons", lesson="counts", step=4, query=tastes)
    scottish = 7 / 13 * 1 * 3 / 7 * 3 / 7 * 5 / 7 * 3 / 7
    english = 6 / 13 * 1 / 2 * 1 / 2 * 1 / 3 * 1 / 2 * 1 / 2
    assert f"{scottish / (scottish + english):.4f}" in script_of(page)
    assert "your change" not in words(page)


def test_a_sentence_gives_way_once_its_claim_fails():
    scottish = 7 * 1 / 9 * 4 / 9 * 4 / 9 * 6 / 9 * 5 / 9
    english = 6 * 4 / 8 * 4 / 8 * 3 / 8 * 4 / 8 * 4 / 8
    page = show("lessons", lesson="zero", step=2, reveal=True, guess="0", alpha=1)
    assert f"{scottish / (scottish + english):.4f}" in script_of(page)
    assert "exactly" not in script_of(page)
    assert "You guessed" not in words(page)
    assert "exactly 0" in script_of(
        show("lessons", lesson="zero", step=2, reveal=True, prior={"english": 0.1, "scottish": 0.9})
    )


@pytest.mark.parametrize(("lesson", "step"), [("counts", 3), ("melon-naive", 3), ("melon-laplace", 1)])
def test_a_figure_holds_back_the_posterior_that_is_asked_for(lesson, step):
    page = show("lessons", lesson=lesson, step=step)
    assert not {"sum", "answer"} & set(page.find(Live)[0].model["parts"])
    assert not re.search(r"0\.8076|0\.9987|log-odds", page.to_markdown())


def test_a_step_can_hold_back_one_chart_of_a_view():
    before, after = (show("lessons", lesson="melon-em", step=3, reveal=revealed) for revealed in (False, True))
    assert [figure.title for figure in before.find(Figure)] == ["The boundary in this round"]
    assert len(after.find(Figure)) == 2


@pytest.mark.parametrize("spoken", LANGUAGES)
def test_no_markup_is_left_in_any_lesson(spoken):
    """As Markdown, which is how the app draws words with formulas."""
    for name, lesson in LESSONS.items():
        for step, revealed in product(lesson.steps, (False, True)):
            for is_otherwise in (False, True):
                with use_language(spoken):
                    texts = [text for part in passages(step, revealed) for text in part.texts(is_otherwise)]
                    box = laid_out(*(filled(text, lesson.numbers, lambda name: "1") for text in texts))
                assert not re.search(r"[*{}$\\`_]", FORMULA.sub("", box.text)), (name, step.title)
                assert "****" not in Document("", [box]).to_markdown(), (name, step.title)


def test_the_list_has_a_picture_of_each_and_leaving_restores_what_the_visitor_had():
    assert len(screen(Choices({"data": "iris"})).find(Picture)) == len(LESSONS)
    inside = started("zero", data="iris", alpha=3)
    assert (inside["data"], inside["alpha"]) == ("scottish", 0)
    assert dict(inside.on_another_page()) == {"data": "iris", "alpha": 3}
    assert dict(inside.changed(control(screen(inside), "All lessons").change)) == {"data": "iris", "alpha": 3}


def test_a_guess_is_set_beside_the_truth():
    page = show("lessons", lesson="counts", step=3, reveal=True, guess=0.5)
    assert "You guessed 0.5; the answer is 0.8076." in words(page)
    assert "which is right" in words(show("lessons", lesson="linear", step=3, reveal=True, guess=2))


@pytest.mark.parametrize("guess", ["0.0909", "1/11", "9.09%", "0,091", "１／１１", "0.09", "1/10"])
def test_a_guess_is_right_however_it_is_written(guess):
    page = show("lessons", lesson="melon-laplace", step=2, reveal=True, guess=guess)
    assert ("which is right" in words(page)) == (guess not in ("0.09", "1/10"))


def built(typed):
    """A lesson of one step, after these have been entered in the builder."""
    sources = DataSources()
    (add,) = add_as_step(Study(Choices(), sources), PAGES["predict"])
    choices = Choices().changed(add.change)
    for label, text in {"Question (optional)": "Well?", **typed}.items():
        choices = choices.changed(control(screen(choices, sources), label).change(text))
    (lesson,) = own_lessons(sources.user_store).values()
    return lesson, Question.of(Study(), lesson, lesson.steps[0])


@pytest.mark.parametrize(("truth", "guess"), [("7/13", "0.538"), ("76.4%", "76.4"), ("-2", "−2"), ("0", "0")])
def test_the_lecturer_states_the_true_number(truth, guess):
    _lesson, question = built({"The true number": truth, "Answer": "12 rows say so."})
    assert question.is_right(question.read(guess))
    assert not question.is_right(question.read("7"))


def test_the_true_answer_is_never_guessed_from_a_sentence():
    typed = {"Choices, with ; between": "Yes; No", "Answer": "Nothing is left out, so yes"}
    assert built(typed)[1].truth is None
    assert built(typed | {"The right choice": "Yes"})[1].truth == 0
    with pytest.raises(InputError, match="about half"):
        built({"The true number": "about half"})


def test_braces_in_a_sentence_stay():
    lesson, _question = built({"Sentence": "The set {spam} or {0, 1}, and {"})
    assert filled(lesson.steps[0].text, lesson.numbers, str) == "The set {spam} or {0, 1}, and {"


def test_a_probability_is_guessed_from_0_to_1():
    question = Question.of(Study(Choices({"lesson": "counts"})), LESSONS["counts"], LESSONS["counts"].steps[2])
    assert [question.read(text) for text in ("0.8", "80", "-0.1")] == [0.8, None, None]


def test_the_lesson_in_the_docs_plays_and_a_broken_one_is_named(tmp_path, monkeypatch):
    docs = (Path(__file__).parents[4] / "docs/lessons.md").read_text("utf-8")
    (tmp_path / "tennis.toml").write_text(re.search(r"```toml\n(.*?)```", docs, re.DOTALL)[1], "utf-8")
    (tmp_path / "broken.toml").write_text('title = "No steps"')
    monkeypatch.setenv("NBLAB_LESSONS", str(tmp_path))
    (fault,) = load_lessons()[1]
    assert fault == (
        "The lesson broken.toml cannot be read. One of its keys is wrong: Object missing required field `steps`."
    )
    assert "0.7954" in words(show("lessons", lesson="tennis", reveal=True))


def test_a_lesson_uses_the_file_beside_it_and_formulas(tmp_path, monkeypatch):
    (tmp_path / "pets.csv").write_text("size,pet\nsmall,cat\nsmall,cat\nbig,cat\nbig,dog\n")
    head = 'file = "pets.csv"\nnumbers.cats = { of = "prior", class = "cat" }'
    text = r"text = 'From $5 to $10, $p(\text{cat}) = {cats}$.'"
    (tmp_path / "pets.toml").write_text(ONE_STEP.format(head=head, step=text))
    monkeypatch.setenv("NBLAB_LESSONS", str(tmp_path))
    page = show("lessons", lesson="pets")
    assert r"From \$5 to \$10, $p(\text{cat}) = {0.75}$" in page.to_markdown()
    assert page.to_html().count('display="inline"') == 1


@pytest.mark.parametrize("name", ["../outside.csv", "absent.csv"])
def test_a_lessons_file_must_lie_in_its_folder(tmp_path, name):
    (tmp_path / "outside.csv").write_text("a,b\n1,2\n")
    (tmp_path / "lessons").mkdir()
    with pytest.raises(InputError, match="not in the lesson's folder"):
        parse_lesson(ONE_STEP.format(head=f'file = "{name}"', step='text = ""'), tmp_path / "lessons")


def test_a_lesson_made_of_screens_can_be_downloaded_and_opened_again():
    sources = DataSources()
    choices = Choices({"data": "tennis", "alpha": 0})
    (add,) = add_as_step(Study(choices, sources), PAGES["predict"])
    choices = choices.changed(add.change)
    typed = {"Sentence": "Look $x^2$", "Question (optional)": "How likely?", "The true number": "0.795"}
    for label, text in typed.items():
        box = next(block for block in screen(choices, sources).find(Control) if block.label == label)
        choices = choices.changed(box.change(text))
    choices = choices.changed(control(screen(choices, sources), "Show the screen only on Reveal").change(True))
    saved = screen(choices, sources).find(Download)[0].content()

    elsewhere = DataSources()
    choices = Choices({"data": "iris", "view": "mine"}).changed(keep_file(elsewhere.user_store, saved.encode()))
    choices = choices.changed(control(screen(choices, elsewhere), "Play").change)
    assert (choices["lesson"], choices["data"], choices["alpha"]) == (MINE, "tennis", 0)
    assert "0.7954" not in words(screen(choices, elsewhere))
    shown = words(screen(choices.having(reveal=True, guess="0.5"), elsewhere))
    assert "Look $x^2$ How likely?" in shown
    assert "the answer is 0.795" in shown
    assert "0.7954" in shown


def test_own_lessons_are_listed_without_their_address_until_they_are_removed():
    sources = DataSources()
    for title in ("First", "Second"):
        (add,) = add_as_step(Study(Choices({"data": "tennis"}), sources), PAGES["predict"])
        choices = Choices({"data": "tennis"}).changed(add.change)
        choices = choices.changed(control(screen(choices, sources), "The lesson's title").change(title))
    sources.user_store.remove_tables()
    new_tab = Choices({"data": "iris"})
    listed = screen(new_tab, sources)
    assert re.findall("First|Second", words(listed))[:2] == ["Second", "First"]
    playing = new_tab.changed(control(listed, "Start (2 minutes)").change)
    assert PAGES["lessons"].title(Study(playing, sources)) == "Second"
    question, delete = next(menu for menu in listed.find(Menu) if menu.label == "Remove").opened()
    assert "Second" in question.text
    assert choices.changed(delete.change)["draft"] is None
    assert [lesson.title for lesson in own_lessons(sources.user_store).values()] == ["First"]
    assert len(sources.user_store.arrivals()) == 2  # the versions of the first


@pytest.mark.parametrize("content", [b"\xff\xfe", b"title = ", b'title = 3\nsteps = ["a"]', b"#" * 300_000])
def test_a_file_that_is_no_lesson_is_refused(content):
    with pytest.raises(InputError, match="lesson"):
        keep_file(DataSources().user_store, content, "mine.toml")
