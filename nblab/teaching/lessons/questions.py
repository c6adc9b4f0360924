"""A step's question: what counts as an answer to it, and whether that is right."""

from dataclasses import dataclass
from math import floor, isfinite, log10
from unicodedata import normalize

from nbcore import InputError
from nbcore.messages import message
from nblab.documents import Blocks, Tabs, TextBox, b, note, say
from nblab.formats import number
from nblab.language import _
from nblab.state.links.params import PARAMS
from nblab.state.storage.lessons import Lesson, Step
from nblab.state.study import Study
from nblab.teaching.homework.typed import parse_number
from nblab.teaching.lessons.scenes import measure
from nblab.teaching.lessons.wording import in_language, scripted

MAX_GUESS = 1e15
PROBABILITIES = ("prior", "probability", "conditional", "copied_probability", "threshold")  # among the measures
NOT_AN_ANSWER = message(
    "That is not an answer to this question. Enter a number, and a probability as 0.75, 3/4 or 75%."
)


@dataclass(frozen=True)
class Question:
    """An answer is a number, or else the position of one of `options`."""

    options: tuple[str, ...] = ()
    truth: float | None = None
    unit: str = ""
    is_probability: bool = False

    @classmethod
    def of(cls, study: Study, lesson: Lesson, step: Step) -> "Question":
        """A step's question, with its true answer if it has one."""
        if step.options:
            return cls(tuple(map(in_language, step.options)), step.options.index(step.right) if step.right else None)
        if not isinstance(step.guess, str):
            return cls(truth=step.guess)
        if step.guess not in lesson.numbers:
            return cls.stated(step.guess) if step.guess else cls()
        found = measure(scripted(study, step.after), step.guess, lesson.numbers[step.guess])
        if found.written.endswith("%"):
            return cls(truth=100 * found.value, unit="%")
        return cls(truth=found.value, is_probability=lesson.numbers[step.guess]["of"] in PROBABILITIES)

    @classmethod
    def stated(cls, text: str) -> "Question":
        """The question whose true answer its author has typed. Raises InputError unless that is one number.

        >>> Question.stated("3/4").truth, Question.stated("76.4%").written(76.4)
        (0.75, '76.4%')
        """
        value = parse_number(text).value
        if "%" in normalize("NFKC", text) and 0 <= value <= 1:
            return cls(truth=float(100 * value), unit="%")
        return cls(truth=float(value))

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the greatest number that is an answer."""
        if self.unit:
            return 0, 100
        return (0, 1) if self.is_probability else (-MAX_GUESS, MAX_GUESS)

    @property
    def hint(self) -> str:
        """What stands in the empty box."""
        if self.unit:
            return _("Your guess, in per cent")
        return _("Your guess, from 0 to 1") if self.is_probability else _("Your guess, as a number")

    def read(self, text: str | None) -> float | None:
        """The answer that a text stands for, if it is one.

        >>> [Question(unit="%").read(text) for text in ("75", "75%", "3/4", "three")]
        [75.0, 75.0, 75.0, None]
        """
        try:
            answer = parse_number(text or "").value
        except InputError:
            return None
        if self.options:
            return int(answer) if answer in range(len(self.options)) else None
        if self.unit and {"%", "/", "⁄"} & set(normalize("NFKC", text or "")):
            answer *= 100
        low, high = self.limits
        return float(answer) if low <= answer <= high else None

    @property
    def takes_answers(self) -> bool:
        """An open question is only talked about."""
        return bool(self.options) or self.truth is not None

    @property
    def right_ranges(self) -> list[tuple[float, float]]:
        """A whole number must be met. Any other may be off in its fourth digit, or be rounded to two."""
        truth = self.truth
        if truth is None or not isfinite(truth):
            return []
        if float(truth).is_integer():
            return [(truth, truth)]
        margin = 0.5001 * 10.0 ** (floor(log10(abs(truth))) - 2)
        rounded = float(f"{truth:.2g}")
        is_certainty = rounded == (100 if self.unit else 1)
        return [(truth - margin, truth + margin), *([] if is_certainty else [(rounded, rounded)])]

    def is_right(self, answer: float) -> bool:
        """
        >>> [Question(truth=1 / 11).is_right(guess) for guess in (0.0909, 0.091, 0.09, 0.1)]
        [True, True, False, False]
        """
        return any(low <= answer <= high for low, high in self.right_ranges)

    def written(self, answer: float) -> str:
        """An answer in words."""
        return self.options[int(answer)] if self.options else number(answer) + self.unit


def own_guess(study: Study, question: Question) -> Blocks:
    """For someone who works alone."""
    answer = question.read(study["guess"])
    if not study["reveal"] and question.takes_answers:
        yield _answer_box(question, study["guess"])
    if study["guess"] and answer is None:
        yield note(NOT_AN_ANSWER, role="warning")
    elif study["reveal"] and answer is not None:
        yield say(outcome(question, answer))


def _answer_box(question: Question, guess: str | None) -> Tabs | TextBox:
    words: dict = {"label": PARAMS["guess"].label, "help": PARAMS["guess"].help, "hide_label": True}
    words["store"] = lambda new: {"guess": None if new is None else str(new)}
    if question.options:
        return Tabs(options=dict(enumerate(question.options)), value=question.read(guess), **words)
    return TextBox(value=guess or "", placeholder=question.hint, width=300, **words)


def outcome(question: Question, answer: float) -> str:
    guess = b(question.written(answer))
    if question.truth is None:
        return _("You guessed {guess}.", guess=guess)
    if question.is_right(answer):
        return _("You guessed {guess}, which is right.", guess=guess)
    return _("You guessed {guess}; the answer is {truth}.", guess=guess, truth=b(question.written(question.truth)))
