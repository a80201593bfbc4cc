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
from typing import Any

from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import marks_of
from rollbook_rules.engine.state import DAY, HOUR, MINUTE, time_of

Names = Callable[[str], str]
Teller = Callable[[Mapping[str, Any], Names], str]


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


def _who(value: str | tuple[str, ...] | None, names: Names, opening: bool) -> str:
    if not value:
        return "Something" if opening else "something"
    return names(value) if isinstance(value, str) else ", ".join(map(names, value))


@cache
def teller_of(kind: type[Event]) -> Teller:
    """What makes the event's sentence, which is empty if it has no wording.

    Reading a template for each event was a seventh of a command's bytecode, so it is compiled, as a
    dataclass's methods are. Only the template goes into the source, and never a value.
    """
    lines = ["def tell(fields, names):", "get, text = fields.get, ''"]
    for position, segment in enumerate(re.split(r"\[(.*?)\]", kind.wording)):
        for number, template in enumerate(segment.split("|")):
            conditions, steps = _phrase(template, marks_of(kind).references, optional=position % 2 == 1)
            lines.append(f"{'elif' if number else 'if'} {' and '.join(conditions)}: {'; '.join(steps)}")
    scope: dict[str, Any] = {"STYLES": STYLES, "who": _who}
    exec("\n    ".join([*lines, "return text"]), scope)
    teller: Teller = scope["tell"]
    return teller


def _phrase(template: str, references: tuple[str, ...], optional: bool) -> tuple[list[str], list[str]]:
    """In Python: what must hold for the phrase to be said, and the steps that say it."""
    conditions, steps = ["True"], ["pass"]
    for literal, field, style, _ in Formatter().parse(template):
        if literal:
            steps.append(f"text += {literal!r}")
        if not field:
            continue
        value = f"get({field.removesuffix('?')!r})"
        if field.endswith("?"):
            conditions.append(value)
            continue
        if optional:
            conditions.append(f"{value} not in (None, (), '')")
        if field in references:
            steps.append(f"text += who({value}, names, not text)")
        elif style:
            steps.append(f"text += STYLES[{style!r}]({value})")
        else:
            steps.append(f"text += STYLES[''](value) if type(value := {value}) is tuple else str(value)")
    return conditions, steps
