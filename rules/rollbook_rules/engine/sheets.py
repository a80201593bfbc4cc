"""A character's sheet: in words for a reader, and as it was written for an editor."""

from typing import Any

from msgspec.structs import asdict, replace

from rollbook_rules.data import Data
from rollbook_rules.engine.descriptions import SheetSection, section
from rollbook_rules.engine.forms import Sheet
from rollbook_rules.engine.phrases import joined, stat_changes, time_left
from rollbook_rules.engine.state import AnyState, Character, Effect
from rollbook_rules.engine.stored import convert_stored
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.views import health_seen
from rollbook_rules.engine.wording import count


class SheetView(Data):
    """A sheet in words. `written` has its fields as `edit_character` takes them, and is for the GM."""

    sections: tuple[SheetSection, ...]
    written: dict[str, Any] | None


class SheetDifference(Data):
    """One line of a sheet, in words, before and after a change. It is null where the sheet lacks it."""

    label: str
    before: str | None
    after: str | None


def show_sheet(system: AnySystem, state: AnyState, character: Character, public: bool) -> SheetView:
    """The sheet of a character that is not hidden from the reader. That of a closed NPC is nearly bare."""
    sections = _sections(system, state, character, public)
    return SheetView(sections=sections, written=None if public else written(system, character))


def differences(system: AnySystem, before: AnyState, after: AnyState, who: str) -> list[SheetDifference]:
    """What the GM would read differently of a character that is in both states."""
    old, new = _lines(system, before, who), _lines(system, after, who)
    return [
        SheetDifference(label=key[1], before=old.get(key), after=new.get(key))
        for key in new | old
        if old.get(key) != new.get(key)
    ]


def _lines(system: AnySystem, state: AnyState, who: str) -> dict[tuple[str, str], str]:
    character = state.characters[who]
    kind = "a player character" if not character.npc else "an open NPC" if character.open else "a closed NPC"
    bars = system.derive(character, state.house_rules).bars
    looks = {"Portrait": character.portrait, "Colour": character.colour}
    sections = (
        section(
            "", [("Name", character.name), ("Role", kind + ", hidden" * character.hidden), *looks.items()]
        ),
        section("Bars left", [(b.name, b.value if b.limitless else f"{b.value}/{b.maximum}") for b in bars]),
        *_sections(system, state, character, public=False),
    )
    return {(part.title, entry.label): entry.value for part in sections for entry in part.entries}


def _sections(
    system: AnySystem, state: AnyState, character: Character, public: bool
) -> tuple[SheetSection, ...]:
    if public:
        character = character.without_effects(system.secret_effects(character))
    derived = system.derive(character, state.house_rules)
    health = health_seen(system, state, character, public).word
    if public and character.exposure != "open":
        conditions = (*derived.conditions, *(effect.name for effect in character.effects if effect.visible))
        return (section("State", [_condition(health, conditions)]),)

    sections = [
        *system.sections(character, state, public),
        section("Effects", [(each.name, _effect(system, each, state, public)) for each in character.effects]),
        section("State", [_condition(health, derived.conditions), ("XP", character.xp)]),
    ]
    return tuple([each for each in sections if each.entries])


def from_sheet[C: Character](
    kind: type[C], character: str, sheet: Sheet, previous: C | None, **more: Any
) -> C:
    """A character with each of the sheet's fields that it has, and `more`. An edit keeps all the others."""
    fields = {name: value for name, value in asdict(sheet).items() if name in kind.__struct_fields__} | more
    return replace(previous, **fields) if previous else kind(id=character, **fields)


def carried_over(value: int, was_full: int, full: int) -> int:
    """A bar once its maximum has moved. It rises with that, and falls only as far as it must."""
    return min(full, value + max(0, full - was_full))


def written(system: AnySystem, character: Character) -> dict[str, Any]:
    """The fields of the sheet that would make the character as it now is."""
    fields = character.as_written()
    sheet = {name: fields[name] for name in system.sheet_type.__struct_fields__ if name in fields}
    return asdict(convert_stored(sheet, system.sheet_type))


def _condition(health: str, conditions: tuple[str, ...]) -> tuple[str, str]:
    return "Condition", ", ".join(dict.fromkeys((health, *conditions)))


def _effect(system: AnySystem, effect: Effect, state: AnyState, public: bool) -> str:
    limits = []
    if effect.until_clock is not None:
        left = effect.until_clock - state.clock
        limits.append(
            f"for {time_left(left, system.round_seconds)} more" if left > 0 else "until later in this round"
        )
    if turn := effect.until_turn:
        whose = state.name_of(turn.of, public, "something")
        later = f", {count(turn.turns, 'turn')} from now" if turn.turns > 1 else ""
        limits.append(f"until the {turn.edge} of {whose}'s turn{later}")
    if effect.until_encounter_ends:
        limits.append("until the encounter ends")
    secrecy = "" if effect.visible else "not visible"
    return joined(
        stat_changes(effect.modifiers.items()), " or ".join(limits) or "until it is removed", secrecy
    )
