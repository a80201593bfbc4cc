"""Every way that a command can go, found by deciding it again for each outcome of each throw."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

import msgspec

from rollbook_rules.dice.kinds import Die
from rollbook_rules.dice.source import MAX_DRAWS, Throw
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.table import AnyTable, Table
from rollbook_rules.odds.forks import Forks, Read
from rollbook_rules.odds.measures import Measures, measure, require_open

UNLIKELY = 1e-10
"""A branch that is less likely than this, within its stage, gets no further throws."""

# In the steps of a `Budget`.
RUN_COST, THROW_COST, BRANCH_COST = 250, 110, 8


class Rest(NamedTuple):
    """What is left of a call of `Table.in_turn`."""

    step: Callable[[Any, Any], None]
    parts: Sequence[Any]
    matters: Callable[[Any, Sequence[Any]], object]


class Stage:
    """The start of the command, or of one of the parts that it takes in turn."""

    def __init__(self, state: AnyState, rest: Rest | None, chance: float = 0.0) -> None:
        self.state = state
        self.rest = rest
        self.chance = chance
        self.ways: dict[Stage | None, list[tuple[float, Measures]]] = defaultdict(list)
        """By the next stage, or None for the end: the chance of each way there, and what happens on it."""


class Branch(NamedTuple):
    stage: Stage
    throws: tuple[Throw, ...]
    chance: float


class _Stopped(Exception):
    """The end of a stage. The rest of the command is for later stages."""

    def __init__(self, rest: Rest) -> None:
        self.rest = rest


class _Abandoned(Exception):
    pass


class Search:
    """A walk through the ways that a command can go.

    It follows the likeliest branches first, while it has `steps` left. It is `exact` if it missed none.

    `stages` lists each stage after all those that lead to it.
    """

    def __init__(self, setting: AnyTable, command: Command, forks: Forks, steps: float) -> None:
        self.setting = setting
        self.command = command
        self.forks = forks
        self.steps = steps
        self.exact = True
        self.stages: list[Stage] = []
        self._next = {b"": Stage(setting.state, None, 1.0)}
        self._waiting: list[tuple[float, int, Branch]] = []
        self._order = count()
        # Changing one character copies the dict of them all. Hidden ones must not sway a player's odds.
        self._throw_cost = THROW_COST + sum([not c.hidden for c in setting.state.characters.values()]) / 10

    def run(self) -> None:
        while stages := [*self._next.values()]:
            self.stages += stages
            self._next, self._waiting = {}, []
            for stage in stages:
                self.postpone(Branch(stage, (), 1.0))
            # Each part has more stages than the one before, so it gets more of the steps.
            parts = max([len(stage.rest.parts) if stage.rest else 1 for stage in stages])
            saved = self.steps * (1 - 1 / parts**1.3)
            while self._waiting and self.steps > saved:
                self._follow(heappop(self._waiting)[-1])
            self.exact &= not self._waiting

    def postpone(self, branch: Branch) -> None:
        self.steps -= BRANCH_COST
        heappush(self._waiting, (-branch.chance * branch.stage.chance, next(self._order), branch))

    def _follow(self, branch: Branch) -> None:
        stage, table = branch.stage, _Supposing(self, branch)
        self.steps -= RUN_COST + self._throw_cost * len(branch.throws)
        try:
            if rest := stage.rest:
                rest.step(table, rest.parts[0])
                rest = Rest(rest.step, rest.parts[1:], rest.matters)
            else:
                table.play(self.command)
        except _Stopped as stopped:
            rest = stopped.rest
        except _Abandoned:
            self.exact = False
            return
        finally:
            self.steps -= self._throw_cost * (len(table.throws) - len(branch.throws))
        following = (
            self._arrive(table.state, rest, stage.chance * table.chance) if rest and rest.parts else None
        )
        stage.ways[following].append((table.chance, measure(table, stage.state)))

    def _arrive(self, state: AnyState, rest: Rest, chance: float) -> Stage:
        key = msgspec.msgpack.encode((rest.parts, rest.matters(state, rest.parts)))
        stage = self._next[key] = self._next.get(key) or Stage(state, rest)
        stage.chance += chance
        return stage


class _Supposing(Table[Any, Any]):
    """A table whose dice are supposed.

    It repeats a branch's throws, and then takes the likeliest outcome of each, leaving the rest for later.
    """

    def __init__(self, search: Search, branch: Branch) -> None:
        setting = search.setting
        super().__init__(setting.system, branch.stage.state, setting.actor, setting.slot, setting.dice)
        self._overruling = search.command.overrule
        self.chance = branch.chance
        self.throws = branch.throws
        self._search = search
        self._stage = branch.stage
        self._repeats = iter(branch.throws)

    def throw(
        self,
        purpose: str,
        die: Die,
        by: str | None,
        role: str,
        read: Read,
        bonus: int = 0,
        kind: str | None = None,
    ) -> Throw:
        if repeat := next(self._repeats, None):
            return repeat
        require_open(self, by)
        if self.chance < UNLIKELY or len(self.throws) == MAX_DRAWS:
            raise _Abandoned
        search = self._search
        ((likeliest, throw), *others), open_ended = search.forks.of(die, read, bonus)
        search.exact &= not open_ended
        for chance, other in others:
            if not open_ended or self._stage.chance * self.chance * chance > UNLIKELY / 100:
                search.postpone(Branch(self._stage, (*self.throws, other), self.chance * chance))
        self.chance *= likeliest
        self.throws += (throw,)
        return throw

    def in_turn(
        self,
        step: Callable[[Any, Any], None],
        parts: Sequence[Any],
        matters: Callable[[Any, Sequence[Any]], object],
    ) -> None:
        if not self._stage.rest:
            raise _Stopped(Rest(step, parts, matters))
        super().in_turn(step, parts, matters)
