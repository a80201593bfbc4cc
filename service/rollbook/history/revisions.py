"""The commands that revise history. Each only says how slots should stand: `retelling` does the rest."""

from typing import Annotated, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from rollbook.history.log import Kind, Screen, Version
from rollbook.history.story import Story
from rollbook_rules.core.messages import Actor, Command, Event, Request
from rollbook_rules.core.secrecy import Public
from rollbook_rules.core.state import AnyState
from rollbook_rules.refusal import Illegal

MAX_REACH = 10_000
"""How many actions back a revision may reach, since it decides each of them again."""

MAX_SEQ = 2**31 - 1

Seq = Annotated[int, Meta(ge=1, le=MAX_SEQ)]
Moment = Annotated[int, Meta(ge=0, le=MAX_SEQ)]
Cascade = Annotated[
    bool, Meta(description="Undo the later actions that this makes illegal, and do not refuse.")
]
AnyCommand = TypeVar("AnyCommand", bound=Command)


class Plan(NamedTuple):
    """How slots should stand. `restores` is the seq whose story the plan brings back, if it does."""

    wanted: dict[int, Version]
    restores: int | None = None
    amended: int | None = None


class Revised(Event):
    seq: Public[int]


class Undone(Revised, tag="undone"):
    wording = "Action {seq} is undone."


class Redone(Revised, tag="redone"):
    wording = "Action {seq} is redone."


class Amended(Revised, tag="amended"):
    wording = "Action {seq} is amended."


class Rewound(Revised, tag="rewound"):
    wording = "The story returns to action {seq}."


class Revealed(Revised, tag="revealed"):
    wording = "Action {seq} is revealed."


class Revision(Request):
    kind: ClassVar[Kind]
    event: ClassVar[type[Revised]]

    seq: Seq | None = None
    cascade: Cascade = False

    def plan(self, story: Story, seq: int, actor: Actor, state: AnyState) -> Plan:
        raise NotImplementedError


class Undo(Revision, tag="undo"):
    """Take back an action: the one at `seq`, or else the latest that is still in effect."""

    kind, event = "undo", Undone

    def plan(self, story: Story, seq: int, actor: Actor, state: AnyState) -> Plan:
        if not story[seq].standing:
            raise Illegal("already_undone", f"Action {seq} is already undone.")
        return _reverse(story, seq)


class Redo(Revision, tag="redo"):
    """Bring back the undone action at `seq`, with its dice, or else reverse the latest undo."""

    kind, event = "redo", Redone

    def plan(self, story: Story, seq: int, actor: Actor, state: AnyState) -> Plan:
        if story[seq].standing:
            raise Illegal("not_undone", f"Action {seq} is not undone.")
        undoer = story.undone_by(seq)
        undo = story[undoer].command
        if isinstance(undo, Undo) and undo.seq == seq:
            return _reverse(story, undoer)
        wanted = {new.slot: _carry(story[new.slot], old, new) for old, new in story.written_by(seq)}
        return Plan(wanted | {seq: replace(story[seq], standing=True)}, restores=undoer - 1)


class Amend(Revision, Generic[AnyCommand], tag="amend"):
    """Put another command in the place of the action at `seq`. It keeps that action's dice."""

    seq: Seq
    command: AnyCommand

    kind, event = "amend", Amended
    example = {"seq": 3, "command": {"type": "roll", "dice": "2d6+4"}}

    def plan(self, story: Story, seq: int, actor: Actor, state: AnyState) -> Plan:
        return Plan({seq: replace(_in_play(story, seq), command=self.command, actor=actor)}, amended=seq)


class Rewind(Revision, tag="rewind"):
    """Return to the story as it stood at `seq`. An undo takes the rewind back."""

    seq: Moment

    kind, event = "rewind", Rewound
    example = {"seq": 2}

    def plan(self, story: Story, seq: int, actor: Actor, state: AnyState) -> Plan:
        wanted = {}
        for slot in story.slots:
            now, then = story[slot], story.as_of(slot, seq)
            if then is None:
                wanted[slot] = replace(now, standing=False)
            elif then is not now:
                wanted[slot] = _carry(now, now, then)
        if not wanted:
            raise Illegal("nothing_to_rewind", f"Nothing has happened since action {seq}.")
        return Plan(wanted, restores=seq)


class Reveal(Revision, tag="reveal"):
    """Show everyone the secret action at `seq`. A character who is still hidden stays masked in it."""

    seq: Seq
    numbers: Annotated[bool, Meta(description="Also show the rolls and numbers of closed NPCs in it.")] = (
        False
    )

    kind, event = "reveal", Revealed
    example = {"seq": 3}

    def plan(self, story: Story, seq: int, actor: Actor, state: AnyState) -> Plan:
        version = _in_play(story, seq)
        cast = dict(version.screen.cast)
        for who, (name, exposure) in cast.items():
            if exposure == "hidden" and state.exposure(who) != "hidden":
                name, exposure = state.characters[who].name, "closed"
            cast[who] = name, "open" if self.numbers and exposure == "closed" else exposure
        return Plan({seq: replace(version, screen=Screen(cast=cast, author=version.screen.author))})


def _in_play(story: Story, seq: int) -> Version:
    version = story[seq]
    if isinstance(version.command, Revision):
        raise Illegal("not_a_move", f"Action {seq} is itself a revision: undo it instead.")
    if not version.standing:
        raise Illegal("already_undone", f"Action {seq} is undone: redo it first.")
    return version


def _reverse(story: Story, seq: int) -> Plan:
    written = story.written_by(seq)
    wanted = {old.slot: _carry(story[old.slot], new, old) for old, new in written}
    return Plan(wanted | {seq: replace(story[seq], standing=False)}, restores=seq - 1 if written else None)


def _carry(now: Version, source: Version, target: Version) -> Version:
    """Make the change from `source` to `target`, wherever nothing has changed the slot since."""
    changes = {
        field: getattr(target, field)
        for field in ("standing", "screen")
        if getattr(now, field) == getattr(source, field)
    }
    if now.command == source.command:
        changes |= {"command": target.command, "actor": target.actor}
    faces = {key: face for key, face in target.dice.items() if now.dice.get(key) == source.dice.get(key)}
    return replace(now, dice=now.dice | faces, **changes)
