"""Several attacks at once, the roll for who goes first, and close quarters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Id, Ids
from rollbook_rules.dice.kinds import D6
from rollbook_rules.engine.hints import for_gm
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.secrecy import Public, Subject, Who
from rollbook_rules.refusal import Illegal, Invalid
from rollbook_rules.rip import actions
from rollbook_rules.rip.abilities import level
from rollbook_rules.rip.attacks import Plan, admit, carry_out, lapses
from rollbook_rules.rip.damage import Roles
from rollbook_rules.rip.melee import Strike
from rollbook_rules.rip.ranged import Shoot
from rollbook_rules.rip.state import RipState, RipTable
from rollbook_rules.shared.encounters import running


class Ordered(Event, tag="rip.ordered"):
    """Those who share a place act at the same instant. `first` is the first who is not hidden, if any."""

    first: Public[Subject]
    order: Public[tuple[Who, ...]]
    tied: Public[tuple[Who, ...]]
    places: tuple[tuple[str, ...], ...]

    wording = "The order is {order}[, with a tie for {tied}]."


def roll_order(table: RipTable, reaches: Mapping[str, int]) -> list[tuple[str, ...]]:
    """Places, first to last. The least reach goes first, and d6 + SPD decides between equals."""
    characters, rivals = table.state.characters, Counter(reaches.values())
    ranks = {}
    for character, reach in reaches.items():
        speed = [("speed", level(characters[character], "speed"))]
        total = (
            table.roll("order", D6, by=character, role=character, modifiers=speed) if rivals[reach] > 1 else 0
        )
        ranks[character] = reach, -total
    places = [tuple(c for c in ranks if ranks[c] == rank) for rank in sorted(set(ranks.values()))]

    order = tuple(character for place in places for character in place)
    seen = [[character for character in place if not characters[character].hidden] for place in places]
    first = next((place[0] for place in seen if place), order[0])
    tied = tuple(character for place in seen if len(place) > 1 for character in place)
    table.record(Ordered(first=first, order=order, tied=tied, places=tuple(places)))
    return places


def _attack_at_once(table: RipTable, place: Sequence[Plan]) -> None:
    moment = table.state
    standing = [plan for plan in place if not lapses(table, plan)]
    committed = {plan.attack.attacker for plan in standing}
    for plan in standing:
        if plan.attack.target in committed:
            plan = plan._replace(attack=replace(plan.attack, reaction="none"))
        carry_out(table, plan, moment if len(standing) > 1 else None)


def _those_involved(state: RipState, places: Sequence[Sequence[Plan]]) -> object:
    """All of the state that the attacks still to come depend on."""
    attacks = [plan.attack for place in places for plan in place]
    cast = dict.fromkeys([who for attack in attacks for who in (attack.attacker, attack.target)])
    return [(state.characters[who], actions.doing_of(state, who)) for who in cast], state.waiting_attacks


class Attacks(Command, tag="rip.attacks"):
    """Several strikes and shots as one action, such as a clash. One that has become impossible lapses."""

    attacks: Annotated[tuple[Strike | Shoot, ...], Meta(min_length=1, max_length=50)]
    order: Annotated[
        Literal["listed", "clash", "simultaneous"],
        for_gm("any but listed. A clash rolls d6 + SPD, and ties are simultaneous."),
    ] = "listed"

    gm_only = False
    example = {
        "attacks": [
            {"type": "rip.strike", "attacker": "thrud", "target": "orc"},
            {"type": "rip.strike", "attacker": "orc", "target": "thrud"},
        ],
        "order": "clash",
    }

    def decide(self, table: RipTable) -> None:
        table.in_turn(_attack_at_once, self._places(table, self._admit(table)), _those_involved)

    def _admit(self, table: RipTable) -> list[Plan]:
        if self.order != "listed":
            table.require_gm("call a clash, or make attacks simultaneous")
            table.characters([attack.attacker for attack in self.attacks], "attacks")
        plans = []
        for index, attack in enumerate(self.attacks):
            if attack.faces is not None or attack.overrule or attack.ref or attack.visibility != "public":
                detail = "faces, overrule, visibility and ref belong on the whole command, not on one attack."
                raise Invalid("invalid_request", detail, f"attacks[{index}]")
            roles = Roles(f"attacker {index + 1}", f"target {index + 1}") if index else Roles()
            plans.append(admit(table, attack)._replace(roles=roles))
        return plans

    def _places(self, table: RipTable, plans: list[Plan]) -> Sequence[Sequence[Plan]]:
        if self.order == "simultaneous":
            return [plans]
        if self.order == "listed" or len(plans) == 1:
            return [[plan] for plan in plans]
        by_attacker = {plan.attack.attacker: plan for plan in plans}
        close = actions.at_close_quarters(table.state, *by_attacker)
        places = roll_order(
            table, {who: plan.weapon.reach if close else 0 for who, plan in by_attacker.items()}
        )
        return [[by_attacker[attacker] for attacker in place] for place in places]


class RollOrder(Command, tag="rip.roll_order"):
    """Roll d6 + SPD for those who want the same instant. Their players then wait for whoever beat them."""

    characters: Annotated[tuple[Id, ...], Meta(min_length=2, max_length=100)]

    has_odds = False
    example = {"characters": ["thrud", "orc"]}

    def decide(self, table: RipTable) -> None:
        table.characters(self.characters)
        ahead: tuple[str, ...] = ()
        for place in roll_order(table, dict.fromkeys(self.characters, 0)):
            for character in place:
                if doing := actions.doing_of(table.state, character):
                    table.record(actions.Acted(character=character, doing=replace(doing, after=ahead)))
            ahead += place


class QuartersChanged(Event, tag="rip.quarters_changed"):
    character: Public[Subject]
    close: Public[bool]

    wording = "{character} is [{close?}at|not at] close quarters."

    def apply(self, state: RipState) -> RipState:
        others = tuple(other for other in running(state).close_quarters if other != self.character)
        return state.change_encounter(close_quarters=(*others, self.character) if self.close else others)


class CloseQuarters(Command, tag="rip.close_quarters"):
    """Say who is very close. Among them the shortest weapon acts first, and a long one holds nobody off."""

    characters: Ids
    close: bool = True

    example = {"characters": ["thrud", "orc"]}

    def decide(self, table: RipTable) -> None:
        members = running(table.state).members
        for creature in table.characters(self.characters):
            if creature.id not in members:
                raise Illegal("not_in_encounter", f"{creature.name} is not in the encounter.")
            table.record(QuartersChanged(character=creature.id, close=self.close))
