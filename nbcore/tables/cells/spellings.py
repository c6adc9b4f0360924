"""How people spell a missing value, a level and a date."""

import contextlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.messages import listed, message, quoted
from nbcore.tables.arrays import among, matches

_ERRORS = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV #WERT! #BEZUG! #ZAHL! #VALEUR! #¡DIV/0!"
)
ANYWHERE = {"", "?", "？", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "<NA>", "\\N", "#N/D", *_ERRORS.split()}
# Among words these can be levels: no pain, a minus, sodium.
_WORDS = ["na", "n.a.", "n/a", "nan", "none", "null", "nil", "missing", "unknown", "n.d.", "nd", "k.a.", "无", "缺失"]
AMONG_NUMBERS = {
    *ANYWHERE,
    *(spell(word) for word in _WORDS for spell in (str.lower, str.capitalize, str.upper)),
    *["-", "--", "---", "–", "—", ".", "..", "...", "…", "*", "/", "??", "~"],
}
# What a loader may have turned into a boolean, under the way that a boolean is written.
BOOLEANS = {"true": ("true", "t", "yes", "y", "on", "1"), "false": ("false", "f", "no", "n", "off", "0")}
_NOT_CODES = {"YES", "NO", "UP", "OK", "ON", "OFF", "LOW", "MED", "MID", "POS", "NEG"}

LONGEST_WORD = 25  # bytes; longer values may be texts, which depends on how often they occur
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # AA, Aa and aa differ, as A and a do

NAMED_A_DATE = re.compile(r"(?i:(?<![a-z])(date|datum|dob|fecha)(?![a-z]))|[a-z]Date|日期")
_ZONE = r"(?: ?(?:z|[a-z]{1,3}t|utc)\b)?(?: ?[+-]\d\d(?::?\d\d)?)?"
_CLOCK = rf"(?i)(?:t|,? +| at )(?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d(?:\.\d+)?))?(?: ?(?P<half>[ap])\.?m\.?)?{_ZONE}"
_DIGITS = re.compile(  # strict, since 1.2.10 and 12-2031 are no dates
    r"\d{4}([/-]|\. ?)\d\d?\1\d\d?\.?|\d\d?([/-]|\. ?)\d\d?\2\d{4}|\d\d?/\d\d?/\d\d|\d\d[.-]\d\d[.-]\d\d"
    r"|(19|20)\d\d[/-](0[1-9]|1[0-2])|(0[1-9]|1[0-2])/(19|20)\d\d"
)
_WORDED = re.compile(r"(?=.*([^\W\d]{3}|[年년]))(.*\b(19|20)\d\d(\D|$)|\d\d?[ /-]\D+[ /-]\d\d$|\D+ \d\d?, \d\d$)")
_SPARE = r"(?i)(星期|周).|.曜日|.요일|([上下]午|\d+[时時点시]).*|\d+ ?[ap]m$"  # weekdays, and times that are dropped
_FILLERS = "st nd rd th of the on at de del le er den am um 年 月 日 号 년 월 일"
_MONTHS = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
)
_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag mo di mi do fr sa so",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
    "segunda terça quarta quinta sexta sábado domingo feira",
)
_FORMATS = "%Y %m %d|%d M%m %Y|M%m %d %Y|%Y M%m %d|%d M%m %y|M%m %d %y|%y %m %d|%Y %m|%m %Y|M%m %Y"


def is_gap(cell: str) -> bool:
    """Whether the cell would be a missing value among numbers."""
    return cell in AMONG_NUMBERS


def spellings(missing: Iterable[str]) -> tuple[str, ...]:
    """A user's marks of missing values, tidied as cells are."""
    return tuple(
        sorted({unicodedata.normalize("NFC", mark.encode(errors="replace").decode().strip()) for mark in missing})
    )


def are_codes(values: pa.Array) -> bool:
    """Whether distinct values are like EU and AS, so that NA is one of them; not like M and F, or YES and NO."""
    if values.nbytes > 20 * len(values) + 100:
        return False
    values = values.filter(~among(values, {"NA", *ANYWHERE})).drop_null()
    if not len(values) or not matches(values, "[A-Z][A-Z0-9]{1,4}").all():
        return False
    return bool((matches(values, ".{2,3}") & ~among(values, _NOT_CODES)).any())


def commonest_spellings(values: pa.Array, counts: np.ndarray, missing: set[str]) -> tuple[str, ...]:
    """One spelling for each level among a column's distinct values; none if they are not levels."""
    if _are_texts(values, counts):
        return ()
    chosen: dict[str, str] = {}
    for value in values.take(np.argsort(-counts, kind="stable")).drop_null().to_pylist():
        if value not in missing:
            chosen.setdefault(spelling_key(value), value)
    return tuple(chosen.values())


def respelt(values: pa.Array, levels: tuple[str, ...]) -> tuple[pa.Array, str]:
    """Each value in its level's spelling, and a list of what changed."""
    if not levels or pc.all(pc.is_in(values.drop_null(), pa.array(levels, values.type)), min_count=0).as_py():
        return values, ""
    chosen = {spelling_key(level): level for level in levels}
    before = values.to_pylist()
    after = [value and chosen.get(spelling_key(value), value) for value in before]
    changes = {old: new for old, new in zip(before, after, strict=True) if old != new}
    told = [message("{old} as {new}", old=quoted(old), new=quoted(new)) for old, new in changes.items()]
    return pa.array(after, values.type), listed(told)


def by_unique_key(values: Iterable[Any], key: Callable[[Any], Any]) -> dict[Any, Any]:
    """The values by their keys, less those that share one: a match with them would be a guess."""
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return {found: group[0] for found, group in groups.items() if len(group) == 1}


def _are_texts(values: pa.Array, counts: np.ndarray) -> bool:
    """Messages and identifiers are left as typed."""
    mostly_distinct = 2 * len(values) > counts.sum()
    long = (pc.mean(pc.binary_length(values)).as_py() or 0) > LONGEST_WORD
    return len(values) > 50_000 or (mostly_distinct and (long or len(values) > 200)) or (long and len(values) > 2000)


def spelling_key(spelling: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", spelling).split())
    plain = plain[:-1] if plain[-1:] in (".", "。") and plain[-2:-1].isalpha() else plain
    folded = plain.casefold()
    return plain if len(plain) == 1 or _GENOTYPE.fullmatch(folded) else folded


# Dates. Each is respelt as numbers between spaces, with `M` before a month that was a word, and pandas reads that.


def _tokens(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower())))


@cache
def _vocabulary() -> dict[str, str]:
    """What each word of a date is respelt as. Names may be cut short, and lack their accents."""
    names = [(words, "") for words in (*_WEEKDAYS, _FILLERS)]
    names += [(name, f"M{number}") for year in _MONTHS for number, name in enumerate(year.split(), 1)]
    return {word[:end]: respelt for name, respelt in names for word in _tokens(name) for end in range(3, 12)}


def _respelt(cell: str) -> str:
    """The day, without the time; "" if it is none."""
    day = re.sub(_SPARE, "", re.sub(_CLOCK, "", unicodedata.normalize("NFKC", cell))).strip()
    tokens = _tokens(day) if _DIGITS.fullmatch(day) or _WORDED.match(day) else []
    plain = " ".join(filter(None, (token if token.isdigit() else _vocabulary().get(token, "?") for token in tokens)))
    return plain if re.fullmatch(r"M?\d+( M?\d+){1,2}", plain) else ""


def is_date(cell: str) -> bool:
    return 6 <= len(cell) < 60 and bool(_respelt(cell))


def guess_day_first(values: pa.Array) -> tuple[bool, bool]:
    """Whether the day comes before the month, and whether the dates leave no doubt about it."""
    parts = pc.extract_regex(values, r"^(?P<a>\d\d?)(?P<mark>[/.-]) ?(?P<b>\d\d?)[/.-]").drop_null()
    if not len(parts):
        return False, True
    first, second = (pc.max(parts.field(part).cast(pa.int8())).as_py() for part in "ab")
    return first > 12 or (second <= 12 and parts.field("mark")[0].as_py() == "."), max(first, second) > 12


def timestamps(column: pd.Series) -> np.ndarray:
    """A column of dates, typed or as text, as datetime64; NaT where a value is none."""
    values = pa.array(column.astype("str").to_numpy(na_value=None), pa.string())
    return parse_dates(values, guess_day_first(values)[0])


def parse_dates(values: pa.Array, day_first: bool) -> np.ndarray:
    """Each value as the time that its clock showed, whatever the zone; NaT where it is none."""
    with contextlib.suppress(ValueError):
        return pd.to_datetime(values.to_pandas(), format="ISO8601").dt.tz_localize(None).to_numpy("datetime64[us]")
    codes, days = pd.factorize(pc.replace_substring_regex(values, _CLOCK, "").fill_null("").to_pandas())
    days, dates = days.map(_respelt), np.full(len(days), np.datetime64("NaT", "us"))
    orders = ["%d %m", "%m %d"] if day_first else ["%m %d", "%d %m"]
    for spelling in [f"{order} {year}" for order in orders for year in ("%Y", "%y")] + _FORMATS.split("|"):
        dates[np.isnat(dates)] = pd.to_datetime(days[np.isnat(dates)], format=spelling, errors="coerce").to_numpy()
    *clock, half = (pc.if_else(pc.equal(part, ""), None, part) for part in pc.extract_regex(values, _CLOCK).flatten())
    hour, minute, second = (part.cast(pa.float64()).fill_null(0).to_numpy() for part in clock)
    half = pc.ascii_lower(half).fill_null("").to_numpy(zero_copy_only=False)
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    return dates[codes] + np.round(1e6 * (3600 * hour + 60 * minute + second)).astype("timedelta64[us]")


def numbered_dates(numbers: np.ndarray) -> np.ndarray | None:
    """Numbers such as 20240131, or a spreadsheet's count of days such as 45322, if all of them are."""
    known = numbers[~np.isnan(numbers)]
    if len(known) and ((known > 1900_00_00) & (known < 2100_00_00)).all():
        dates = pd.to_datetime(pd.Index(numbers).astype(str).str[:8], format="%Y%m%d", errors="coerce")
    elif len(known) and ((known > 10_000) & (known < 60_000)).all():
        dates = pd.to_datetime(numbers, unit="D", origin="1899-12-30").round("s")
    else:
        return None
    return dates.to_numpy("datetime64[us]", copy=True) if dates.notna().sum() == len(known) else None
