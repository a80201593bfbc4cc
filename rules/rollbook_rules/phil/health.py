"""Hit points: wounds and healing, near death, down and dead."""

from rollbook_rules.engine.descriptions import Health, Severity
from rollbook_rules.engine.outcomes import Healed, Wounded, announce_health
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.state import PhilHouseRules, PhilTable

UNHURT = Health("unhurt", Severity.UNHURT)
HURT = Health("hurt", Severity.HURT)
BADLY_HURT = Health("badly hurt", Severity.SERIOUS)
NEAR_DEATH = Health("near death", Severity.CRITICAL)
DOWN = Health("down", Severity.DOWN)
DEAD = Health("dead", Severity.DEAD)


def health_of(character: PhilCharacter, rules: PhilHouseRules) -> Health:
    hp, full = character.hp, character.max_hp
    if hp <= 0:
        return DEAD if character.is_dead else DOWN
    if 100 * hp <= rules.near_death_percent * full:
        return NEAR_DEATH
    if 2 * hp <= full:
        return BADLY_HURT
    return HURT if hp < full else UNHURT


def wound(
    table: PhilTable, character: str, amount: int, by: str | None = None, where: str | None = None
) -> None:
    before = table.state.characters[character]
    tracks = {"hp": before.hp - amount}
    table.record(Wounded(character=character, by=by, amount=amount, where=where, tracks=tracks))
    announce_health(table, before)


def heal(table: PhilTable, character: str, amount: int, by: str | None = None) -> None:
    before = table.state.characters[character]
    amount = min(amount, before.max_hp - before.hp)
    table.record(Healed(character=character, by=by, amount=amount, tracks={"hp": before.hp + amount}))
    announce_health(table, before)


def require_standing(table: PhilTable, character: PhilCharacter) -> None:
    if character.is_down:
        word = health_of(character, table.state.house_rules).word
        table.forbid("cannot_act", f"{character.name} is {word}, and cannot act.")


def require_alive(table: PhilTable, character: PhilCharacter) -> None:
    if character.is_dead:
        table.forbid("dead", f"{character.name} is dead.")
