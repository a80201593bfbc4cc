"""Events in plain words. A sentence is made from the fields that its reader may see, and no others.

{field}        the value; a character's name for an id, and "something" for a hidden one
{field:style}  the value in one of `STYLES`
[a|b]          the first alternative whose fields are all visible and filled, or nothing
{field?}       inside brackets: prints nothing, and requires a true value
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from string import Formatter
from typing import Any, Literal, NamedTuple

from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import marks_of
from rollbook_rules.engine.state import DAY, HOUR, MINUTE, time_of

Names = Callable[[str], str]
Teller = Callable[[Mapping[str, Any], Names], str]

BLANK = (None, (), "")
FALSE: tuple[object, ...] = (*BLANK, 0, [], {})


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def span(seconds: int) -> str:
    parts = []
    for unit, length in (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)):
        number, seconds = divmod(seconds, length)
        if number:
            parts.append(count(number, unit))
    return " ".join(parts) or "no time"


def signed_terms(terms: Iterable[tuple[str, int]]) -> str:
    """Such as "AT +2, PA -1". Those that are zero are left out."""
    return ", ".join(f"{name.replace('_', ' ')} {value:+}" for name, value in terms if value)


def _plain(value: object) -> str:
    return ", ".join(map(str, value)) if type(value) is tuple else str(value)


STYLES: dict[str, Callable[[Any], str]] = {
    "": _plain,
    "+": "{:+}".format,
    "span": span,
    "time": time_of,
    "words": lambda value: _plain(value).replace("_", " "),
}


def _who(value: str | tuple[str, ...] | None, names: Names, opening: bool) -> str:
    if not value:
        return "Something" if opening else "something"
    return names(value) if isinstance(value, str) else ", ".join(map(names, value))


@cache
def teller_of(kind: type[Event], which: Literal["wording", "brief", "milestone"] = "wording") -> Teller:
    """The function that makes one of an event's sentences, which is empty if the event has none."""
    references = marks_of(kind).references
    segments = [
        [_phrase(template, references, optional=position % 2 == 1) for template in segment.split("|")]
        for position, segment in enumerate(re.split(r"\[(.*?)\]", getattr(kind, which) or ""))
        if segment
    ]

    # Every event of every reply comes through here, so the usual cases make no call.
    def tell(fields: Mapping[str, Any], names: Names) -> str:
        text, get = "", fields.get
        for alternatives in segments:
            for needed, pieces in alternatives:
                for field, refused in needed:
                    if not (value := get(field)) and value in refused:
                        break
                else:
                    for literal, shown, style in pieces:
                        text += literal
                        if not shown:
                            continue
                        if style is None:
                            text += _who(get(shown), names, not text)
                        elif style is _plain and type(value := get(shown)) is not tuple:
                            text += str(value)
                        else:
                            text += style(get(shown))
                    break
        return text

    return tell


def fields_in(template: str) -> set[str]:
    """The fields that a wording names. It raises `ValueError` if the braces or a style are wrong."""
    parts = [(field, style) for _, field, style, _ in Formatter().parse(template) if field is not None]
    if unknown := [style for _, style in parts if style not in STYLES]:
        raise ValueError(f"there is no style {unknown[0]}")
    return {field.removesuffix("?") for field, _ in parts}


class _Phrase(NamedTuple):
    """One alternative. It is said unless a `needed` field has one of the values beside it.

    Each piece is some text, and then perhaps a field in its style. A character's id has no style.
    """

    needed: list[tuple[str, tuple[object, ...]]]
    pieces: list[tuple[str, str | None, Callable[[Any], str] | None]]


def _phrase(template: str, references: tuple[str, ...], optional: bool) -> _Phrase:
    phrase = _Phrase([], [])
    for literal, field, style, _ in Formatter().parse(template):
        if field and field.endswith("?"):
            phrase.needed.append((field.removesuffix("?"), FALSE))
            field = None
        elif field and optional:
            phrase.needed.append((field, BLANK))
        phrase.pieces.append((literal, field, None if field in references else STYLES[style or ""]))
    return phrase
