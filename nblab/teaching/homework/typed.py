"""Numbers and lines of working as a student types them. The text is parsed, and never run as code."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from nbcore import InputError
from nbcore.messages import message, quoted

MAX_NUMBER_LENGTH = 200  # characters
MAX_LINE_LENGTH = 3000
MAX_POWER = 1000
MAX_EXACT_BITS = 5000  # a longer fraction goes on as a float
LARGEST = Fraction(10) ** 300  # so that every number is also a float
SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
VULGAR_FRACTION = re.compile("[¼½¾⅐-⅞]")
SIGNS = str.maketrans("−–⁄∕÷。·⋅∙∗*✕[]{}", "--///.××××××()()")
SPELLINGS = {"exp": "e^", "sqrt": "√", "根号": "√", "pi": "π", "x": "×", "××": "^"}
DIGITS = r"""(?P<digits> [0-9]+ (?:[.,][0-9]*)? | [.,][0-9]+ )
    (?: \s* (?: e | ×\s*10\s*\^ ) \s* (?P<bracket>\()? (?P<power> [+-]?[0-9]{1,3} ) (?(bracket)\)|(?![0-9.])) )?
    \s* (?P<percent> %)?"""
UNSIGNED = re.compile(DIGITS, re.VERBOSE)
SIGNED = re.compile(rf"(?P<sign>[+-]?){DIGITS}", re.VERBOSE)
THOUSANDS_OR_DECIMAL = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
EQUALS = re.compile("[=≈≃≅∝~]")
CONSTANTS = {"π": math.pi, "e": math.e}
IRRATIONAL = Fraction(1, 10**12)  # the relative unit of a root or an exponential


@dataclass(frozen=True)
class Typed:
    """A number, and the unit of its last digit: 0.25 has the unit 1/100, and the fraction 1/4 has the unit 0."""

    value: Fraction
    unit: Fraction


def parse_number(text: str) -> Typed:
    """A fraction, a decimal (with a point or a comma), a percentage, or scientific notation.

    >>> [float(parse_number(text).value) for text in ("3/8", "0,375", "３７．５％", "3.75 × 10^-1")]
    [0.375, 0.375, 0.375, 0.375]
    """
    _check_length(text, MAX_NUMBER_LENGTH)
    tidy = _tidy(text).lstrip("=≈~ ")
    if not all(SIGNED.fullmatch(part.strip()) for part in tidy.split("/", 1)):
        raise InputError(
            message("{text} is not one number; write it like 3/8, 0.375, 37.5% or 3.75e-1.", text=quoted(text))
        )
    return _capped(_side(tidy, text), tidy)


def parse_line(text: str) -> Typed:
    """A number, or arithmetic as it is written on paper. Before an equals sign there may be anything, such as a name.

    >>> [str(parse_line(text).value) for text in ("(2+1) / (6 + 3*1)", "(3/4)² × 4/10", "p(yes) = 3/4 = 0.75")]
    ['1/3', '9/40', '3/4']
    """
    _check_length(text, MAX_LINE_LENGTH)
    *earlier, last = [side.strip() for side in EQUALS.split(_tidy(text)) if side.strip()] or [""]
    result = _side(last, text)
    answer = _capped(result, last)
    for side in earlier:
        try:
            number = _side(side, text)
        except InputError:
            continue
        # A student may work with more digits than they write, or cut digits off.
        if abs(number.value - result.value) > number.unit + result.unit + abs(result.value) / 50:
            fields = {"text": quoted(text), "left": f"{float(number.value):.4g}", "right": f"{float(result.value):.4g}"}
            raise InputError(message("The sides of {text} differ: {left} is not {right}.", **fields))
        if answer.unit and not number.unit:
            answer = number
    return answer


def _check_length(text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(message("A number may have at most {most} characters.", most=most))


def _tidy(text: str) -> str:
    """One spelling for each sign. NFKC alone would read 10² as 102, and 1½ as 11/2."""
    text = SUPERSCRIPT.sub(r"^\g<0>", text)
    text = VULGAR_FRACTION.sub(r" \g<0>", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(SIGNS)
    for spelling, sign in SPELLINGS.items():
        text = text.replace(spelling, sign)
    return text.strip()


def _side(side: str, text: str) -> Typed:
    """One side of an equation, with all the rounding that its decimals may carry."""
    try:
        if found := SIGNED.fullmatch(side):
            number = _decimal(found, text)
            return _in_range(replace(number, value=-number.value) if found["sign"] == "-" else number)
        return _Arithmetic(side, text).whole()
    except InputError:
        raise
    except ZeroDivisionError:
        fault = message("{text} divides by zero; check its bottom.", text=quoted(text))
    except OverflowError:
        fault = message("{text} is out of range; use a size from 1e-300 to 1e300.", text=quoted(text))
    except (ValueError, RecursionError):
        fault = message(
            "{text} cannot be worked out; write it like 0.375, 3/4 × 1/2, (2 + 1) / 8 or √5.6.", text=quoted(text)
        )
    raise InputError(fault)


def _capped(number: Typed, side: str) -> Typed:
    """Short decimals in arithmetic, as in 2.5/7.5 with α = ½, are more often exact than rounded."""
    return number if SIGNED.fullmatch(side) else replace(number, unit=min(number.unit, abs(number.value) / 50))


def _decimal(found: re.Match[str], text: str) -> Typed:
    if THOUSANDS_OR_DECIMAL.fullmatch(found["digits"]) and not (found["power"] or found["percent"]):
        raise InputError(
            message(
                "The comma in {text} may mark thousands or decimals; leave it out, or use a point.", text=quoted(text)
            )
        )
    whole, _, decimals = found["digits"].replace(",", ".").partition(".")
    unit = Fraction(10) ** (int(found["power"] or 0) - len(decimals))
    if found["percent"]:
        unit /= 100
    return Typed(int(whole + decimals) * unit, unit)


def _in_range(number: Typed) -> Typed:
    if number.value and not 1 / LARGEST <= abs(number.value) <= LARGEST:
        raise OverflowError
    if max(number.value.denominator, number.unit.denominator).bit_length() > MAX_EXACT_BITS:
        return _inexact(float(number.value), float(number.unit))
    return number


def _inexact(value: float, unit: float = 0) -> Typed:
    return Typed(Fraction(value), Fraction(unit) + abs(Fraction(value)) * IRRATIONAL)


def _times(a: Typed, b: Typed) -> Typed:
    return _in_range(Typed(a.value * b.value, abs(a.value) * b.unit + abs(b.value) * a.unit))


def _raised(base: Typed, power: Typed) -> Typed:
    if abs(power.value) > MAX_POWER:
        raise OverflowError
    relative = abs(power.value * base.unit / base.value) if base.value else Fraction(0)
    if power.value.denominator == 1:
        value = base.value ** int(power.value)
        return _in_range(Typed(value, abs(value) * relative))
    result = math.pow(base.value, power.value)
    with suppress(ValueError):  # a base of 0
        relative += abs(Fraction(math.log(base.value))) * power.unit
    return _in_range(_inexact(result, result * float(relative)))


class _Arithmetic:
    """A method for each level of precedence. Whole numbers are exact, and decimals pass their rounding on."""

    def __init__(self, side: str, text: str) -> None:
        self.rest = side
        self.text = text
        self.has_root = "√" in side

    def whole(self) -> Typed:
        number = self._sum()
        if self.rest:
            raise ValueError(self.rest)
        return number

    def _take(self, signs: str) -> str:
        """The next character, if it is one of these."""
        sign = self.rest[:1]
        if not sign or sign not in signs:
            return ""
        self.rest = self.rest[1:].lstrip()
        return sign

    def _sum(self) -> Typed:
        total = self._product()
        while sign := self._take("+-"):
            term = self._product()
            value = total.value + term.value if sign == "+" else total.value - term.value
            total = _in_range(Typed(value, total.unit + term.unit))
        return total

    def _product(self) -> Typed:
        total = self._side_by_side()
        while sign := self._take("×/"):
            term = self._side_by_side()
            total = _times(total, term if sign == "×" else _raised(term, Typed(Fraction(-1), Fraction(0))))
        return total

    def _side_by_side(self) -> Typed:
        """As in 1 / 2√π, where the whole of 2√π divides."""
        total = self._signed()
        while self.rest.startswith(("(", "√", *CONSTANTS)):
            total = _times(total, self._signed())
        return total

    def _signed(self) -> Typed:
        if sign := self._take("+-"):
            number = self._signed()
            return replace(number, value=-number.value) if sign == "-" else number
        base = self._atom()
        return _raised(base, self._signed()) if self._take("^") else base

    def _atom(self) -> Typed:
        if self._take("("):
            number = self._sum()
            if not self._take(")"):
                raise ValueError(self.rest)
            return number
        if self._take("√"):
            number = self._atom()
            if self._take("π"):  # on paper, the bar of √2π covers both
                number = _times(number, _inexact(math.pi))
            return _raised(number, Typed(Fraction(1, 2), Fraction(0)))
        if name := self._take("".join(CONSTANTS)):
            return _inexact(CONSTANTS[name])
        found = UNSIGNED.match(self.rest)
        if not found:
            raise ValueError(self.rest)
        self.rest = self.rest[found.end() :].lstrip()
        number = _in_range(_decimal(found, self.text))
        is_whole = found["digits"].isdigit() and not found["percent"] and int(found["power"] or 0) >= 0
        is_rounded = self.has_root and number.value >= 100  # as a large variance or deviation is
        return replace(number, unit=Fraction(0)) if is_whole and not is_rounded else number
