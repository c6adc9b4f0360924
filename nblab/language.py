"""The visitor's language.

While a page is drawn, write `_("A whole sentence.")`. A text that is made earlier, in a constant, a cached result or
`nbcore`, is a `message("A whole sentence.")`, and goes through `translate` when it is shown.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any

from nbcore.messages import message, translated

ENGLISH = "en"
LOCALES = Path(__file__).parent / "locale"
LANGUAGES = (ENGLISH, *sorted(path.parent.name for path in LOCALES.glob("*/messages.mo")))
OWN_NAME = message("(the name of this language)")

_current: ContextVar[str] = ContextVar("language", default=ENGLISH)


def language() -> str:
    """The language that is being spoken."""
    return _current.get()


@cache
def own_names() -> dict[str, str]:
    """What each language calls itself."""
    return {name: "English" if name == ENGLISH else translated(OWN_NAME, catalogue(name)) for name in LANGUAGES}


def language_for(tag: str) -> str:
    """The language that a browser asks for, or else English.

    >>> language_for("zh-Hans-CN"), language_for("fr")
    ('zh', 'en')
    """
    name = tag.strip().partition("-")[0].lower()
    return name if name in LANGUAGES else ENGLISH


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
    """A language's translations."""
    if name == ENGLISH:
        return NullTranslations()
    with (LOCALES / name / "messages.mo").open("rb") as file:
        return GNUTranslations(file)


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
