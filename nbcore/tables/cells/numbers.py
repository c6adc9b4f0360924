"""Numbers as people write them."""

import contextlib
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.tables.arrays import SPACES, matches, normalized
from nbcore.tables.cells.spellings import is_gap

# What makes 40 into 40+, <40 or 40以上.
BOUND = r"(?i)^([<>≤≥＜＞]=?|over|under) ?|[+＋]$|[及或]?以[上下]$| (or|and) (more|less|over|under)$"
LETTERS = (  # of currencies; those that are also codes, as in PHP5, must stand apart from the digits
    r"(?:Rs|Rp|Ksh|Fr|kr)\.?|zł|Kč|Ft|lei|円|원|人民币|美元|(?:NT|NZ|AU|CA|S)\$|CNY|JPY|KRW|INR|PKR|IDR|MYR|THB|VND"
    r"|AUD|NZD|HKD|SGD|TWD|BRL|MXN|ZAR|NGN|KES|EGP|AED|SEK|NOK|DKK|PLN|CZK|HUF|RUB|(?:CAD|PHP|TRY|SAR|RM|TL|Tk)\b"
    r"|руб\.?|грн|块|日元|欧元|港元|港币|英镑|yuan|usd|eur|rmb"
)
_MONEY = rf"(?:US|R|A|C|HK)?\$|[€£¥₹₩₽]|USD|EUR|GBP|CHF|RMB|{LETTERS}"
_UNITS = (
    rf"{_MONEY}|%|‰|°[CF]?|[kmμ]?g|[kcmμ]?m[23]?|m?[lL]|lbs?|oz|ft|in|mi|ms|sec|min|h|hrs?|days?|months?|years?|yrs?"
    r"|km/h|m/s|mph|mmHg|bpm|kcal|kWh?|k?Hz|[kh]Pa|[KMG]B|元|岁|克|千克|公斤|米|厘米"
)
_SCALES = {"K": 1e3, "k": 1e3, "M": 1e6, "万": 1e4, "亿": 1e8}
_SCALE = re.compile(r"(?<![a-zA-Z])[KkM万亿](?![a-zA-Zč])")
_PARTS = r"^(?P<before>(?:[a-z]\.|[^\d.,])*)(?P<digits>[\d.,' ’]*[\d.,](?:[eE][+-]?\d+)?)(?P<after>.*)$"
_INFINITE = r"(?i:inf|infinity)|∞"

SHORT = 2000  # cells of a column, up to which a trial on its first cells saves nothing


def _digits(mark: str) -> str:
    """An unsigned number with this decimal mark. Groups are of three digits, or of two and then three as in India."""
    group, point = ("[, '’]", r"\.") if mark == "." else ("[. '’]", ",")
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+" + (r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else "")
    return rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?"


def _dressed(digits: str) -> str:
    """The digits with a sign, or an accountant's brackets or trailing minus, and with a unit."""
    amount = rf"(?:(?:{_MONEY}) ?)?(?:{digits})[KkM万亿]?(?: ?(?:{_UNITS}))?"
    return rf"[+−–-]? ?{amount}|(?:{_MONEY}) ?[−-](?:{digits})|\({amount}\)|{amount}-|[+−-]?(?:{_INFINITE})"


_ANY = re.compile(_dressed(f"{_digits('.')}|{_digits(',')}"))


def is_number(cell: str) -> bool:
    cell = cell.strip(SPACES)
    return len(cell) < 50 and bool(_ANY.fullmatch(cell if cell.isascii() else unicodedata.normalize("NFKC", cell)))


def is_unit(cell: str) -> bool:
    return bool(re.fullmatch(rf"{_UNITS}|[(\[].*[)\]]", unicodedata.normalize("NFKC", cell)))


def parse_numbers(values: pa.Array, mark: str) -> tuple[np.ndarray, set[str]]:
    """Each value as a number, NaN where it is none; and the units found."""
    values = normalized(values, "NFKC")
    numbers, units = np.full(len(values), np.nan), set()
    plain = matches(values, rf"[+-]?(\d+\{mark}?\d*|\{mark}\d+)([eE][+-]?\d+)?")
    numbers[plain] = _floats(values.filter(plain), mark)
    rest = np.flatnonzero(~plain)
    rest = rest[matches(values.take(rest), _dressed(_digits(mark)))]
    infinite = matches(values.take(rest), f".?(?:{_INFINITE})")
    numbers[rest[infinite]], rest = np.inf, rest[~infinite]
    if len(rest):
        parts = pc.extract_regex(values.take(rest), _PARTS)
        around = pc.binary_join_element_wise(parts.field("before"), parts.field("after"), pa.scalar(" ", values.type))
        digits = pc.replace_substring_regex(parts.field("digits"), rf"[^\d{mark}eE+-]", "")
        coded = around.dictionary_encode()
        texts = coded.dictionary.to_pylist()
        signs = np.where(matches(coded.dictionary, r".*[(−–-].*"), -1, 1)
        scales = [_SCALES[found[0]] if (found := _SCALE.search(text)) else 1 for text in texts]
        numbers[rest] = (signs * scales)[coded.indices.to_numpy()] * _floats(digits, mark)
        units = {_SCALE.sub("", text).strip("+−–-(). ") for text in texts} - {""}
    return numbers, units


def marks_shown(values: pa.Array) -> set[str]:
    """The decimal marks that some value leaves no doubt about: 1,5 does, and 1,500 does not."""
    values = normalized(values, "NFKC")
    values = values.filter(_marked(values))
    point, comma = (matches(values, _dressed(_digits(mark))) for mark in ".,")
    return {mark for mark, only in [(".", point & ~comma), (",", comma & ~point)] if only.any()}


def guess_decimal(columns: Iterable[pa.ChunkedArray], separator: str | None, may_ask: bool) -> str:
    """The file's decimal mark, from the first values of its columns of numbers."""
    heads = (cells[:1000].combine_chunks() for cells in columns if cells.type == pa.string())
    marked = (pc.utf8_trim(head.drop_null(), SPACES) for head in heads if _marked(head).true_count)
    samples = list(islice(filter(_starts_with_numbers, marked), 50))
    if not samples:
        return "."
    values = pa.concat_arrays(samples)
    shown = marks_shown(values)
    if len(shown) == 1:
        return shown.pop()
    if shown or separator == ",":
        return "," if shown and separator == ";" else "."
    for sample in samples:
        commas, points = (sample.filter(matches(sample, rf"\D*\d+\{mark}\d{{3}}\D*")) for mark in ",.")
        hundreds = matches(sample, r"\D*[1-9]\d\d?\d?\D*").any()  # 980 beside 1,020 speaks for thousands
        if len(commas) and hundreds != (separator == ";"):
            return "." if hundreds else ","
        if may_ask and len(doubtful := commas if len(commas) or not (hundreds and separator == ";") else points):
            number = quoted(doubtful[0].as_py())
            fault = message("{number} may have decimals or thousands. Choose the decimal mark.", number=number)
            raise InputError(fault, "decimal")
    return "."


def _marked(values: pa.Array) -> pa.BooleanArray:
    return pc.or_(pc.match_substring(values, ","), pc.match_substring(values, "."))


def _starts_with_numbers(values: pa.Array) -> bool:
    first = [cell for cell in values[:20].to_pylist() if not is_gap(cell)]
    return sum(map(is_number, first)) >= 0.6 * len(first)


def _floats(values: pa.Array, mark: str) -> np.ndarray:
    values = pc.replace_substring(values, ",", ".") if mark == "," else values
    return values.cast(pa.float64()).to_numpy(zero_copy_only=False)


def narrowed(numbers: np.ndarray) -> np.ndarray:
    """As int64 if all are whole."""
    whole = numbers.dtype.kind == "f" and all(np.array_equal(part, np.trunc(part)) for part in (numbers[:20], numbers))
    return numbers.astype(np.int64) if whole and np.abs(numbers).max(initial=0) < 2**53 else numbers


def plain_numbers(chunks: pa.ChunkedArray, decimal: str, missing: set[str]) -> tuple[np.ndarray, list[str]] | None:
    """The numbers and the spellings of missing values found; None if any cell needs more thought."""
    head = (chunks[:100] if len(chunks) > SHORT else chunks).combine_chunks()
    numbers = _cast(head) if decimal == "." else None
    bare = numbers is not None
    if numbers is not None and len(head) == len(chunks):
        return numbers, []
    if not bare and _cast(_tidied(head, decimal, missing)[0]) is None:
        return None
    cells = chunks.combine_chunks()
    if bare and (numbers := _cast(cells)) is not None:
        return numbers, []
    tidy, found = _tidied(cells, decimal, missing)
    return None if (numbers := _cast(tidy)) is None else (numbers, found)


def _tidied(cells: pa.Array, decimal: str, missing: set[str]) -> tuple[pa.Array, list[str]]:
    cells = pc.ascii_trim_whitespace(cells)
    absent = pc.is_in(cells, pa.array(list(missing), cells.type))
    found, cells = pc.unique(cells.filter(absent)).to_pylist(), pc.if_else(absent, None, cells)
    if decimal == ",":  # a point now parts thousands, which the slow way must check
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    return cells, found


def _cast(cells: pa.Array) -> np.ndarray | None:
    """The cells as numbers, if all are finite and none is a code."""
    has_point = len(cells) > 0 and "." in (cells[0].as_py() or "")
    for kind in (pa.float64(),) if has_point else (pa.int64(), pa.float64()):
        with contextlib.suppress(pa.ArrowInvalid):
            if len(cells) > SHORT:
                cells[:100].cast(kind)  # failing is slow, so fail on a few
            numbers = cells.cast(kind).to_numpy(zero_copy_only=False, writable=True)
            finite = np.count_nonzero(np.isfinite(numbers)) + cells.null_count == len(cells)
            return numbers if finite and not _may_hold_codes(cells) else None
    return None


def _may_hold_codes(cells: pa.Array) -> bool:
    """Whether a number is like 007 or 0x1F, or has 16 digits or more. Looks at the bytes, for speed."""
    _, offsets, data = cells.buffers()
    text = np.frombuffer(data or b"", np.uint8)
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    lengths = np.diff(starts)
    longer = starts.take(np.flatnonzero(lengths > 1))
    if (text.take(longer[text.take(longer) == ord("0")] + 1) > ord(".")).any():
        return True
    return bool(lengths.max(initial=0) >= 16 and pc.any(pc.ascii_is_decimal(cells.filter(lengths >= 16))).as_py())
