"""Events in plain words. A sentence is made from the fields that its reader may see, and no others.

{field}        the value; a character's name for an id, and "something" for a hidden one
{field:style}  the value in one of `STYLES`
[a|b]          the first alternative whose fields are all visible and filled, or nothing
{field?}       inside brackets: prints nothing, and requires a true value
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from string import Formatter
from typing import Any, NamedTuple

from rollbook_rules.core.messages import Event
from rollbook_rules.core.secrecy import marks_of
from rollbook_rules.core.state import DAY, HOUR, MINUTE, time_of

Names = Callable[[str], str]


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def span(seconds: int) -> str:
    parts = []
    for unit, length in (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)):
        number, seconds = divmod(seconds, length)
        if number:
            parts.append(count(number, unit))
    return " ".join(parts) or "no time"


def _plain(value: object) -> str:
    return ", ".join(map(str, value)) if type(value) is tuple else str(value)


STYLES: dict[str, Callable[[Any], str]] = {
    "": _plain,
    "+": "{:+}".format,
    "span": span,
    "time": time_of,
    "words": lambda value: _plain(value).replace("_", " "),
}


_UNFILLED = None, (), ""


class _Phrase(NamedTuple):
    filled: tuple[str, ...]
    true: tuple[str, ...]
    # Literal text, then a field and its style; a field that names characters has no style.
    pieces: tuple[tuple[str, str | None, Callable[[Any], str] | None], ...]


@cache
def _compile(kind: type[Event]) -> list[list[_Phrase]]:
    references = marks_of(kind).references

    def phrase(template: str, optional: bool) -> _Phrase:
        filled, true, pieces = [], [], []
        for literal, field, style, _ in Formatter().parse(template):
            if field and field.endswith("?"):
                true.append(field[:-1])
                field = None
            elif field and optional:
                filled.append(field)
            pieces.append((literal, field, None if field in references else STYLES[style or ""]))
        return _Phrase(tuple(filled), tuple(true), tuple(pieces))

    segments = enumerate(re.split(r"\[(.*?)\]", kind.wording))
    return [[phrase(t, bool(n % 2)) for t in segment.split("|")] for n, segment in segments if segment]


def tell(kind: type[Event], fields: Mapping[str, Any], names: Names) -> str:
    """One event's sentence, which is empty if it has no wording."""
    text = ""
    for alternatives in _compile(kind):
        for filled, true, pieces in alternatives:
            if true and not all(map(fields.get, true)):
                continue
            for name in filled:
                if fields.get(name) in _UNFILLED:
                    break
            else:
                for literal, field, style in pieces:
                    text += literal
                    if field:
                        value = fields.get(field)
                        text += style(value) if style else _who(value, names, opening=not text)
                break
    return text


def _who(value: str | tuple[str, ...] | None, names: Names, opening: bool) -> str:
    if not value:
        return "Something" if opening else "something"
    return names(value) if isinstance(value, str) else ", ".join(map(names, value))
