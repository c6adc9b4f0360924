"""Every step of every lesson plays, and says only what is true."""

import re

import pytest
from app_runs import ROOT, address, charts, choose, click, control, text, upload, visit

from nbui.lab import Lab
from nbui.lesson_files import load_lessons
from nbui.measures import measure

LESSONS, FAULTS = load_lessons()
STEPS = [(name, number) for name, lesson in LESSONS.items() for number in range(1, len(lesson.steps) + 1)]


def holds(claim, value_of):
    """Whether a claim such as "smoothed < exact" or "exact = 0.8076" is true."""
    left, sign, right = claim.split()
    a, b = (value_of(side) if side.isidentifier() else float(side) for side in (left, right))
    return {"<": a < b, ">": a > b, "=": a == b or abs(a - b) < 5e-4}[sign]


def test_there_are_ten_short_lessons():
    assert not FAULTS
    assert len(LESSONS) == 10
    assert all(3 <= len(lesson.steps) <= 6 for lesson in LESSONS.values())


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_steps_claims_are_true(name, number):
    lesson, step = LESSONS[name], LESSONS[name].steps[number - 1]
    lab, values = Lab(step.after.choices), {}

    def value_of(key):
        return values.setdefault(key, measure(lab, key, lesson.numbers[key])[0])

    assert step.claims
    assert [claim for claim in step.claims if not holds(claim, value_of)] == [], values
    assert not re.search(r"(?<![a-z])\d", step.text + step.ask + step.answer), "a number is typed, not computed"


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_plays_to_its_end(name):
    app = visit("lessons", lesson=name)
    for step in LESSONS[name].steps:
        assert step.title in text(app)
        if step.ask:
            assert "Guess:" in text(app)
            click(app, "Reveal")
        assert charts(app) or step.after.show == "dot-product"
        assert not re.search(r"\{\w+\}|cannot be|your change", text(app))
        app.button(key="forward").click().run()
    assert address(app).get("lesson") != name


def test_leaving_the_script_and_coming_back():
    app = choose(visit("lessons", lesson="counts", step=4), alpha=10)
    assert "your change: Smoothing α = 10" in text(app)
    assert "1440/1783" not in text(app)
    assert "1440/1783" in text(click(app, "Undo my changes"))


def test_doing_what_a_step_asks_is_not_leaving_it():
    app = visit("lessons", lesson="counts", step=4)
    control(app, "selectbox", "football").set_value(1).run()
    assert "football = 1" in text(app)
    assert "your change" not in text(app)


def test_leaving_the_lessons_restores_what_the_visitor_had():
    app = visit("lessons", data="iris", alpha=3)
    app.button(key="lesson zero").click().run()
    assert address(app)["data"] == "scottish"
    assert address(click(app, "All lessons")) == {"data": "iris", "alpha": "3"}


def test_choosing_ones_own_file_again_after_a_lesson_restores_its_settings():
    app = choose(upload(visit("lessons"), "x,z,y\n1.5,3,a\n2,5,a\n4,1,b\n6,2,b\n"), families={"z": "ignore"}, alpha=3)
    before = address(app)
    app.button(key="lesson counts").click().run()
    control(app, "selectbox", "Dataset").set_value("upload").run()
    assert address(app) == before


def test_the_lesson_in_the_docs_plays_and_a_broken_one_is_named(tmp_path, monkeypatch):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "tennis.toml").write_text(example, "utf-8")
    (tmp_path / "broken.toml").write_text('title = "No steps"')
    monkeypatch.setenv("NBLAB_LESSONS", str(tmp_path))
    assert "broken.toml cannot be read. It lacks the key 'steps'" in text(visit("lessons"))
    assert "0.7954" in text(visit("lessons", lesson="tennis", reveal=True))
