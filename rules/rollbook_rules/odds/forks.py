"""The outcomes of one throw: a die's exact distribution, grouped by what the rules read from it."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import NamedTuple

from rollbook_rules.dice.chances import Budget, Chances
from rollbook_rules.dice.distribution import falls
from rollbook_rules.dice.kinds import Die
from rollbook_rules.dice.source import Throw

READ_COST = 4

Read = Callable[[int, int], Hashable]


class Fork(NamedTuple):
    """One throw to stand for each outcome, the likeliest first."""

    outcomes: list[tuple[float, Throw]]
    open_ended: bool


class Forks:
    """Works each fork out once."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._falls: dict[Die, tuple[Chances[tuple[int, int]], float]] = {}
        # Each entry holds on to what its key names by `id`, so that no other object can take that id.
        self._known: dict[Hashable, tuple[Fork, list[object]]] = {}

    def of(self, die: Die, read: Read, bonus: int) -> Fork:
        ingredients = _ingredients(read)
        key = die, bonus, *map(id, ingredients)
        if key not in self._known:
            self._known[key] = self._group(die, read, bonus), ingredients
        return self._known[key][0]

    def _group(self, die: Die, read: Read, bonus: int) -> Fork:
        if die not in self._falls:
            self._falls[die] = falls(die, self._budget)
        chances, error = self._falls[die]
        self._budget.spend(READ_COST * len(chances))
        examples: dict[Hashable, Throw] = {}
        totals: Chances[Hashable] = defaultdict(float)
        for (value, last), chance in chances.items():
            outcome = read(value + bonus, last)
            if outcome not in examples:
                examples[outcome] = Throw(value, (last,) if last else ())
            totals[outcome] += chance
        outcomes = [(totals[outcome], throw) for outcome, throw in examples.items()]
        return Fork(sorted(outcomes, reverse=True), error > 0)


def _ingredients(read: Read) -> list[object]:
    """A closure is made anew in each branch, but the same code on the same frozen data reads alike."""
    if not isinstance(read, FunctionType):
        return [read]
    enclosed = [cell.cell_contents for cell in read.__closure__ or ()]
    return [read.__code__, read.__defaults__, read.__kwdefaults__, *enclosed]
