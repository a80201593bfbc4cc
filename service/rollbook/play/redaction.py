"""Redacting past states for players, to remove what the GM has since amended to be secret or hidden."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rollbook.event_loop import MANY_CHARACTERS, off_loop_if
from rollbook.history.log import Head
from rollbook.history.visibility import most_concealed
from rollbook.store.folding import state_at
from rollbook.store.log import Entry, Log
from rollbook.store.search import HiddenAndUndone, hidden_and_undone
from rollbook_rules.engine.messages import Visibility, fold
from rollbook_rules.engine.secrecy import Exposure
from rollbook_rules.engine.state import AnyState, Character
from rollbook_rules.shared.encounters import running


class Redactor:
    """A filter for a run of past states, which hides what either their story or the one at `as_of` hides.

    What was hidden and then `undone` is in neither story, but its policy tells of it.
    """

    def __init__(self, log: Log, as_of: Head, revised: AnyState, undone: list[HiddenAndUndone]) -> None:
        self.state = revised
        self._system = log.system
        self._as_of = as_of
        self._revised = revised
        self._undone = undone

    @classmethod
    async def over(cls, log: Log, start: Head, last: int, as_of: Head) -> Redactor | None:
        """A redactor for the states from `start` to the seq `last`. None if no revision has reached them."""
        lowest = await log.reach(start.seq + 1, as_of.seq) if start.seq < as_of.seq else None
        if lowest is None or lowest > last:
            return None
        undone = await hidden_and_undone(log, last, start.seq + 1, as_of.seq)
        redactor = cls(log, as_of, await state_at(log, as_of.seq, as_of.mark, start.seq), undone)
        await redactor._redact(start.state, start.seq)
        return redactor

    @classmethod
    async def hiding(cls, log: Log, as_of: Head, state: AnyState, like: Head) -> AnyState:
        """A state, without whatever another state of the same moment hides."""
        redactor = cls(log, as_of, like.state, [])
        await redactor._redact(state, like.seq)
        return redactor.state

    async def follow(self, entry: Entry, state: AnyState) -> AnyState:
        """The state after the next action, redacted."""
        if entry.action.seq > self._as_of.seq:
            self.state = state
        else:
            self._revised = await off_loop_if(entry.large, fold, self._revised, entry.now.events)
            await self._redact(state, entry.action.seq)
        return self.state

    async def _redact(self, state: AnyState, seq: int) -> None:
        large = len(state.characters) + len(self._undone) > MANY_CHARACTERS
        self.state = await off_loop_if(large, self._redacted, state, seq)

    def _redacted(self, state: AnyState, seq: int) -> AnyState:
        revised, characters = self._revised, dict(state.characters)
        for who in characters.keys() & revised.characters.keys():
            later = revised.characters[who]
            characters[who] = _redacted(characters[who], later.exposure, self._system.secret_effects(later))
        if (now := revised.encounter) and state.encounter and now.id == state.encounter.id:
            state = _with_secrets(state, now.secret_name, now.secrets)
        undone = [each for each in self._undone if each.slot <= seq < each.seq]
        secret_slots = {slot for slot, _, policy in undone if policy.visibility != "public"}
        for slot, _, policy in undone:
            for who in characters.keys() & {*policy.cast, *policy.effects}:
                exposure = (
                    policy.cast[who][1] if who in policy.cast and who not in revised.characters else "open"
                )
                characters[who] = _redacted(characters[who], exposure, policy.effects.get(who, ()))
            if slot in secret_slots and (encounter := state.encounter) and encounter.id <= slot:
                state = _with_secrets(state, encounter.id == slot, dict.fromkeys(encounter.members, "gm"))
        redacted: AnyState = self._system.conceal(
            replace(state, characters=characters), revised, secret_slots
        )
        return redacted


def _redacted(character: Character, exposure: Exposure, effects: Sequence[str]) -> Character:
    character = character.without_effects(effects)
    if most_concealed(character.exposure, exposure) == character.exposure:
        return character
    return replace(character, hidden=exposure == "hidden", npc=True, open=False)


def _with_secrets(state: AnyState, name: bool, secrets: Mapping[str, Visibility]) -> AnyState:
    encounter = running(state)
    return state.change_encounter(
        secret_name=encounter.secret_name or name, secrets={**encounter.secrets, **secrets}
    )
