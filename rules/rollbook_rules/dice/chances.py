"""The arithmetic of chance, on a budget. It knows nothing of notation."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from math import sumprod
from operator import add
from typing import Any

from rollbook_rules.refusal import Invalid

type Chances[T: Hashable] = dict[T, float]

BUDGET = 1_000_000
"""In steps, each about the work of one multiplication and one update of a dict."""


def too_costly(field: str) -> Invalid:
    detail = "These odds have too many outcomes to work out. Ask about fewer dice or fewer attacks."
    return Invalid("too_costly", detail, field)


class Budget:
    """The work that odds may still do.

    Work is paid for before it is done. It counts steps, so the answer never depends on the machine.
    """

    def __init__(self, field: str = "dice") -> None:
        self._left = float(BUDGET)
        self.field = field

    def spend(self, steps: float) -> None:
        self._left -= steps
        if self._left < 0:
            raise too_costly(self.field)


class Reckoner:
    """Arithmetic on distributions, within a budget.

    Chances of `negligible` or less are left out of every result.
    """

    def __init__(self, budget: Budget, negligible: float = 0.0) -> None:
        self.budget = budget
        self._negligible = negligible

    def mix[T: Hashable](self, parts: Iterable[tuple[float, Chances[T]]]) -> Chances[T]:
        """One of the parts, each with its own weight."""
        mixed: Chances[T] = defaultdict(float)
        for weight, part in parts:
            self.budget.spend(5 + len(part))
            for value, chance in part.items():
                mixed[value] += weight * chance
        return self._pruned(mixed.items())

    def map[T: Hashable](
        self, chances: Chances[Any], convert: Callable[[Any], T], cost: float = 2
    ) -> Chances[T]:
        self.budget.spend(cost * len(chances))
        mapped: Chances[T] = defaultdict(float)
        for value, chance in chances.items():
            mapped[convert(value)] += chance
        return dict(mapped)

    def combine(
        self, left: Chances[Any], right: Chances[Any], operate: Callable[[Any, Any], Any], cost: float = 1
    ) -> Chances[Any]:
        """Of two independent values. `cost` is the steps that `operate` takes."""
        if operate is add and cost == 1 and _is_dense(left) and _is_dense(right):
            return self._convolve(left, right)
        self.budget.spend(5 + cost * len(left) * len(right))
        combined: Chances[Any] = defaultdict(float)
        for one, first in left.items():
            # New values cost more than old ones, here and in all that follows.
            known = len(combined)
            for other, second in right.items():
                combined[operate(one, other)] += first * second
            self.budget.spend(3 * cost * (len(combined) - known))
        return self._pruned(combined.items())

    def total(self, one: Chances[int], number: int) -> Chances[int]:
        """The sum of `number` independent values."""
        if number < 2:
            return one if number else {0: 1.0}
        half = self.total(one, number // 2)
        whole = self.combine(half, half, add)
        return self.combine(whole, one, add) if number % 2 else whole

    def best(self, one: Chances[int], number: int, kept: int, highest: bool) -> Chances[int]:
        """The sum of the `kept` highest, or lowest, of `number` independent values.

        It goes through the values from the best, deciding how many dice show each.
        """
        if not kept:
            return {0: 1.0}
        values = sorted(one, reverse=not highest)
        worse = [0.0]
        for value in values[:-1]:
            worse.append(worse[-1] + one[value])

        done: Chances[int] = defaultdict(float)
        # By the number of dice decided so far: the weight of each sum.
        sums: list[Chances[int]] = [defaultdict(float) for _ in range(kept)]
        sums[0][0] = 1.0
        for value, below in zip(reversed(values), reversed(worse), strict=True):
            for decided in reversed(range(kept)):
                if not (so_far := sums[decided]):
                    continue
                left, wanted = number - decided, kept - decided
                self.budget.spend(10 + 4 * left + wanted * (2 + len(so_far)))
                ways = [1.0]
                for showing in range(left):
                    ways.append(ways[-1] * one[value] * (left - showing) / (showing + 1))
                filled = sum([ways[n] * below ** (left - n) for n in range(wanted, left + 1)])
                for showing in range(1, wanted + 1):
                    into = done if showing == wanted else sums[decided + showing]
                    weight, gain = filled if showing == wanted else ways[showing], showing * value
                    for total, chance in so_far.items():
                        into[total + gain] += chance * weight
        return self._pruned(done.items())

    def _convolve(self, left: Chances[int], right: Chances[int]) -> Chances[int]:
        # As slices of lists, the inner loop runs in C.
        one, other = ([side.get(n, 0.0) for n in range(min(side), max(side) + 1)] for side in (left, right))
        self.budget.spend(len(one) * len(other) / 4 + 8 * (len(one) + len(other)))
        if len(one) < len(other):
            one, other = other, one
        other.reverse()
        margin, width = [0.0] * (len(other) - 1), len(other)
        padded = margin + one + margin
        chances = [sumprod(padded[start : start + width], other) for start in range(len(margin) + len(one))]
        return self._pruned(enumerate(chances, min(left) + min(right)))

    def _pruned[T: Hashable](self, chances: Iterable[tuple[T, float]]) -> Chances[T]:
        return {value: chance for value, chance in chances if chance > self._negligible}


def _is_dense(chances: Chances[int]) -> bool:
    return len(chances) > 10 and max(chances) - min(chances) < 2 * len(chances)
