"""What a step says. Its numbers follow the visitor's changes for as long as its sentences stay true."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from math import isclose
from typing import Any

from nbcore import InputError
from nbcore.messages import message
from nblab.documents import Sentence, b, say
from nblab.formats import FORMULA, by_parts
from nblab.language import _, translate
from nblab.state.links.choices import Choices
from nblab.state.storage.lessons import PLACEHOLDER, UNCHANGED, Lesson, Scene, Step
from nblab.state.study import Study
from nblab.teaching.lessons.scenes import Measured, measure

# The link parameters that the gestures on a live figure change, by the kind of gesture.
GESTURES = {"alpha": ("alpha",), "prior": ("prior",), "query": ("query", "row", "held"), "edit": ("edited",)}


def in_language(text: str) -> str:
    """Our own lessons are in the catalogues; anyone else's text comes back as it is."""
    return translate(message(text)) if text else ""


def scripted(study: Study, scene: Scene, changes: Mapping[str, Any] | None = None) -> Study:
    """The study of a scene's own choices."""
    return Study(Choices({**scene.choices, "lesson": study["lesson"], **(changes or {})}), study.sources)


def filled(text: str, names: Collection[str], written: Callable[[str], str]) -> str:
    """A text with the numbers that it names. Any other braces stay as they are.

    >>> filled("Of {a, b} and {c}, $x = {n}$.", ["n"], lambda name: "5%")
    'Of {a, b} and {c}, $x = {5\\\\%}$.'
    """

    def with_numbers(part: str, wrapped: Callable[[str], str]) -> str:
        return PLACEHOLDER.sub(lambda match: wrapped(written(match[1])) if match[1] in names else match[0], part)

    def words(part: str) -> str:
        return with_numbers(re.sub(r"\*\*(.+?)\*\*", lambda match: b(match[1]), part), b)

    def formula(latex: str) -> str:
        return "${}$".format(re.sub(r"(?<=\d)%", r"\\%", with_numbers(latex, "{{{}}}".format)))

    return by_parts(" ".join(in_language(text).split()), words, formula)


def holds(claim: str, value_of: Callable[[str], float], tolerance: float = 0) -> bool:
    """Whether a claim such as "smoothed < exact" or "exact = 0" is true."""
    left, sign, right = claim.split()
    first, second = (value_of(side) if side.isidentifier() else float(side) for side in (left, right))
    if sign == "=":
        return isclose(first, second, abs_tol=tolerance)
    return first < second if sign == "<" else first > second


@dataclass(frozen=True)
class Passage:
    """Words about one scene: a step's text and its question, or else its answer."""

    scene: Scene
    text: str
    ask: str | None  # an answer has none
    invited: Collection[str] = ()  # the parameters of the step's own controls
    pinned: Collection[str] = ()  # those that Reveal has set since, so that a change of them is not about this scene

    def texts(self, is_otherwise: bool) -> list[str]:
        """Its question stays, whichever text stands before it."""
        text = self.scene.otherwise if is_otherwise else self.text
        return [text] if self.ask is None else [text, self.ask]

    def follows(self, name: str) -> bool:
        """Only an author who has said what the words need vouches for them under the gestures."""
        is_gesture = any(name in names for names in GESTURES.values())
        return name in self.invited or (is_gesture and self.scene.needs is not None)


def invited_by(step: Step) -> set[str]:
    """The parameters that the step's own controls change."""
    return {name for control in step.controls for name in GESTURES.get(control, [control])}


def passages(step: Step, revealed: bool) -> list[Passage]:
    invited = invited_by(step)
    if not (revealed and step.ask):
        return [Passage(step.before, step.text, step.ask, invited)]
    pinned = {name for name, value in step.after.choices.items() if value != step.before.choices.get(name)}
    return [Passage(step.before, step.text, step.ask, invited, pinned), Passage(step.after, step.answer, None, invited)]


def script(study: Study, lesson: Lesson, step: Step) -> Sentence:
    """The step's words, as they are written."""
    words = script_after({}, study, lesson, step)
    assert words is not None
    return words


def script_after(changes: Mapping[str, Any], study: Study, lesson: Lesson, step: Step) -> Sentence | None:
    """The step's words under the visitor's changes, or None if they cannot be kept true."""
    said = [_said(study, lesson, passage, changes) for passage in passages(step, study["reveal"])]
    return None if None in said else laid_out(*(text for texts in said for text in texts or ()))


def _said(study: Study, lesson: Lesson, passage: Passage, changes: Mapping[str, Any]) -> list[str] | None:
    changes = {name: value for name, value in changes.items() if name not in passage.pinned}
    if not all(map(passage.follows, changes)):
        return None
    measured = partial(_measured, scripted(study, passage.scene, changes), lesson)

    def is_met(need: str) -> bool:
        if need.endswith(UNCHANGED):
            return changes.keys().isdisjoint(GESTURES[need.removesuffix(UNCHANGED)])
        return holds(need, lambda name: measured(name).value)

    try:
        stands = not changes or all(map(is_met, passage.scene.needs or ()))
        if not (stands or passage.scene.otherwise):
            return None
        texts = passage.texts(is_otherwise=not stands)
        return [filled(text, lesson.numbers, lambda name: measured(name).written) for text in texts]
    except InputError:
        if changes:  # such as an edit that has removed the level which the text counts
            return None
        raise


def _measured(study: Study, lesson: Lesson, name: str) -> Measured:
    return measure(study, name, lesson.numbers[name])


def laid_out(text: str, ask: str, answer: str | None = None) -> Sentence:
    """A step's box: its text, and then the question to guess at, or the answer to it."""
    if answer is not None:
        lines = [say(text, ask).text, say(b(_("Answer:")), answer).text]
    else:
        lines = [text, ask and say(b(_("Guess:")), ask).text]
    whole = "\n".join(filter(None, lines))
    return Sentence(whole, "script", has_formulas=bool(FORMULA.search(whole)))
