"""The examples' columns and levels in the visitor's language.

Tables, models, links and scripts keep the released names, so that no number and no address depends on the language.
Only what is shown is reworded.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import pandas as pd

from nbcore.tables.examples import EXAMPLES, load_example
from nblab.language import ENGLISH, catalogue, language

PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z _-]+")  # a single letter could be a symbol of a formula
SHORTEST_CUT = 10  # characters of a name that was cut short


@cache
def plain_names(example: str) -> tuple[str, ...]:
    """Those that can be translated. An example of texts has none, since a name could also be one of its words."""
    if EXAMPLES[example].text:
        return ()
    X, y = load_example(example)
    table = X.join(y)
    levels = [level for _name, column in table.select_dtypes("str").items() for level in column.dropna().unique()]
    return tuple(name for name in dict.fromkeys([*table, *levels]) if PLAIN_WORDS.fullmatch(name))


class Names:
    """Rewords each name wherever it stands as a whole word, also if a chart has wrapped it or cut it short.

    >>> Names({"sepal length": "萼片长度", "No": "否"})("p(sepal\\nlength | No), Not sepal leng…")
    'p(萼片长度 | 否), Not 萼片长度'
    """

    def __init__(self, words: Mapping[str, str]) -> None:
        self.originals = {word: name for name, word in words.items()}
        spellings = dict(words)
        for name, word in words.items():
            starts = (name[:size] for size in range(SHORTEST_CUT, len(name)))
            spellings |= {f"{start}…": word for start in starts if sum(other.startswith(start) for other in words) == 1}
        self._words = {_squeezed(name): word for name, word in spellings.items()}
        patterns = [_wrappable(name) for name in sorted(spellings, key=len, reverse=True)]
        self._pattern = re.compile(rf"(?<![A-Za-z_])(?:{'|'.join(patterns)})(?![A-Za-z_])")

    def __bool__(self) -> bool:
        return bool(self._words)

    def __call__(self, text: Any) -> Any:
        """Anything but a text comes back as it is."""
        if not (self and isinstance(text, str)):
            return text
        reworded, found = self._pattern.subn(lambda match: self._words[_squeezed(match[0])], text)
        return reworded if found else text

    def frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A table with its headings and cells reworded."""
        if not self:
            return frame
        texts = frame.select_dtypes(["str", "object"])
        return frame.assign(**{name: cells.map(self) for name, cells in texts.items()}).rename(index=self, columns=self)


def _squeezed(name: str) -> str:
    return "".join(name.split())


def _wrappable(name: str) -> str:
    return re.escape(name).replace(r"\ ", r"\s").replace(r"\-", r"-\n?")


def names_of(example: str | None) -> Names:
    """None are reworded unless the table is an example, and the language has words for them."""
    return _names(example if example in EXAMPLES else None, language())


@cache
def _names(example: str | None, spoken: str) -> Names:
    if example is None or spoken == ENGLISH:
        return Names({})
    words = {name: catalogue(spoken).pgettext(example, name) for name in plain_names(example)}
    return Names({name: word for name, word in words.items() if word != name})
