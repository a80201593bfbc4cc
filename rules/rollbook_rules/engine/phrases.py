"""The phrases that sheets and the catalogue are told in."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins

from rollbook_rules.data import Data
from rollbook_rules.engine.state import DAY, HOUR, MINUTE
from rollbook_rules.engine.wording import count, signed_terms, span

_INITIALS = re.compile(r"^(?!to)[a-z]{2}(?= |$)|(?<=_)[a-z]{2}$")


def joined(*parts: str | None) -> str:
    """Those that are not empty, with semicolons between."""
    return "; ".join(filter(None, parts))


def stat_name(stat: str) -> str:
    """Such as "AT" for `at`, "max HP" for `max_hp` and "to hit" for `to_hit`."""
    return _INITIALS.sub(lambda letters: letters[0].upper(), stat).replace("_", " ")


def stat_changes(modifiers: Iterable[tuple[str, int]]) -> str:
    return signed_terms((stat_name(stat), change) for stat, change in modifiers)


def time_left(seconds: int, round_seconds: int) -> str:
    """A length of time to the nearest unit that matters: rounds, then minutes, then hours."""
    if seconds < MINUTE:
        return count(max(1, -(-seconds // round_seconds)), "round")
    unit = MINUTE if seconds < DAY else HOUR
    return span(round(seconds / unit) * unit)


def fields_in_words(entry: Data) -> str:
    """A thing's fields but its name, for a game that has no words of its own for it."""
    fields: dict[str, Any] = to_builtins(entry)
    return _in_words({name: value for name, value in fields.items() if name != "name"})


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        filled = {name: each for name, each in value.items() if each or type(each) is int}
        return ", ".join(
            stat_name(n) if v is True else f"{stat_name(n)} {_in_words(v)}" for n, v in filled.items()
        )
    return joined(*map(_in_words, value)) if isinstance(value, list | tuple) else str(value)
