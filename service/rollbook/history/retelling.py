"""Carrying out a revision: each later slot is decided again, with its own command, actor and dice."""

from dataclasses import dataclass

from msgspec.structs import replace

from rollbook.history.deciding import decide
from rollbook.history.log import Audience, Version
from rollbook.history.revisions import Plan
from rollbook.history.screen import audiences_of, news_in, stricter
from rollbook.history.story import Story
from rollbook_rules.core.messages import Command, fold
from rollbook_rules.core.state import AnyState
from rollbook_rules.core.system import AnySystem
from rollbook_rules.data import Data
from rollbook_rules.dice.kinds import Draw
from rollbook_rules.dice.source import WouldRoll, never_roll
from rollbook_rules.refusal import Refusal


class Conflict(Data):
    """A later action that stands in a revision's way. `code` is the rule's, or `rule_changed`."""

    seq: int
    code: str
    detail: str


@dataclass
class Precedent:
    """The story as it stood at `seq`, followed slot by slot beside the new one.

    Where both stories meet the same command in the same state, the recorded events hold as they are.
    """

    seq: int
    state: AnyState


class Retelling:
    """`precedents` start just before the plan's first slot. The first is the story as it now stands."""

    def __init__(self, system: AnySystem, story: Story, plan: Plan, precedents: list[Precedent], draw: Draw):
        self.state = precedents[0].state
        self.revised: list[Version] = []
        self.conflicts: list[Conflict] = []
        self.needs_roll: int | None = None
        self._system = system
        self._story = story
        self._plan = plan
        self._precedents = precedents
        self._draw = draw
        self._seq = precedents[0].seq + 1
        self._rolled = False

    def run(self) -> None:
        for slot in range(min(self._plan.wanted), self._seq):
            old = self._story[slot]
            try:
                new = self._retell(self._plan.wanted.get(slot, old))
            except WouldRoll:
                self.needs_roll = slot
                return
            new = replace(new, seq=old.seq, news=old.news)
            if new != old:
                self.revised.append(replace(new, seq=self._seq, news=news_in(old, new)))
            for precedent in self._precedents:
                if version := self._story.as_of(slot, precedent.seq):
                    precedent.state = fold(precedent.state, version.events)

    def _retell(self, wanted: Version) -> Version:
        if not wanted.standing:
            return _undone(wanted)
        if not isinstance(wanted.command, Command):
            first = self._story.slots[wanted.slot][0]
            return replace(wanted, events=first.events, audiences=first.audiences)

        played = [
            (version, precedent.state)
            for precedent in self._precedents
            if (version := self._story.as_of(wanted.slot, precedent.seq)) and _same_move(version, wanted)
        ]
        for version, state in played:
            if state == self.state:
                self.state = fold(self.state, version.events)
                return _screened(replace(version, dice=wanted.dice, screen=wanted.screen), version)

        try:
            new, self.state = self._decide(wanted, self.state, self._draw)
        except Refusal as refusal:
            if wanted.slot == self._plan.amended:
                raise
            self._object(wanted.slot, refusal.code, refusal.detail)
            return _undone(wanted)
        self._rolled |= any(
            origin == "late" for key, (_, origin) in new.dice.items() if key not in wanted.dice
        )
        if played and new.events != played[0][0].events and not reproduces(self._system, *played[0]):
            self._object(wanted.slot, "rule_changed", "A rule has been fixed since, and would change it.")
        if wanted.slot != self._plan.amended:
            # The command's own visibility may have been revealed away.
            new = replace(new, screen=replace(new.screen, visibility=wanted.screen.visibility))
        return _screened(replace(new, screen=stricter(wanted.screen, new.screen)), new)

    def _decide(self, wanted: Version, state: AnyState, draw: Draw) -> tuple[Version, AnyState]:
        assert isinstance(wanted.command, Command)
        return decide(self._system, state, wanted.command, wanted.actor, wanted.slot, draw, kept=wanted.dice)

    def _object(self, slot: int, code: str, detail: str) -> None:
        if self._rolled:
            # The reason might give away a die that will never be committed.
            code, detail = (
                "depends_on_new_roll",
                "It may not stand, depending on a die that is yet to be rolled.",
            )
        self.conflicts.append(Conflict(seq=slot, code=code, detail=detail))


def reproduces(system: AnySystem, version: Version, state: AnyState) -> bool:
    """Whether today's rules give a version's recorded events from its recorded dice."""
    if not isinstance(version.command, Command):
        return True
    try:
        again, _ = decide(
            system, state, version.command, version.actor, version.slot, never_roll, kept=version.dice
        )
    except (Refusal, WouldRoll):
        return False
    return again.events == version.events


def _same_move(played: Version, wanted: Version) -> bool:
    return played is wanted or (
        played.standing
        and (played.command, played.actor) == (wanted.command, wanted.actor)
        and played.dice.items() <= wanted.dice.items()
    )


def _undone(version: Version) -> Version:
    return replace(version, standing=False, events=(), audiences=())


def _screened(version: Version, source: Version) -> Version:
    if version.screen == source.screen:
        return version
    audiences: tuple[Audience, ...] = audiences_of(version.events, version.screen)
    return replace(version, audiences=audiences)
