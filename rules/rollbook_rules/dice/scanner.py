"""Dice notation as tokens, and mistakes as refusals that point into the text."""

import re
from collections.abc import Iterable

from rollbook_rules.refusal import Invalid

MAX_LENGTH = 500
MAX_DEPTH = 20
MAX_SIDES = 1_000_000
MAX_TOTAL = 2**53 - 1
"""The largest integer that JavaScript holds exactly."""

MINUS = "-\N{EN DASH}\N{MINUS SIGN}"
TIMES = "*\N{MULTIPLICATION SIGN}"
END = ""

# Every character but a space is in some token, so nothing can be passed over unnoticed.
_TOKEN = re.compile(
    rf"""
      [0-9]* [dD] (?: [0-9%fF] | (?ai:rip) ) (?: [0-9a-zA-Z!]+ | \s* [<>=]+ \s* [{MINUS}]? )*
    | [0-9]+
    | //
    | [a-zA-Z]+
    | @ \w+
    | \[ [^][]* \]
    | \# .*
    | \S
    """,
    re.VERBOSE | re.DOTALL,
)


class Mistake(Exception):
    """Something wrong from `start` to `end` of a token, and what could be written there instead."""

    def __init__(self, detail: str, start: int = 0, end: int = 0, offers: Iterable[str] = ()) -> None:
        super().__init__(detail)
        self.detail = detail
        self.start = start
        self.end = end
        self.offers = offers

    def refusal(self, text: str, token_start: int) -> Invalid:
        start, end = token_start + self.start, token_start + self.end
        return bad_dice(self.detail, start, [text[:start] + offer + text[end:] for offer in self.offers])


def bad_dice(detail: str, position: int, suggestions: Iterable[str] = ()) -> Invalid:
    """The refusal of a text that is not dice.

    `position` counts characters from 0. Each suggestion is the whole text, rewritten.
    """
    rewrites = list(dict.fromkeys(suggestion.strip() for suggestion in suggestions))
    if rewrites:
        detail += f" Try: {' or '.join(rewrites)}"
    return Invalid("bad_dice", detail, "dice", position=position, suggestions=rewrites)


def scan(text: str) -> list[str]:
    """The tokens of a text. A handful of dice is one token, with its modifiers. The last token is `END`."""
    tokens: list[str] = _TOKEN.findall(text)
    tokens.append(END)
    return tokens


def span(text: str, index: int) -> tuple[int, int]:
    """Where a token lies. Only a refusal needs to know, so `scan` does not keep track."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    return spans[index] if index < len(spans) else (len(text), len(text))
