"""Past states as players may read them now: without what the GM has since amended to be secret or hidden."""

from msgspec.structs import replace

from rollbook.history.log import Head
from rollbook.history.screen import most_concealed
from rollbook.pacing import MANY_CHARACTERS, off_loop_if
from rollbook.store.folding import state_at
from rollbook.store.log import Entry, Log
from rollbook.store.search import added_hidden
from rollbook_rules.core.messages import fold
from rollbook_rules.core.state import AnyState, Character
from rollbook_rules.core.system import AnySystem


class Veil:
    """It follows the story as it stands at `as_of` beside the one that was, and hides what either does."""

    def __init__(self, log: Log, as_of: Head, revised: AnyState) -> None:
        self.state = revised
        self._log = log
        self._as_of = as_of
        self._revised = revised
        self._gone: dict[str, bool] = {}

    @classmethod
    async def over(cls, log: Log, start: Head, last: int, as_of: Head) -> "Veil | None":
        """For the states from `start` to the seq `last`. None if no later revision has reached them."""
        lowest = await log.reach(start.seq + 1, as_of.seq) if start.seq < as_of.seq else None
        if lowest is None or lowest > last:
            return None
        veil = cls(log, as_of, await state_at(log, as_of.seq, as_of.mark, start.seq))
        await veil._cover(start.state)
        return veil

    async def follow(self, entry: Entry, state: AnyState) -> AnyState:
        """The state after the next action, veiled."""
        if entry.action.seq > self._as_of.seq:
            self.state = state
        else:
            self._revised = await off_loop_if(entry.large, fold, self._revised, entry.now.events)
            await self._cover(state)
        return self.state

    async def _cover(self, state: AnyState) -> None:
        revised = self._revised
        if unknown := state.characters.keys() - revised.characters.keys() - self._gone.keys():
            # One that was amended to be hidden may have been undone after that.
            hidden = await added_hidden(self._log, list(unknown), self._as_of.seq)
            self._gone |= {who: who in hidden for who in unknown}
        large = len(state.characters) > MANY_CHARACTERS
        self.state = await off_loop_if(large, _veiled, self._log.system, state, revised, self._gone)


def _veiled(system: AnySystem, state: AnyState, revised: AnyState, gone: dict[str, bool]) -> AnyState:
    characters = {}
    for who, character in state.characters.items():
        if later := revised.characters.get(who):
            characters[who] = _veiled_character(system, character, later)
        else:
            characters[who] = replace(character, hidden=True) if gone[who] else character
    state = replace(state, characters=characters)
    then, now = state.encounter, revised.encounter
    if then and now and then.id == now.id:
        secret_name = then.secret_name or now.secret_name
        state = state.change_encounter(secret_name=secret_name, secrets=then.secrets | now.secrets)
    veiled: AnyState = system.conceal(state, revised)
    return veiled


def _veiled_character(system: AnySystem, character: Character, later: Character) -> Character:
    if later.effects:
        character = character.without_effects(system.secret_effects(later))
    if most_concealed(character.exposure, later.exposure) == character.exposure:
        return character
    return replace(character, hidden=later.hidden, npc=later.npc, open=later.open)
