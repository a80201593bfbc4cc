"""Reads one token of dice, such as `4d6ro1kh3`, and refuses the forms that dice rollers disagree on."""

import re
from string import ascii_lowercase

from rollbook_rules.dice.handful import Handful, handful
from rollbook_rules.dice.modifiers import (
    FUDGE_DIE,
    Clamp,
    Condition,
    Count,
    Drip,
    Flat,
    Keep,
    Redraw,
    Selector,
    Step,
)
from rollbook_rules.dice.scanner import MAX_SIDES, MINUS, Mistake
from rollbook_rules.dice.source import MAX_DRAWS
from rollbook_rules.dice.tree import Node, Number

_HEAD = re.compile(r"([0-9]*)d([0-9]+|%|f|rip)")
_MODIFIER = re.compile(
    rf"""(?P<word> count | c[sf] | ![!p]? | xo? | e | r[or]? | min? | max? | [kd][hl]? | p[hl]
                 | (?= \s* [<>=] ) )
         (?: \s* (?P<comparison> [<>=]+ ) \s* (?P<minus> [{MINUS}] )? )? (?P<number> [0-9]* )""",
    re.VERBOSE,
)
_NAMED_DICE: dict[str, Flat | Drip] = {"%": Flat(100, 1, 100), "f": FUDGE_DIE, "rip": Drip()}
_COMMON_SIDES = ("100", "20", "12", "10", "8", "6", "4", "3", "2")
# Whether each keeps the die that triggers it, and whether it repeats.
_REDRAWS = {
    **dict.fromkeys(("!", "x", "e"), (True, True)),
    "xo": (True, False),
    "rr": (False, True),
    "ro": (False, False),
}

Match = re.Match[str]


def read_term(token: str, number: Node | None = None) -> Handful:
    """The handful of dice that a token spells.

    `number` is the number of dice, if brackets before the token gave it.
    """
    token = token.lower()
    head = _HEAD.match(token)
    assert head
    digits, sides = head.groups()
    if number is None:
        count = int(digits or 1)
        number = Number(count, count, 0)
    if number.high > MAX_DRAWS:
        raise Mistake(f"A roll may draw at most {MAX_DRAWS:,} dice.")
    die = _NAMED_DICE.get(sides) or Flat(size := int(sides), 1, size)
    if not 1 <= die.high <= MAX_SIDES:
        raise Mistake(f"A die has from 1 to {MAX_SIDES:,} sides.", head.start(2))

    steps: list[Step] = []
    selector: Selector | None = None
    selected_at = 0
    for found in _modifiers(token, head.end()):
        modifier = _modifier(found, die)
        if selector:
            raise _after_selector(found, modifier, selected_at)
        if isinstance(modifier, Keep | Count):
            selector, selected_at = modifier, found.start()
            if isinstance(modifier, Keep):
                _check_keep(found, modifier, number, head)
        else:
            _add_step(found, modifier, steps, die)
    return handful(number, die, steps, selector)


def _modifiers(token: str, start: int) -> list[Match]:
    modifiers, position = [], start
    while position < len(token):
        if not (found := _MODIFIER.match(token, position)):
            # The first letters of a word, as of `2d6dmg`, may have passed for modifiers.
            position = max(start, len(token[:position].rstrip(ascii_lowercase)))
            detail = f"{token[position:]} is not a modifier. Words go after a # or in [brackets]."
            raise Mistake(detail, position, len(token), [f"[{token[position:]}]"])
        modifiers.append(found)
        position = found.end()
    return modifiers


def _mistake(found: Match, detail: str, *offers: str) -> Mistake:
    return Mistake(detail, *found.span(), offers)


def _modifier(found: Match, die: Flat | Drip) -> Step | Selector:
    word, comparison, _, digits = found.groups("")
    tail = found[0][len(word) :]
    if word in ("!!", "!p"):
        raise _mistake(found, "Compounding and penetrating dice are not supported.", f"!{tail}")
    if word in ("", "cs", "cf"):
        detail = "Some rollers count dice here, some test the total, and some only highlight."
        offers = [f"count{comparison.rstrip('=')[:1]}={digits}"] if digits else []
        raise _mistake(found, f"{detail} To test the total, give the roll a target.", *offers)
    if word[0] in "kdp" and not comparison:
        drops = word[0] != "k"
        return Keep(not word.endswith("h" if drops else "l"), drops, int(digits or 1))
    if word == "x" and not tail and re.match("d[0-9]", found.string[found.end() :]):
        raise _mistake(found, "This x could multiply, or explode.", "*", "!")
    if not tail and word in ("!", "x", "xo"):
        return Redraw((Condition("=", die.high),), *_REDRAWS[word])
    if word == "r":
        detail = "r rerolls once in Foundry, and until clear in Roll20."
        raise _mistake(found, detail, f"ro{tail or 1}", f"rr{tail or 1}")
    if not digits:
        raise _mistake(found, f"{found[0].strip()} needs a number after it.")
    if word[0] in "kdpm":
        if comparison:
            raise _mistake(found, f"{word} takes a number, not a comparison.", word + digits)
        return Clamp("min" if word.startswith("mi") else "max", int(digits))
    if word == "x" and not comparison:
        raise _mistake(found, f"x{digits} could multiply, or explode on {digits}.", f"*{tail}", f"e{tail}")
    if word == "count" and not comparison:
        raise _mistake(found, "count needs a comparison.", f"count>={digits}", f"count={digits}")
    condition = _condition(found)
    return Count(condition) if word == "count" else Redraw((condition,), *_REDRAWS[word])


def _condition(found: Match) -> Condition:
    word, comparison = found["word"], found["comparison"] or "="
    number = -int(found["number"]) if found["minus"] else int(found["number"])
    if comparison in ("<", ">"):
        strict = number + (1 if comparison == ">" else -1)
        detail = f"{comparison}{number} includes {number} in Roll20, and leaves it out elsewhere."
        raise _mistake(found, detail, f"{word}{comparison}={number}", f"{word}{comparison}={strict}")
    if comparison not in ("=", "<=", ">="):
        raise _mistake(found, "A comparison is =, <= or >=.", f"{word}{comparison.strip('=')[:1]}={number}")
    return Condition(comparison, number)


def _add_step(found: Match, step: Step, steps: list[Step], die: Flat | Drip) -> None:
    if isinstance(step, Redraw):
        if isinstance(die, Drip):
            raise _mistake(found, "drip is open-ended already, and is neither rerolled nor exploded.", "")
        last = steps[-1] if steps else None
        if isinstance(last, Redraw) and (last.keeps, last.repeats) == (step.keeps, step.repeats):
            step = Redraw(tuple(dict.fromkeys(last.conditions + step.conditions)), step.keeps, step.repeats)
            steps.pop()
        if step.repeats and step.chance(die) == 1:
            raise _mistake(found, f"Every face of a {die.name} calls for another, so this never finishes.")
    if _kind(step) in map(_kind, steps):
        raise _mistake(found, f"These dice already have {_kind(step)}.", "")
    steps.append(step)


def _kind(step: Step) -> str:
    if isinstance(step, Clamp):
        return f"a {step.word}"
    return "an explosion" if step.keeps else "a reroll"


def _check_keep(found: Match, keep: Keep, number: Node, head: Match) -> None:
    """A missing plus, as in `8d61d6`, reads as some strange dice with a few of them dropped."""
    sides, drops_all = head[2], number.high and not keep.kept(number.high)
    if found["word"] == "d" and found["number"] and found.start() == head.end():
        cuts = [len(common) for common in _COMMON_SIDES if re.match(f"{common}[1-9]", sides)]
        offers = [f"{sides[:cut]}+{sides[cut:]}{found[0]}" for cut in cuts]
        if drops_all:
            detail, offers = "This drops every die.", offers or [f"{sides}+{found[0]}"]
        elif offers:
            detail, offers = f"This drops {keep.number} of some d{sides}.", [*offers, f"{sides}{keep}"]
        if offers:
            raise Mistake(f"{detail} Is a + missing?", head.start(2), found.end(), offers)
    if drops_all:
        raise _mistake(found, "This drops every die.")


def _after_selector(found: Match, modifier: Step | Selector, selected_at: int) -> Mistake:
    token, detail = found.string, "A term takes one selector (keep, drop or count), and it comes last."
    selector = token[selected_at : found.start()]
    offers = [selector, found[0]] if isinstance(modifier, Keep | Count) else [found[0] + selector]
    return Mistake(detail, selected_at, found.end(), offers)
