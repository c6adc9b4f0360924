"""Numbers, lists and formulas within text. Zero, infinity and "undefined" are written as such."""

import os
import re
import shlex
from collections.abc import Callable, Iterable
from math import exp, floor, isinf, isnan, log
from typing import Any

from nbcore.messages import listed
from nblab.language import _, translate

# Pandoc's rule, which leaves prices alone: no space just inside the signs, and no digit after the second.
FORMULA = re.compile(r"\$(?=\S)([^$\n]*[^$\s])\$(?!\d)")


def number(x: float | None, digits: int = 4, sign: bool = False) -> str:
    if x is None or isnan(x):
        return _("undefined")
    size = abs(x)
    if isinf(x):
        text = "∞"
    elif 10 ** (digits - 1) <= size < 1e12:
        text = f"{size:,.0f}"
    else:
        text = f"{size:.{digits}g}"
    if x < 0:
        return f"−{text}"
    return f"+{text}" if sign and x > 0 else text


def tidy_zero(x: Any) -> Any:
    """What is left of two equal logarithms after rounding is 0."""
    return x * (abs(x) > 1e-12) + 0.0


def from_log(log_x: float, digits: int = 4) -> str:
    """A number from its logarithm, however small."""
    if not -700 < log_x < 700 and not isinf(log_x):
        power = floor(log_x / log(10))
        return f"{exp(min(log_x - power * log(10), log(10))):.2f}e{power}" if abs(power) < 1e12 else _("almost 0")
    return number(exp(log_x), digits)


def chance(log_proba: Any, k: int) -> str:
    """One class's probability. It reads 0 or 1 only if it is exactly that."""
    log_p = float(log_proba[k])
    if log_p < log(0.0005):
        return from_log(log_p, 3)
    if log_p > log(0.99995):
        return "1" if sum(not isinf(other) for other in log_proba) == 1 else "> 0.9999"
    return f"{exp(log_p):.4f}"


def percent(share: float) -> str:
    return _("undefined") if isnan(share) else f"{share:.1%}"


def capital(text: str) -> str:
    text = translate(text)
    return text[:1].upper() + text[1:]


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listing(items: Iterable[Any], most: int = 5) -> str:
    """The items in one phrase, with the commas and the "and" of the visitor's language."""
    return translate(listed(items, most))


def cell(value: Any) -> str:
    """Any cell, as a tooltip shows it."""
    if isinstance(value, float):
        return number(value, 6)
    return "" if value is None else str(translate(value))


def shell_words(*words: str) -> str:
    """The words as they are typed into this computer's shell, which on Windows is cmd.exe."""
    return " ".join(map(_quoted_for_cmd if os.name == "nt" else shlex.quote, words))


def _quoted_for_cmd(word: str) -> str:
    """An inner quote is doubled. After a backslash it would end the quoting for cmd.exe, which then obeys & and >."""
    if re.fullmatch(r"[\w./:=-]+", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'


def latex(x: float, digits: int = 4) -> str:
    text = number(x, digits).replace("−", "-").replace(",", "{,}")
    if isnan(x):
        return rf"\text{{{text}}}"
    if isinf(x):
        return text.replace("∞", r"\infty")
    mantissa, _e, power = text.partition("e")
    return rf"{mantissa} \times 10^{{{int(power)}}}" if power else text


def by_parts(text: str, words: Callable[[str], str], formula: Callable[[str], str]) -> str:
    """
    >>> by_parts("from $5 to $10, $x$", str.upper, "<{}>".format)
    'FROM $5 TO $10, <x>'
    """
    parts = FORMULA.split(text)
    return "".join(formula(part) if i % 2 else _spaced(part, words) for i, part in enumerate(parts))


def _spaced(part: str, words: Callable[[str], str]) -> str:
    """Escaping trims a text, but the spaces beside a formula must stay."""
    if not part.strip():
        return part
    return part[: len(part) - len(part.lstrip())] + words(part.strip()) + part[len(part.rstrip()) :]
