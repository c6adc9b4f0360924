"""Notes and errors that read as English strings, and can be said again in another language.

A message is a `str`, so Python's callers print, compare and join it as any other. It also keeps its template and its
fields, so an interface can translate it when it is shown.
"""

from collections.abc import Iterable, Mapping
from gettext import NullTranslations
from typing import Any, Self

ENGLISH = NullTranslations()
LONGEST_QUOTE = 60  # characters


class Message(str):
    """A whole sentence with named fields. Make one with `message`."""

    id: str
    template: str
    plural: str | None  # the template for when the field `n` is not 1
    fields: Mapping[str, Any]

    def __new__(cls, id: str, template: str, plural: str | None, fields: Mapping[str, Any]) -> Self:
        self = super().__new__(cls, _filled(template, plural, fields, ENGLISH))
        self.id = id
        self.template = template
        self.plural = plural
        self.fields = fields
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.id, self.template, self.plural, self.fields)

    def filled(self, **fields: Any) -> "Message":
        """The same sentence with these fields added or replaced."""
        return Message(self.id, self.template, self.plural, {**self.fields, **fields})


def message(template: str, plural: str | None = None, /, **fields: Any) -> Message:
    """A sentence, name or help text. A field may itself be a message, such as the result of `listed`.

    Give a `plural` if the wording depends on the field `n`, and an `id` if other code has to recognise the message.

    >>> message("{column} has only one value.", column=quoted("age"))
    '“age” has only one value.'
    >>> message("{n:,} row has no class.", "{n:,} rows have no class.", n=1200)
    '1,200 rows have no class.'
    """
    if plural is not None:
        fields["n"] = int(fields["n"])
    id = fields.pop("id", "")
    return Message(id, template, plural, fields)


def translated(text: Any, translations: NullTranslations) -> Any:
    """A message in the language of a catalogue. Anything else, such as a user's own text, comes back as it is."""
    if not isinstance(text, Message):
        return text
    return _filled(text.template, text.plural, text.fields, translations)


def _filled(template: str, plural: str | None, fields: Mapping[str, Any], translations: NullTranslations) -> str:
    wording = translations.gettext(template) if plural is None else translations.ngettext(template, plural, fields["n"])
    if not fields:
        return wording
    return wording.format_map({name: translated(value, translations) for name, value in fields.items()})


def quoted(text: Any) -> str:
    """A name or a piece of a file, in quotes and short enough for a message."""
    words = " ".join(str(text)[:200].split())
    if len(words) > LONGEST_QUOTE:
        words = words[: LONGEST_QUOTE - 1] + "…"
    return f"“{words}”"


def listed(items: Iterable[Any], most: int = 4) -> str:
    """The items in one phrase, whose commas and "and" are translated with the sentence that it is a field of.

    >>> listed("abc"), listed("abcdefg")
    ('a, b and c', 'a, b, c, d and 3 more')
    """
    texts = [item if isinstance(item, str) else str(item) for item in items]
    if len(texts) <= 1:
        return texts[0] if texts else ""
    if len(texts) > most:
        return message("{items} and {more:,} more", items=_with_commas(texts[:most]), more=len(texts) - most)
    return message("{items} and {last}", items=_with_commas(texts[:-1]), last=texts[-1])


def _with_commas(texts: list[str]) -> str:
    joined = texts[0]
    for text in texts[1:]:
        joined = message("{items}, {next}", items=joined, next=text)
    return joined
