"""The visitor's language.

While a page is drawn, write `_("A whole sentence.")`. A text that is made earlier, in a constant, a cached result or
`nbcore`, is a `message("A whole sentence.")`, and goes through `translate` when it is shown.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Any

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from nbcore.messages import message, translated

ENGLISH = "en"
LOCALES = Path(__file__).parent / "locale"
LANGUAGES = (ENGLISH, *sorted(path.parent.name for path in LOCALES.glob("*/messages.po")))

_current: ContextVar[str] = ContextVar("language", default=ENGLISH)


def language() -> str:
    """The language that is being spoken."""
    return _current.get()


@cache
def own_names() -> dict[str, str]:
    """What each language calls itself."""
    return {name: str(Locale.parse(name).get_language_name()) for name in LANGUAGES}


@contextmanager
def use_language(name: str) -> Iterator[None]:
    """Speak a language in this thread alone, so that two visitors to one server can differ."""
    token = _current.set(name)
    try:
        yield
    finally:
        _current.reset(token)


@cache
def catalogue(name: str) -> NullTranslations:
    """A language's translations, compiled in memory so that no binary file has to be kept in step."""
    if name == ENGLISH:
        return NullTranslations()
    compiled = BytesIO()
    with (LOCALES / name / "messages.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)


def translate(text: Any) -> Any:
    """A `Message` in the visitor's language. Anything else, such as a user's own text, comes back as it is."""
    return translated(text, catalogue(language()))


def _(template: str, plural: str | None = None, /, **fields: Any) -> str:
    """A `message` that is translated at once.

    >>> _("{name} has {share:.0%} of the rows.", name="spam", share=0.13)
    'spam has 13% of the rows.'
    >>> _("{n:,} row is wrong.", "{n:,} rows are wrong.", n=1200)
    '1,200 rows are wrong.'
    """
    return translate(message(template, plural, **fields))
