"""Past states as players may read them now: without what the GM has since amended to be secret or hidden."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rollbook.history.log import Head
from rollbook.history.screen import most_concealed
from rollbook.pacing import MANY_CHARACTERS, off_loop_if
from rollbook.store.folding import state_at
from rollbook.store.log import Entry, Log
from rollbook.store.search import HiddenAndUndone, hidden_and_undone
from rollbook_rules.engine.messages import Visibility, fold
from rollbook_rules.engine.secrecy import Exposure
from rollbook_rules.engine.state import AnyState, Character
from rollbook_rules.shared.encounters import running


class Veil:
    """It follows the story as it stands at `as_of` beside the one that was, and hides what either does.

    What was hidden and then `undone` is in neither, but its screen tells of it.
    """

    def __init__(self, log: Log, as_of: Head, revised: AnyState, undone: list[HiddenAndUndone]) -> None:
        self.state = revised
        self._system = log.system
        self._as_of = as_of
        self._revised = revised
        self._undone = undone

    @classmethod
    async def over(cls, log: Log, start: Head, last: int, as_of: Head) -> Veil | None:
        """For the states from `start` to the seq `last`. None if no later revision has reached them."""
        lowest = await log.reach(start.seq + 1, as_of.seq) if start.seq < as_of.seq else None
        if lowest is None or lowest > last:
            return None
        undone = await hidden_and_undone(log, last, start.seq + 1, as_of.seq)
        veil = cls(log, as_of, await state_at(log, as_of.seq, as_of.mark, start.seq), undone)
        await veil._cover(start.state, start.seq)
        return veil

    async def follow(self, entry: Entry, state: AnyState) -> AnyState:
        """The state after the next action, veiled."""
        if entry.action.seq > self._as_of.seq:
            self.state = state
        else:
            self._revised = await off_loop_if(entry.large, fold, self._revised, entry.now.events)
            await self._cover(state, entry.action.seq)
        return self.state

    async def _cover(self, state: AnyState, seq: int) -> None:
        large = len(state.characters) + len(self._undone) > MANY_CHARACTERS
        self.state = await off_loop_if(large, self._veiled, state, seq)

    def _veiled(self, state: AnyState, seq: int) -> AnyState:
        revised, characters = self._revised, dict(state.characters)
        for who in characters.keys() & revised.characters.keys():
            later = revised.characters[who]
            characters[who] = _veiled(characters[who], later.exposure, self._system.secret_effects(later))
        if (now := revised.encounter) and state.encounter and now.id == state.encounter.id:
            state = _with_secrets(state, now.secret_name, now.secrets)
        undone = [each for each in self._undone if each.slot <= seq < each.seq]
        secret_slots = {slot for slot, _, screen in undone if screen.visibility != "public"}
        for slot, _, screen in undone:
            for who in characters.keys() & {*screen.cast, *screen.effects}:
                exposure = (
                    screen.cast[who][1] if who in screen.cast and who not in revised.characters else "open"
                )
                characters[who] = _veiled(characters[who], exposure, screen.effects.get(who, ()))
            if slot in secret_slots and (encounter := state.encounter) and encounter.id <= slot:
                state = _with_secrets(state, encounter.id == slot, dict.fromkeys(encounter.members, "gm"))
        veiled: AnyState = self._system.conceal(replace(state, characters=characters), revised, secret_slots)
        return veiled


def _veiled(character: Character, exposure: Exposure, effects: Sequence[str]) -> Character:
    character = character.without_effects(effects)
    if most_concealed(character.exposure, exposure) == character.exposure:
        return character
    return replace(character, hidden=exposure == "hidden", npc=True, open=False)


def _with_secrets(state: AnyState, name: bool, secrets: Mapping[str, Visibility]) -> AnyState:
    encounter = running(state)
    return state.change_encounter(
        secret_name=encounter.secret_name or name, secrets={**encounter.secrets, **secrets}
    )
