"""How a link's text becomes a value. A parser raises ValueError or KeyError on text that it cannot use."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite
from typing import Any


@dataclass(frozen=True)
class Number:
    """Reads a number within a range."""

    low: float
    high: float
    step: float = 1  # a step of 1 means whole numbers
    stops: tuple[float, ...] = ()  # where a slider rests, if not evenly

    def __call__(self, text: str) -> float:
        value = float(text)
        if not self.low <= value <= self.high or (self.step == 1 and value % 1):
            raise ValueError
        return int(value) if value.is_integer() else value


@dataclass(frozen=True)
class NumberOr(Number):
    """Reads a number within a range, or one word."""

    word: str = ""

    def __call__(self, text: str) -> Any:
        return text if text == self.word else super().__call__(text)


def flag(text: str) -> bool:
    return {"1": True, "true": True, "0": False, "false": False}[text.lower()]


def digest(text: str) -> str | None:
    """The name of something that a visitor made. A flag is read too: 1 names nothing that is kept."""
    if re.fullmatch("[0-9a-f]{12}", text):
        return text
    return "1" if flag(text) else None


def one_of(*options: str) -> Callable[[str], str]:
    return lambda text: options[options.index(text)]


def model_id(text: str) -> str:
    """A model's id, which a link may also give as the model's English name.

    >>> model_id("logistic regression"), model_id("tan")
    ('logistic', 'tan')
    """
    return {"naive Bayes": "naive", "logistic regression": "logistic", "TAN": "tan"}.get(text, text)


def _fits(value: Any, shape: Any) -> bool:
    """Whether JSON has a shape such as [str] or {str: float}."""
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(item, shape[str]) for item in value.values())
    if isinstance(shape, tuple):
        return any(_fits(value, option) for option in shape)
    return type(value) in (int, float) and isfinite(value) if shape is float else isinstance(value, shape)


def json_of(shape: Any) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        value = json.loads(text)
        json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair is valid JSON, but no text
        if not _fits(value, shape):
            raise ValueError
        return value

    return parse


def encode(value: Any) -> str:
    """A value as a link holds it.

    >>> encode(True), encode(2.0), encode({"age": "binned"})
    ('1', '2', '{"age":"binned"}')
    """
    if isinstance(value, str):
        return value
    if isinstance(value, bool | float) and float(value).is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_plain)


def _plain(value: Any) -> Any:
    """A NumPy number as Python's own, and anything else, such as a date, as its text."""
    return value.item() if hasattr(value, "item") else str(value)
