"""Initiative, and the order of play that follows from it."""

from bisect import insort
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from rollbook_rules.dice.kinds import Pool
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import Public, Who
from rollbook_rules.phil import ratings
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.state import PhilEncounter, PhilState, PhilTable
from rollbook_rules.shared.encounters import running

INITIATIVE_DICE = Pool(2, 6)


class InitiativeSet(Event, tag="phil.initiative_set"):
    rolled: dict[str, int]
    initiative: dict[str, int]
    order: tuple[str, ...]

    def apply(self, state: PhilState) -> PhilState:
        before: PhilEncounter = running(state)
        after = replace(before, rolled=self.rolled, initiative=self.initiative, order=self.order)
        waiting = {*after.after(after.turn)}.difference(before.order).union(before.waiting)
        return replace(state, encounter=after).change_encounter(
            waiting=tuple([who for who in self.order if who in waiting]),
            due=tuple([who for who in before.due if who in self.initiative]),
        )


class OrderChanged(Event, tag="phil.order_changed"):
    """Recorded only when players can see a difference, since it would otherwise betray a hidden combatant."""

    order: Public[tuple[Who, ...]]

    wording = "The order is {order}."
    shows_afterwards = True


def roll(table: PhilTable, newcomers: Sequence[PhilCharacter]) -> None:
    """Put newcomers in their places. Nobody else moves, so nobody gains or loses a turn."""
    encounter: PhilEncounter = running(table.state)
    rolled, initiative, order = dict(encounter.rolled), dict(encounter.initiative), list(encounter.order)
    for character in newcomers:
        who, terms = character.id, ratings.initiative(character)
        initiative[who] = table.roll("initiative", INITIATIVE_DICE, by=who, role=who, modifiers=terms)
        rolled[who] = initiative[who] - _from_effects(character)
        insort(order, who, key=_precedence(table.state, initiative))
    _set(table, rolled, initiative, tuple(order))


def reorder(table: PhilTable) -> None:
    """At the top of a round, let effects such as Slow have their say."""
    encounter: PhilEncounter = running(table.state)
    characters = table.state.characters
    initiative = {who: rolled + _from_effects(characters[who]) for who, rolled in encounter.rolled.items()}
    if initiative != encounter.initiative:
        joined = [who for who in encounter.members if who in initiative]
        _set(
            table,
            encounter.rolled,
            initiative,
            tuple(sorted(joined, key=_precedence(table.state, initiative))),
        )


def strike_out(table: PhilTable, leaver: str) -> None:
    encounter: PhilEncounter = running(table.state)
    order = tuple(who for who in encounter.order if who != leaver)
    rolled = {who: encounter.rolled[who] for who in order}
    initiative = {who: encounter.initiative[who] for who in order}
    table.record(InitiativeSet(rolled=rolled, initiative=initiative, order=order))


def visible(state: PhilState, combatants: Sequence[str]) -> tuple[str, ...]:
    return tuple([who for who in combatants if not state.characters[who].hidden])


def _from_effects(character: PhilCharacter) -> int:
    return ratings.total(ratings.from_effects(character, "initiative"))


def _precedence(state: PhilState, initiative: dict[str, int]) -> Callable[[str], tuple[int, int]]:
    return lambda who: (-initiative[who], -state.characters[who].base_initiative)


def _set(
    table: PhilTable, rolled: dict[str, int], initiative: dict[str, int], order: tuple[str, ...]
) -> None:
    before = visible(table.state, running(table.state).order)
    table.record(InitiativeSet(rolled=rolled, initiative=initiative, order=order))
    if visible(table.state, order) != before:
        table.record(OrderChanged(order=order))
