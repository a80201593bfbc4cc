"""The outcomes of one throw: a die's exact distribution, grouped by what the rules read from it."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import NamedTuple

from rollbook_rules.data import Data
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
    """The forks of one search. One is kept only if its `read` is a value, which must always read alike."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._falls: dict[Die, tuple[Chances[tuple[int, int]], float]] = {}
        self._known: dict[tuple[Die, Read, int], Fork] = {}

    def of(self, die: Die, read: Read, bonus: int) -> Fork:
        if not _is_a_value(read):
            return self._group(die, read, bonus)
        if (key := (die, read, bonus)) not in self._known:
            self._known[key] = self._group(*key)
        return self._known[key]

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


def _is_a_value(read: object) -> bool:
    """Whether it is frozen data, or a function that holds nothing. What a closure holds may change."""
    if isinstance(read, FunctionType):
        return not (read.__closure__ or read.__defaults__ or read.__kwdefaults__)
    return isinstance(read, Data)
