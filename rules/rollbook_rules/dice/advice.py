"""What to say about a token that does not belong where it stands."""

import re

from rollbook_rules.dice.scanner import bad_dice, span
from rollbook_rules.refusal import Invalid

_DASHES = "\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}\N{EM DASH}\N{FULLWIDTH HYPHEN-MINUS}"

# A pattern for the text from that token on, the reason, and templates for what the pattern matched.
Advice = tuple[str, str, tuple[str, ...]]

_ANYWHERE: list[Advice] = [
    (f"[{_DASHES}]", "This dash is not a minus sign.", ("-",)),
    (r"\.[0-9]", "Numbers are whole. For a fraction, divide and round, as in floor(1d6*3/2).", ()),
    (r"d\s+(?=[0-9%])", "A term of dice has no spaces in it.", ("d",)),
    (r"d\s*[(@]", "A die's sides must be written as a number.", ()),
    (r"d\b", "d needs the number of sides after it.", ()),
    (r"\[\[(.*)\]\]", "Double brackets are not needed.", (r"\1",)),
]
_FOR_A_VALUE: list[Advice] = [
    (r"\Z|#", "A number or some dice are missing here.", ()),
    (r"[/!](?:roll|r)\b", "Leave out the chat command.", ("",)),
    (r"(floor|ceil|round|abs)\b(.*)", "A function needs brackets.", (r"\1(\2)",)),
    (r"([a-z]+)\b(?!\s*\()", "A value from the sheet starts with @.", (r"@\1",)),
    (r"[a-z]+\s*\(", "The functions are floor, ceil, round and abs.", ()),
    ("", "A number or some dice should come here.", ()),
]
_AFTER_A_VALUE: list[Advice] = [
    (r"\Z|#", "A bracket is not closed.", (r")\g<0>",)),
    (r"\)", "This bracket was not opened.", ("",)),
    (r"\[[^]]*\Z", "The label is not closed.", (r"\g<0>]",)),
    (r"\[", "A value takes one label, with no brackets inside it.", ()),
    (r"x\s*(?=[0-9(@])", "Multiply with *.", ("*",)),
    (r"÷", "Divide with //.", ("//",)),
    (r"[<>=≤≥].*", "To test the total, give the roll a target.", ("",)),
    (r"\(", "An operator is missing.", ("*(", "+(")),
    (r"(?=[0-9@]|d[0-9%]|df\b|drip)", "An operator is missing.", ("+",)),
    (
        r"(?:adv|advantage|dis|disadvantage)\s*\Z",
        "For advantage roll 2d20kh1; for disadvantage, 2d20kl1.",
        (),
    ),
    (r"(?=[^\W\d])", "Words go after a #.", ("# ",)),
    ("", "This is not dice notation.", ()),
]
_DETACHED = re.compile(r"(?:!|(?:[kdp][hl]|k|r[or]|e|xo|min?|max?)[0-9<>=]|[kd][hl]\b|count\s*[<>=])", re.I)


def misplaced(text: str, index: int, *, after_value: bool) -> Invalid:
    start, _ = span(text, index)
    before, rest = text[:start], text[start:]
    joined = before.rstrip()
    if after_value and joined != before and _DETACHED.match(rest):
        return bad_dice("A modifier follows its dice with no space.", start, [joined + rest])
    if after_value and _DETACHED.match(rest):
        return bad_dice("A modifier must come straight after dice.", start)
    advice = _ANYWHERE + (_AFTER_A_VALUE if after_value else _FOR_A_VALUE)
    found, detail, templates = next(
        (found, detail, templates)
        for pattern, detail, templates in advice
        if (found := re.match(pattern, rest, re.IGNORECASE))
    )
    rewrites = [before + found.expand(template) + rest[found.end() :] for template in templates]
    if (
        joined != before
        and re.search(r"(?:(?<![\w@])[0-9]+|\))\Z", joined)
        and re.match(r"d[0-9%]", rest, re.I)
    ):
        rewrites.insert(0, joined + rest)
    return bad_dice(detail, start, rewrites)
