"""A lesson's screens. A live figure needs only its counts; any other is drawn for each setting of its controls."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nblab.documents import (
    Block,
    Button,
    Columns,
    Figure,
    Gallery,
    Group,
    Live,
    Select,
    SelectMany,
    Slider,
    Toggle,
    Tool,
    b,
    guarded,
    note,
    say,
)
from nblab.documents.blocks import Deferred, on_screen
from nblab.documents.figures import PAGE_WIDTH
from nblab.documents.html import fragment, written
from nblab.documents.renaming import renamed
from nblab.language import _
from nblab.locale.names import names_of
from nblab.state.links.choices import Change, Choices
from nblab.state.storage.lessons import Lesson, Step
from nblab.state.study import Study
from nblab.teaching.lessons.parts import shown
from nblab.teaching.lessons.player import changes_from, with_controls
from nblab.teaching.lessons.questions import NOT_AN_ANSWER, Question, outcome
from nblab.teaching.lessons.wording import in_language, invited_by, script, script_after
from nblab.teaching.offline.following import following

# The views' own controls that are kept: those that take a demonstration a step further.
PLAYABLE = {"fed", "drawn", "redraw", "round", "edges", "superparent", "copies"}
PICKABLE = {"feature", "pair"}  # and what a click on a chart may change
MAX_POSITIONS = 24  # of one scene's controls, the nearest to the start first
MAX_REDRAWS = 2
MAX_SLIDER_STOPS = 21
TYPED = "\ue002"  # a private character, in whose place the player puts the number that was guessed


# A screen as pieces of HTML and charts. What many screens share is stored once.


@dataclass
class Store:
    """Distinct values, each known by its position.

    >>> store = Store()
    >>> store.add([1, 2]), store.add("a"), store.add([1, 2])
    (0, 1, 0)
    """

    positions: dict[str, int] = field(default_factory=dict)  # by each value's JSON

    def add(self, value: Any) -> int:
        """The position of a value, which is kept if it is new."""
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False, default=_plain)
        return self.positions.setdefault(text, len(self.positions))

    def to_json(self) -> str:
        """The list of all the values."""
        return f"[{','.join(self.positions)}]"


def _plain(number: Any) -> Any:
    return number.item()


def stored_view(blocks: Iterable[Block], store: Store) -> dict[str, Any]:
    """Its HTML, which has an empty element for each chart and each live figure; and those."""
    figures: list[Figure | Live] = []
    pieces = [store.add(html) for block in blocks if (html := _html(block, figures))]
    return {
        "html": pieces,
        "charts": [_chart(figure, store) for figure in figures if isinstance(figure, Figure)],
        "live": [store.add(json.loads(figure.to_json())) for figure in figures if isinstance(figure, Live)],
    }


def _html(block: Block, figures: list[Figure | Live]) -> str:
    """Controls are left to the toolbar, and folds are left out."""
    if isinstance(block, Figure | Live):
        figures.append(block)
        return "<nb-live></nb-live>" if isinstance(block, Live) else "<figure></figure>"
    if isinstance(block, Deferred):
        return ""
    if not isinstance(block, Group | Tool):
        return written(block, PAGE_WIDTH)
    children = block.instead if isinstance(block, Tool) else block.children()
    parts = [html for child in children if (html := _html(child, figures))]
    if len(parts) < 2:
        return "".join(parts)
    look = "columns" if isinstance(block, Columns) else "gallery" if isinstance(block, Gallery) else "stack"
    return f'<div class="{look}">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def _chart(figure: Figure, store: Store) -> dict[str, Any]:
    """A column at a time, since a move usually changes few of them."""
    frames = {
        name: store.add({column: store.add(cells) for column, cells in columns.items()})
        for name, columns in figure.columns().items()
    }
    return {"title": figure.title, "spec": store.add(figure.spec()), "frames": frames}


def record(name: str, lesson: Lesson, positions: int) -> str:
    """The lesson as the JSON that the player reads."""
    store = Store()
    scenes = [
        _Scene(name, lesson, number, revealed, store).recorded(positions)
        for number, step in enumerate(lesson.steps, 1)
        for revealed in ([False, True] if step.ask else [False])
    ]
    return f'{{"scenes":{json.dumps(scenes, ensure_ascii=False)},"store":{store.to_json()}}}'


@dataclass
class _Scene:
    """A step, before or after Reveal. A position is a setting of all its controls."""

    name: str
    lesson: Lesson
    number: int
    revealed: bool
    store: Store
    positions: dict[str, Choices] = field(default_factory=dict)
    drawn: dict[str, list[Block]] = field(default_factory=dict)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def start(self) -> Choices:
        place = {"lesson": self.name, "step": self.number, "reveal": self.revealed}
        return Choices({**self.step.scene(self.revealed).choices, **place})

    def recorded(self, positions: int) -> dict[str, Any]:
        """It has a screen, and its controls, for each position."""
        self._explore(positions)
        steps = len(self.lesson.steps)
        title = _("{number} of {steps}: {title}", number=self.number, steps=steps, title=in_language(self.step.title))
        return {
            "step": self.number,
            "revealed": self.revealed,
            "title": title,
            "question": self._question() if self.step.ask else None,
            "controls": [self.store.add(list(self._controls(choices))) for choices in self.positions.values()],
            "screens": [self._screen(choices) for choices in self.positions.values()],
        }

    def _blocks(self, choices: Choices) -> list[Block]:
        """Those of a position are needed three times."""
        key = _key(choices)
        if key not in self.drawn:
            study = Study(choices)
            view = self._view(study)
            blocks = filter(None, view) if choices == self.start else guarded(view)  # a lesson's own fault is raised
            self.drawn[key] = list(renamed(blocks, names_of(choices["data"])))
        return self.drawn[key]

    def _view(self, study: Study) -> Iterator[Block]:
        yield from with_controls(study, self.step, list(shown(study, self.step.scene(self.revealed))))

    def _screen(self, choices: Choices) -> int:
        study = Study(choices)
        changes = changes_from(self.step.scene(self.revealed), choices)
        words = script_after(changes, study, self.lesson, self.step)
        screen = stored_view(self._blocks(choices), self.store)
        screen["script"] = self.store.add(fragment(words or script(study, self.lesson, self.step)))
        screen["strayed"] = words is None
        if screen["live"] and words is not None:
            screen["following"] = following(study, self.lesson, self.step, changes, self.store.add)
        return self.store.add(screen)

    def _explore(self, most: int) -> None:
        waiting = [self.start]
        while waiting and len(self.positions) < most:
            choices = waiting.pop(0)
            if _key(choices) not in self.positions:
                self.positions[_key(choices)] = choices
                waiting += [after for _control, moves in self._moves(choices) for after in moves.values()]

    def _moves(self, choices: Choices) -> Iterator[tuple[Any, dict[Any, Choices]]]:
        """Each control that is kept, and the choices that each of its values leads to."""
        allowed = PLAYABLE | invited_by(self.step)
        for block in on_screen(self._blocks(choices)):
            moves = {value: choices.changed(change) for value, change in _changes(block).items()}
            changed = {name for after in moves.values() for name in {*after, *choices} if after[name] != choices[name]}
            if changed and changed <= (PICKABLE if isinstance(block, Figure) else allowed):
                yield block, {value: after for value, after in moves.items() if after["redraw"] <= MAX_REDRAWS}

    def _controls(self, choices: Choices) -> Iterator[dict[str, Any]]:
        """With the options that lead to a recorded position."""
        index = {key: position for position, key in enumerate(self.positions)}
        for control, moves in self._moves(choices):
            reached = {value: index[_key(after)] for value, after in moves.items() if _key(after) in index}
            if isinstance(control, Figure):
                yield {"kind": "chart", "label": control.title, "to": reached}
            elif isinstance(control, Button):
                if reached:
                    yield {"kind": "button", "label": control.label, "to": reached[None]}
            elif control.value in reached and len(reached) > 1:
                yield {
                    "kind": "slider" if isinstance(control, Slider) else "select",
                    "label": control.label,
                    "names": [_name_of(control, value) for value in reached],
                    "to": list(reached.values()),
                    "at": list(reached).index(control.value),
                }

    def _question(self) -> dict[str, Any] | None:
        """How to ask for a guess, and every sentence that can follow one."""
        question = Question.of(Study(self.start), self.lesson, self.step)
        if question.options:
            outcomes = [fragment(say(outcome(question, k))) for k in range(len(question.options))]
            return {"options": question.options, "outcomes": outcomes}
        if question.truth is None:
            return None
        guess, truth = b(TYPED + question.unit), question.written(question.truth)
        wrong = _("You guessed {guess}; the answer is {truth}.", guess=guess, truth=b(truth))
        return {
            "hint": question.hint,
            "isPercent": bool(question.unit),
            "limits": question.limits,
            "ranges": question.right_ranges,
            "unreadable": fragment(note(NOT_AN_ANSWER, role="warning")),
            "right": fragment(say(_("You guessed {guess}, which is right.", guess=guess))).split(TYPED),
            "wrong": fragment(say(wrong)).split(TYPED),
        }


def _key(choices: Choices) -> str:
    return json.dumps(dict(choices), sort_keys=True, default=str)


def _changes(block: Block) -> Mapping[Any, Change]:
    """What each value of a control does; nothing, if its values cannot be listed. A blank is left out."""
    if isinstance(block, Button):
        return {} if block.disabled else {None: block.change}
    if isinstance(block, Figure) and block.on_pick:
        keys = [key for frame in block.columns().values() for key in frame.get("_key", ())]
        return {key: block.on_pick({"_key": key}) for key in dict.fromkeys(keys)}
    if isinstance(block, Toggle):
        return {value: block.change(value) for value in (False, True)}
    if isinstance(block, Select) and not isinstance(block, SelectMany):
        return {value: block.change(value) for value in block.options if value != ""}
    if isinstance(block, Slider):
        return {value: block.change(value) for value in sorted({block.value, *_stops(block)})}
    return {}


def _stops(slider: Slider) -> Sequence[float]:
    """Of a long slider, evenly spaced ones."""
    if slider.stops:
        return slider.stops
    steps = round((slider.high - slider.low) / slider.step)
    stride = -(-(steps + 1) // MAX_SLIDER_STOPS)
    return [round(slider.low + i * slider.step, 10) for i in (*range(0, steps, stride), steps)]


def _name_of(control: Slider | Select | Toggle, value: Any) -> str:
    if isinstance(control, Toggle):
        return _("yes") if value else _("no")
    return control.name_of(value) if isinstance(control, Select) else f"{value:g}"
