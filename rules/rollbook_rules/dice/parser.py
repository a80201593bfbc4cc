"""The grammar of dice notation, by recursive descent.

    sum      product (("+" | "-") product)*
    product  operand (("*" | "//" | "/") operand)*
    operand  ("+" | "-")* (number | dice | "@" name | function "(" sum ")" | "(" sum ")" dice?) label?

Each node knows its range, so whatever could go wrong in a throw is refused here, before any draw.
"""

from collections.abc import Callable
from functools import lru_cache

from rollbook_rules.dice import tree
from rollbook_rules.dice.advice import misplaced
from rollbook_rules.dice.scanner import END, MAX_DEPTH, MAX_TOTAL, MINUS, TIMES, Mistake, bad_dice, scan, span
from rollbook_rules.dice.source import MAX_DRAWS
from rollbook_rules.dice.term_parser import read_term
from rollbook_rules.dice.tree import Chain, Labelled, Negated, Node, Number, SheetValue, Value, Wrapper
from rollbook_rules.refusal import Invalid

Sheet = Callable[[str], int | None]
"""What `@name` stands for, given the name in lower case."""

_SIGNS = {"+": "+", **dict.fromkeys(MINUS, "-")}
_FACTORS = {"//": "//", "/": "/", **dict.fromkeys(TIMES, "*")}
_TOO_LARGE = f"A total must stay within {MAX_TOTAL:,} of zero, and this might not."
_TOO_MANY = f"A roll may draw at most {MAX_DRAWS:,} dice, and this might need more."


@lru_cache(maxsize=2048)
def _leaf(token: str) -> Node | None:
    """A number or a handful of dice, which read the same in any expression."""
    if not token[:1].isascii():
        return None
    if token.isdigit():
        if (number := int(token)) > MAX_TOTAL:
            raise Mistake(_TOO_LARGE)
        return Number(number, number, 0)
    return _within_draws(read_term(token)) if token[:1].isdigit() or _is_bare_dice(token) else None


def _is_bare_dice(token: str) -> bool:
    lower = token.lower()
    return lower.startswith(("d%", "df", "drip")) or (lower[:1] == "d" and lower[1:2].isdigit())


def _within_draws(node: Node) -> Node:
    if node.draws > MAX_DRAWS:
        raise Mistake(_TOO_MANY)
    return node


class Parser:
    __slots__ = ("at", "depth", "sheet", "text", "tokens", "unrounded")

    def __init__(self, text: str, sheet: Sheet | None) -> None:
        self.text = text
        self.sheet = sheet
        self.tokens = scan(text)
        self.at = 0
        self.depth = 0
        # For each `/` that nothing has rounded yet: the first token of its product, its own, and the last.
        self.unrounded: tuple[tuple[int, int, int], ...] = ()

    def whole(self) -> tuple[Node, str]:
        """The expression and its comment."""
        try:
            node = self._sum()
        except Mistake as mistake:
            raise mistake.refusal(self.text, span(self.text, self.at)[0]) from None
        rest = self.tokens[self.at]
        if rest != END and rest[0] != "#":
            raise misplaced(self.text, self.at, after_value=True)
        if self.unrounded:
            raise self._not_rounded(*self.unrounded[0])
        if rest and not node.draws and _leads_with_dice(rest[1:]):
            detail = "What follows a # is a comment, so no dice would be rolled. Send each roll by itself."
            raise self._refuse(self.at, detail, rest[1:])
        return node, rest[1:].strip()

    def _sum(self) -> Node:
        first = self._product()
        if self.tokens[self.at] not in _SIGNS:
            return first
        low, high, draws, rest = first.low, first.high, first.draws, []
        while symbol := _SIGNS.get(self.tokens[self.at]):
            self.at = start = self.at + 1
            node = self._product()
            if symbol == "+":
                low, high = low + node.low, high + node.high
            else:
                low, high = low - node.high, high - node.low
            draws += node.draws
            self._check(start, low, high, draws)
            rest.append((symbol, node))
        return Chain(low, high, draws, first, tuple(rest))

    def _product(self) -> Node:
        opening = self.at
        first = self._operand()
        if self.tokens[self.at] not in _FACTORS:
            return first
        low, high, draws, rest = first.low, first.high, first.draws, []
        while symbol := _FACTORS.get(self.tokens[self.at]):
            self.at = start = self.at + 1
            node = self._operand()
            if symbol != "*" and node.low <= 0 <= node.high:
                how = "is zero" if node.low == node.high else "can reach or cross zero"
                raise self._refuse(start, f"This divisor {how}, and dividing by zero has no value.")
            if symbol == "/":
                self.unrounded += ((opening, start - 1, self.at - 1),)
            operate = tree.OPERATORS[symbol]
            ends = [operate(left, right) for left in (low, high) for right in (node.low, node.high)]
            low, high, draws = min(ends), max(ends), draws + node.draws
            self._check(start, low, high, draws)
            rest.append((symbol, node))
        return Chain(low, high, draws, first, tuple(rest))

    def _operand(self) -> Node:
        tokens, negative = self.tokens, False
        while (token := tokens[self.at]) in _SIGNS:
            negative ^= token != "+"
            self.at += 1
        node = _leaf(token) or self._compound(token)
        self.at += 1
        if (token := tokens[self.at]) and token[-1] == "]" and token[0] == "[":
            if not (label := token[1:-1].strip()):
                raise Mistake("The label is empty.", 0, len(token), [""])
            node = Labelled(node.low, node.high, node.draws, node, label)
            self.at += 1
        return Negated(-node.high, -node.low, node.draws, node) if negative else node

    def _compound(self, token: str) -> Node:
        """Any other operand. It stops on its last token."""
        unrounded = self.unrounded
        if token == "(":
            inner = self._bracketed()
            node = Wrapper(inner.low, inner.high, inner.draws, inner)
            if not _is_bare_dice(self.tokens[self.at + 1]):
                return node
            if self.unrounded != unrounded:
                raise self._not_rounded(*self.unrounded[-1])
            self.at += 1
            if self.text[span(self.text, self.at)[0] - 1] != ")":
                raise misplaced(self.text, self.at, after_value=True)
            if node.low < 0:
                raise Mistake("The number of these dice could be below zero.")
            return _within_draws(read_term(self.tokens[self.at], node))
        if (function := token.lower()) in tree.FUNCTIONS and self.tokens[self.at + 1] == "(":
            self.at += 1
            inner = self._bracketed()
            if function != "abs":
                self.unrounded = unrounded
            return tree.call(function, inner)
        if token.startswith("@") and (name := token[1:].lower()):
            if self.sheet is None:
                raise Mistake(f"{token} is a value from a sheet, and no character is rolling.")
            if (value := self.sheet(name)) is None:
                raise Mistake(f"The character's sheet has no value called {name}.")
            return SheetValue(value, value, 0, name)
        raise misplaced(self.text, self.at, after_value=False)

    def _bracketed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Mistake(f"Brackets may be nested at most {MAX_DEPTH} deep.")
        self.at += 1
        inner = self._sum()
        if self.tokens[self.at] != ")":
            raise misplaced(self.text, self.at, after_value=True)
        self.depth -= 1
        return inner

    def _check(self, token: int, low: Value, high: Value, draws: float) -> None:
        if low < -MAX_TOTAL or high > MAX_TOTAL or draws > MAX_DRAWS:
            raise self._refuse(token, _TOO_MANY if draws > MAX_DRAWS else _TOO_LARGE)

    def _refuse(self, token: int, detail: str, *suggestions: str) -> Invalid:
        return bad_dice(detail, span(self.text, token)[0], suggestions)

    def _not_rounded(self, first: int, slash: int, last: int) -> Invalid:
        text = self.text
        start, middle, end = span(text, first)[0], span(text, slash)[0], span(text, last)[1]
        rewrites = f"{text[:middle]}/{text[middle:]}", f"{text[:start]}ceil({text[start:end]}){text[end:]}"
        return self._refuse(slash, "Say how the division rounds: // rounds down.", *rewrites)


def _leads_with_dice(comment: str) -> bool:
    """Some bots read `3#1d20` as three rolls."""
    token = scan(comment)[0]
    return _is_bare_dice(token.lstrip("0123456789"))
