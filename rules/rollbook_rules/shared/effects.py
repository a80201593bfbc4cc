"""Effects: named modifiers that last for rounds, turns, game time or the encounter."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Amount, Data, Id, Name, Positive, Signed
from rollbook_rules.engine.hints import Doer, suggests
from rollbook_rules.engine.messages import Command, Event, SecretEffects
from rollbook_rules.engine.secrecy import Own, Public, Subject
from rollbook_rules.engine.state import DAY, HOUR, MINUTE, AnyState, Character, Effect, TurnEdge
from rollbook_rules.engine.table import AnyTable
from rollbook_rules.refusal import Illegal, Invalid

MAX_EFFECTS = 50

StatModifiers = Annotated[dict[Name, Signed], Meta(max_length=20), suggests("stats", "values")]


class Span(Data, omit_defaults=True):
    """A length of game time."""

    rounds: Amount = 0
    minutes: Amount = 0
    hours: Amount = 0
    days: Amount = 0

    def seconds(self, round_seconds: int) -> int:
        return self.rounds * round_seconds + self.minutes * MINUTE + self.hours * HOUR + self.days * DAY


class UntilTurn(Data):
    """The start or the end of a combatant's turn, the `turns`th time that it comes."""

    of: Id
    edge: Literal["start", "end"] = "end"
    turns: Positive = 1


class Duration(Span):
    """An effect ends with the first of its limits. With none, it lasts until it is removed."""

    encounter: bool = False
    turn: UntilTurn | None = None


def modifiers(character: Character, stat: str) -> list[tuple[str, int]]:
    """What the character's effects add to one stat, by name."""
    return [(effect.name, effect.modifiers[stat]) for effect in character.effects if stat in effect.modifiers]


def bonus(character: Character, stat: str) -> int:
    return sum([effect.modifiers.get(stat, 0) for effect in character.effects])


def _without(character: Character, name: str) -> tuple[Effect, ...]:
    return tuple(effect for effect in character.effects if effect.name.casefold() != name.casefold())


class _OfEffect(Event):
    character: Own[Subject]
    name: Own[str]

    shows_afterwards = True

    def without_effects(self, secret: SecretEffects) -> Self | None:
        return None if self.name in secret.get(self.character, ()) else self


class EffectSet(_OfEffect, tag="effect_set"):
    """An effect begins, or replaces one of the same name: `renewed` if only its count of turns fell."""

    effect: Own[Effect]
    renewed: Own[bool] = False

    wording = "[{renewed?}{name} lasts on {character}|{character} is under {name}]."

    def apply(self, state: AnyState) -> AnyState:
        others = _without(state.characters[self.character], self.name)
        return state.change(self.character, effects=(*others, self.effect))


class EffectEnded(_OfEffect, tag="effect_ended"):
    wording = "{name} ends for {character}."

    def apply(self, state: AnyState) -> AnyState:
        return state.change(self.character, effects=_without(state.characters[self.character], self.name))


class ConditionSeen(_OfEffect, tag="condition_seen"):
    """All that players learn when a visible effect on a closed NPC begins or ends."""

    character: Public[Subject]
    name: Public[str]
    present: Public[bool]

    wording = "{character} [{present?}shows|no longer shows] {name}."
    told_to_gm = False


def check_stats(table: AnyTable, character: Character, stats: Iterable[str]) -> None:
    known = table.system.stats_of(character)
    for stat in stats:
        if table.system.stat_key(stat) not in known:
            raise Invalid(
                "unknown_stat", f"An effect cannot modify {stat}, only: {', '.join(known)}.", "modifiers"
            )


def check_room(character: Character, name: str) -> None:
    if len(_without(character, name)) >= MAX_EFFECTS:
        raise Illegal("too_many_effects", f"A character bears at most {MAX_EFFECTS} effects.")


def begin(
    table: AnyTable,
    character: str,
    name: str,
    modifiers: dict[str, int],
    lasts: Duration,
    visible: bool = True,
) -> None:
    seconds = lasts.seconds(table.system.round_seconds)
    turn = lasts.turn
    effect = Effect(
        name=name,
        modifiers=modifiers,
        visible=visible,
        until_clock=table.state.clock + seconds if seconds else None,
        until_turn=TurnEdge(of=turn.of, edge=turn.edge, turns=turn.turns) if turn else None,
        until_encounter_ends=lasts.encounter,
    )
    table.record(EffectSet(character=character, name=name, effect=effect))
    _show(table, character, effect, present=True)


def end(table: AnyTable, characters: Iterable[Character], is_over: Callable[[Effect], bool]) -> None:
    for character in [bearer for bearer in characters if bearer.effects]:
        for effect in filter(is_over, character.effects):
            table.record(EffectEnded(character=character.id, name=effect.name))
            _show(table, character.id, effect, present=False)


def pass_turn_edge(table: AnyTable, combatant: str, edge: Literal["start", "end"]) -> None:
    """Count down, or end, the effects that wait for this edge of a turn."""
    characters = table.state.characters
    for bearer in [
        characters[member] for member in table.state.encounter.members if characters[member].effects
    ]:
        for effect in bearer.effects:
            turn = effect.until_turn
            if turn is None or (turn.of, turn.edge) != (combatant, edge):
                continue
            if turn.turns == 1:
                end(table, [bearer], effect.__eq__)
            else:
                shorter = replace(effect, until_turn=replace(turn, turns=turn.turns - 1))
                table.record(EffectSet(character=bearer.id, name=effect.name, effect=shorter, renewed=True))


def _show(table: AnyTable, character: str, effect: Effect, present: bool) -> None:
    if effect.visible and table.state.exposure(character) == "closed":
        table.record(ConditionSeen(character=character, name=effect.name, present=present))


class AddEffect(Command, tag="add_effect"):
    """Put an effect on a character. Unless it is `visible`, only the GM knows of it."""

    character: Doer
    name: Name
    modifiers: StatModifiers = {}
    lasts: Duration = Duration()
    visible: bool = True

    example = {"character": "orc", "name": "Dazed", "lasts": {"rounds": 2}}

    def decide(self, table: AnyTable) -> None:
        character = table.character(self.character)
        check_room(character, self.name)
        check_stats(table, character, self.modifiers)
        if turn := self.lasts.turn:
            if not table.system.has_turns:
                detail = f"{table.system.title} has no turn order: give the effect rounds."
                raise Invalid("invalid_request", detail, "lasts.turn")
            table.character(turn.of, "lasts.turn.of")
            if not table.state.encounter or not {turn.of, self.character} <= {*table.state.encounter.members}:
                detail = "An effect can wait for a turn only when both characters are in the encounter."
                raise Illegal("not_in_encounter", detail)
        begin(table, self.character, self.name, self.modifiers, self.lasts, self.visible)


class RemoveEffect(Command, tag="remove_effect"):
    """End an effect now."""

    character: Doer
    name: Annotated[Name, suggests("effects")]

    example = {"character": "orc", "name": "Dazed"}

    def decide(self, table: AnyTable) -> None:
        character = table.character(self.character)
        kept = _without(character, self.name)
        if kept == character.effects:
            raise Illegal("no_such_effect", f"{character.name} is not under {self.name}.")
        end(table, [character], lambda effect: effect not in kept)
