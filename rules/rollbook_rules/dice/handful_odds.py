"""The distribution of one term of dice."""

from collections.abc import Callable
from operator import add, itemgetter
from typing import Any, NamedTuple

from rollbook_rules.dice.chances import Chances, Reckoner
from rollbook_rules.dice.handful import Handful
from rollbook_rules.dice.kinds import OPEN_D6
from rollbook_rules.dice.modifiers import Clamp, Count, Drip, Keep, Redraw
from rollbook_rules.dice.throws import CUT_OFF, every_throw


class Tally(NamedTuple):
    """What to remember of some dice: `of` one, and how to `join` two such records, at what `cost`."""

    of: Callable[[int], Any]
    join: Callable[[Any, Any], Any] = add
    cost: float = 1


def term_chances(reckoner: Reckoner, term: Handful, number: int) -> Chances[int]:
    """Of the term, when it has `number` dice."""
    selector = term.selector
    if isinstance(selector, Keep) and any(isinstance(step, Redraw) and step.keeps for step in term.steps):
        return _kept_of_growing_pool(reckoner, term, selector, number)
    one = _one_die(reckoner, term, Tally(selector.score if isinstance(selector, Count) else int))
    if isinstance(selector, Keep):
        return reckoner.best(one, number, selector.kept(number), selector.highest)
    return reckoner.total(one, number)


def _kept_of_growing_pool(reckoner: Reckoner, term: Handful, keep: Keep, number: int) -> Chances[int]:
    """Explosions add dice, so remember those that the selector picks out, and the sum of the others."""

    def join(one: tuple[tuple[int, ...], int], other: tuple[tuple[int, ...], int]) -> Any:
        ranked = sorted(one[0] + other[0], reverse=keep.highest != keep.drops)
        others = one[1] + other[1] + sum(ranked[keep.number :]) if keep.drops else 0
        return tuple(ranked[: keep.number]), others

    tally = Tally(lambda value: join(((value,), 0), ((), 0)), join, 8 + keep.number / 2)
    one = _one_die(reckoner, term, tally)
    pool: Chances[Any] = {((), 0): 1.0}
    for _ in range(number):
        pool = reckoner.combine(pool, one, join, tally.cost)
    return reckoner.map(pool, lambda record: record[1] if keep.drops else sum(record[0]))


def _one_die(reckoner: Reckoner, term: Handful, tally: Tally) -> Chances[Any]:
    """The record of one of the first dice, and of all that it calls for.

    It works back from the last step. `ahead` holds what will come of a die that has each value.
    """
    die = term.die
    if isinstance(die, Drip):
        fresh = reckoner.map(every_throw(OPEN_D6), itemgetter(0))
    else:
        reckoner.budget.spend(die.sides * (5 + len(term.steps) * 10))
        fresh = dict.fromkeys(range(die.low, die.high + 1), 1 / die.sides)
    values = {*fresh, *(step.limit for step in term.steps if isinstance(step, Clamp))}
    ahead = {value: {tally.of(value): 1.0} for value in values}
    for step in reversed(term.steps):
        if isinstance(step, Clamp):
            ahead = {value: ahead[step.clamped(value)] for value in values}
            continue
        reckoner.budget.spend(len(values) * len(step.conditions))
        triggers = set(filter(step.triggers, values))
        following = _called_for(reckoner, step, fresh, triggers, ahead, tally)
        for value in triggers:
            if step.keeps:
                ahead[value] = reckoner.combine(ahead[value], following, tally.join, tally.cost)
            else:
                ahead[value] = following
    return reckoner.mix((chance, ahead[value]) for value, chance in fresh.items())


def _called_for(
    reckoner: Reckoner,
    step: Redraw,
    fresh: Chances[int],
    triggers: set[int],
    ahead: dict[int, Chances[Any]],
    tally: Tally,
) -> Chances[Any]:
    """The record of the dice that are drawn once a die has triggered the step."""
    again = triggers if step.repeats else set()
    last = reckoner.mix((chance, ahead[value]) for value, chance in fresh.items() if value not in again)
    if not again:
        return last
    if not step.keeps:
        return reckoner.mix([(1 / sum(last.values()), last)])
    earlier = reckoner.mix((chance, ahead[value]) for value, chance in fresh.items() if value in again)
    runs = [last]
    while sum(runs[-1].values()) > CUT_OFF:
        runs.append(reckoner.combine(runs[-1], earlier, tally.join, tally.cost))
    return reckoner.mix((1.0, run) for run in runs)
