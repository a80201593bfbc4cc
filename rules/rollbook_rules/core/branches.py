"""Every way that a command can go, found by deciding it again for each outcome of each throw."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

import msgspec

from rollbook_rules.core.measures import Measures, measure, require_open
from rollbook_rules.core.messages import Command
from rollbook_rules.core.table import AnyTable, Table
from rollbook_rules.dice.chances import Budget
from rollbook_rules.dice.distribution import falls
from rollbook_rules.dice.kinds import Die
from rollbook_rules.dice.source import Throw

UNLIKELY = 1e-10
"""A branch that is less likely than this, since its last milestone, gets no further throws."""

# What each part of the work costs, in the steps of a `Budget`.
RUN_COST, THROW_COST, EVENT_COST, READ_COST = 150, 30, 25, 4

Read = Callable[[int, int], Hashable]


class Stage:
    """The start of the command, or a milestone with what it remembers. `throws` is one way to get there."""

    def __init__(self, depth: int, throws: tuple[Throw, ...], weight: float = 0.0) -> None:
        self.depth = depth
        self.throws = throws
        # The chance of getting here, as far as it is known. It only sets the order of the search.
        self.weight = weight
        self.ways: dict[Stage | None, list[tuple[float, Measures]]] = defaultdict(list)
        """By the next stage, or None for the end: the chance of each way there, and what happens on it."""


class Branch(NamedTuple):
    stage: Stage
    throws: tuple[Throw, ...]
    chance: float


class Fork(NamedTuple):
    """One throw for each outcome, the likeliest first."""

    outcomes: list[tuple[float, Throw]]
    open_ended: bool


class _Arrived(Exception):
    """At a new milestone."""


class _Abandoned(Exception):
    pass


class Search:
    """Follows the likeliest branches first. `exact` says whether it has left any out."""

    def __init__(self, setting: AnyTable, command: Command, budget: Budget) -> None:
        self.setting = setting
        self.command = command
        self.budget = budget
        self.steps = 0.0
        self.exact = True
        self.stages = {(0, b""): Stage(0, (), 1.0)}
        self._waiting = [(-1.0, -1, Branch(self.stages[0, b""], (), 1.0))]
        self._order = count()
        self._falls: dict[Die, tuple[dict[tuple[int, int], float], float]] = {}
        self._forks: dict[tuple[Die, Read, int], Fork] = {}

    def run(self, most_steps: float) -> None:
        while self._waiting and self.steps < most_steps:
            self._follow(heappop(self._waiting)[-1])
        self.exact &= not self._waiting

    def postpone(self, branch: Branch) -> None:
        heappush(self._waiting, (-branch.chance * branch.stage.weight, next(self._order), branch))

    def fork(self, die: Die, read: Read, bonus: int) -> Fork:
        if known := self._forks.get((die, read, bonus)):
            return known
        if die not in self._falls:
            self._falls[die] = falls(die, self.budget)
        chances, error = self._falls[die]
        self.steps += READ_COST * len(chances)
        examples: dict[Hashable, tuple[int, int]] = {}
        totals: dict[Hashable, float] = defaultdict(float)
        for fall, chance in chances.items():
            outcome = read(fall[0] + bonus, fall[1])
            examples.setdefault(outcome, fall)
            totals[outcome] += chance
        outcomes = [
            (totals[outcome], Throw(value, (last,) if last else ()))
            for outcome, (value, last) in examples.items()
        ]
        self.exact &= not error
        self._forks[die, read, bonus] = fork = Fork(sorted(outcomes, reverse=True), error > 0)
        return fork

    def _follow(self, branch: Branch) -> None:
        table, following = _Supposing(self, branch), None
        try:
            table.play(self.command)
        except _Arrived as arrived:
            key = branch.stage.depth + 1, msgspec.msgpack.encode(arrived.args)
            self.steps += len(key[1]) / 20
            if not (following := self.stages.get(key)):
                following = self.stages[key] = Stage(key[0], tuple(table.throws))
            is_new = not following.weight
            following.weight += branch.stage.weight * table.chance
            if is_new:
                self.postpone(Branch(following, following.throws, 1.0))
        except _Abandoned:
            self.exact = False
            return
        finally:
            # Changing one character copies the dict of them all.
            event_cost = EVENT_COST + len(table.state.characters) / 20
            self.steps += RUN_COST + THROW_COST * len(table.throws) + event_cost * len(table.events)
        measures = measure(table, table.events[table.start :], table.state_at_start)
        branch.stage.ways[following].append((table.chance, measures))


class _Supposing(Table[Any, Any]):
    """Repeats a branch's throws, and then takes the likeliest outcome of each, leaving the rest for later."""

    def __init__(self, search: Search, branch: Branch) -> None:
        setting = search.setting
        super().__init__(setting.system, setting.state, setting.actor, setting.slot, setting.dice)
        self.chance = branch.chance
        self.throws = list(branch.throws)
        # Where the branch's own stage begins.
        self.start, self.state_at_start = 0, self.state
        self._search = search
        self._stage = branch.stage
        self._repeats: Iterator[Throw] = iter(branch.throws)
        self._depth = 0

    def throw(self, purpose: str, die: Die, by: str | None, role: str, read: Read, bonus: int = 0) -> Throw:
        if repeat := next(self._repeats, None):
            return repeat
        require_open(self, by)
        if self.chance < UNLIKELY:
            raise _Abandoned
        ((likeliest, throw), *others), open_ended = self._search.fork(die, read, bonus)
        self._search.steps += (5 + len(self.throws) / 10) * len(others)
        for chance, other in others:
            if not open_ended or self.chance * chance > UNLIKELY / 1000:
                self._search.postpone(Branch(self._stage, (*self.throws, other), self.chance * chance))
        self.chance *= likeliest
        self.throws.append(throw)
        return throw

    def milestone(self, *remembered: object) -> None:
        if self._depth == self._stage.depth:
            raise _Arrived(*remembered)
        self._depth += 1
        self.start, self.state_at_start = len(self.events), self.state
