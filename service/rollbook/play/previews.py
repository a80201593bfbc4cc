"""Previews of what a command would do. Nothing here rolls a die or writes a row."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from random import Random
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, replace

from rollbook.history.deciding import decide
from rollbook.history.filtering import GM
from rollbook.history.game_parts import GameTag, ShownChanges, ShownEvent
from rollbook.history.log import Head
from rollbook.history.rebasing import Conflict
from rollbook.history.revisions import Revision
from rollbook.history.shapes import MAX_LISTED, Version
from rollbook.history.views import first_listed, show_events, show_version
from rollbook.play.access import Caller
from rollbook.play.revising import Rebased, run_rebase
from rollbook.store.log import Log
from rollbook_rules.data import Data
from rollbook_rules.dice.kinds import Draw
from rollbook_rules.dice.source import DescribedDie, EnteredFaces, never_roll
from rollbook_rules.engine.descriptions import Bar, Budget, SheetSection
from rollbook_rules.engine.messages import Actor, Command, Request
from rollbook_rules.engine.narration import Outcome
from rollbook_rules.engine.sheets import show_sheet
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.views import show_changes
from rollbook_rules.odds.report import Odds, odds


class Figures(Data):
    health: str
    bars: tuple[Bar, ...]
    xp: int


class CharacterPreview(Data):
    """One character before and after a revision, or null where it is not in the session.

    If it is `uncertain`, it hangs on a new die, and `after` supposes a middling throw.
    """

    name: str
    before: Figures | None
    after: Figures | None
    uncertain: bool


class Difference(Data):
    before: Version
    after: Version


class RevisionPreview(Data, tag="revision", tag_field="type"):
    """What a revision of the action `seq` would do.

    `needs_roll` is the first action that would draw a new `die`, and the `uncertain` ones after it hang on
    that. `revised` leaves them out, and `characters` and `changes` suppose middling throws for them.
    `rewind` is the seq to rewind to instead, if later actions could not stay in their rounds.
    """

    system: GameTag
    seq: int
    revised: list[Difference]
    revised_count: int
    conflicts: Sequence[Conflict]
    rewind: int | None
    needs_roll: int | None
    die: DescribedDie | None
    uncertain: list[int]
    characters: dict[str, CharacterPreview]
    changes: ShownChanges


class OddsPreview(Odds, tag="odds", tag_field="type"):
    __doc__ = Odds.__doc__

    system: GameTag
    events: Sequence[ShownEvent] | UnsetType = UNSET
    text: str | UnsetType = UNSET
    prose: str | UnsetType = UNSET
    summary: str | UnsetType = UNSET
    outcomes: Sequence[Outcome] | UnsetType = UNSET
    names: dict[str, str] | UnsetType = UNSET
    budgets: Sequence[Budget] | UnsetType = UNSET
    sections: (
        Annotated[Sequence[SheetSection], Meta(description="The sheet that it would write.")] | UnsetType
    ) = UNSET
    changes: (
        Annotated[ShownChanges, Meta(description="What a `certain` command would change.")] | UnsetType
    ) = UNSET


Preview = OddsPreview | RevisionPreview


async def preview(log: Log, head: Head, caller: Caller, request: Request, threads: Executor) -> Preview:
    on_thread = partial(asyncio.get_running_loop().run_in_executor, threads)
    if isinstance(request, Revision):
        caller.require_gm_view("preview a revision")
        supplied = EnteredFaces(request.faces or (), unfinished=True)
        rebased = await run_rebase(log, head, request, caller, _average_dice(), supplied)
        return await on_thread(_revision, log.system, head, rebased, supplied.used)
    assert isinstance(request, Command)
    return await on_thread(_move, log.system, head, caller, request)


def asker(caller: Caller, state: AnyState) -> Actor:
    """The actor of a preview. A GM who has narrowed the view asks as a player of every open character."""
    actor = caller.acting()
    if actor.role == "gm" and not caller.viewer.gm:
        everyone = tuple(c.id for c in state.characters.values() if c.exposure == "open")
        return replace(actor, role="player", characters=everyone)
    return actor


def _move(system: AnySystem, head: Head, caller: Caller, command: Command) -> OddsPreview:
    actor, slot = asker(caller, head.state), head.seq + 1
    if not caller.viewer.gm:
        # The odds are those that the player could work out.
        known = {who: c.without_effects(system.secret_effects(c)) for who, c in head.state.characters.items()}
        head = head._replace(state=replace(head.state, characters=known))
    chances = odds(system, head.state, actor, slot, command)
    shown = OddsPreview(system=system.name, **asdict(chances))
    if chances.certain:
        version, state = decide(system, head.state, command, actor, slot, never_roll)
        changes = show_changes(system, head.state, state, not caller.viewer.gm)
        if command.writes_sheets:
            written = [state.characters[who] for who, view in changes["characters"].items() if view]
            shown = replace(shown, budgets=system.budgets(written[0]) if written else ())
            if written:
                sheet = show_sheet(system, state, written[0], not caller.viewer.gm)
                shown = replace(shown, sections=sheet.sections)
        if caller.viewer.gm:
            return replace(shown, **show_events(version, GM), changes=changes)
        # Whose turn would come next, say, might give a hidden combatant away.
        own = {who: view for who, view in changes["characters"].items() if who in actor.characters}
        return replace(shown, changes={"characters": own})
    return shown


def _average_dice() -> Draw:
    """Stand-in dice that no commit will use. They vary a little, or a tie or a reroll might never end."""
    chance = Random(0)
    return lambda sides: sorted([chance.randint(1, sides) for _ in range(9)])[4]


def _revision(system: AnySystem, head: Head, rebased: Rebased, faces_used: int) -> RevisionPreview:
    rebase, uncertainty = rebased.rebase, rebased.rebase.uncertainty
    uncertain = list(uncertainty.slots)
    certain = [pair for pair in rebase.rewritten if pair.new.slot not in uncertainty.slots]
    before, after = head.state, rebase.state
    return RevisionPreview(
        system=system.name,
        seq=rebased.seq,
        revised=first_listed(
            Difference(before=show_version(old, GM), after=show_version(new, GM))
            for old, new in certain[:MAX_LISTED]
        ),
        revised_count=len(certain),
        conflicts=rebase.conflicts,
        rewind=rebased.rewind,
        needs_roll=uncertain[0] if uncertain else None,
        die=uncertainty.first_die.described(faces_used) if uncertainty.first_die else None,
        uncertain=uncertain[1:],
        characters={
            who: CharacterPreview(
                name=character.name,
                before=_figures(system, before, who),
                after=_figures(system, after, who),
                uncertain=who in uncertainty.characters,
            )
            for who, character in (before.characters | after.characters).items()
        },
        changes=show_changes(system, before, after, False),
    )


def _figures(system: AnySystem, state: AnyState, who: str) -> Figures | None:
    if (character := state.characters.get(who)) is None:
        return None
    health = system.health_up_close(character, state.house_rules)
    derived = system.derive(character, state.house_rules)
    return Figures(health=health.word, bars=derived.bars, xp=character.xp)
