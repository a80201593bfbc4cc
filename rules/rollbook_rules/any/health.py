"""Hit points. At 0 a character is down, and only the GM's word makes it dead."""

from rollbook_rules.any.state import GenericCharacter, GenericTable
from rollbook_rules.engine.descriptions import Health, Severity
from rollbook_rules.engine.outcomes import Healed, Wounded, announce_health


def health_of(character: GenericCharacter) -> Health:
    if character.is_down:
        return Health("dead", Severity.DEAD) if character.dead else Health("down", Severity.DOWN)
    if 4 * character.hp <= character.max_hp:
        return Health("barely standing", Severity.CRITICAL)
    if 2 * character.hp <= character.max_hp:
        return Health("badly hurt", Severity.SERIOUS)
    return (
        Health("hurt", Severity.HURT)
        if character.hp < character.max_hp
        else Health("unhurt", Severity.UNHURT)
    )


def wound(table: GenericTable, character: str, amount: int, by: str | None, absorbable: bool = True) -> None:
    """Record damage. A bar that absorbs damage takes what it can, and HP the rest, down to 0."""
    before = table.state.characters[character]
    buffers = [pool for pool in before.pools if pool.absorbs and pool.value and absorbable]
    absorbed = min(amount, buffers[0].value) if buffers else 0
    tracks = {"hp": max(0, before.hp - amount + absorbed)}
    tracks |= {before.track_of(pool.name): pool.value - absorbed for pool in buffers}
    table.record(Wounded(character=character, by=by, amount=amount, tracks=tracks))
    announce_health(table, before)


def heal(table: GenericTable, character: str, amount: int, by: str | None) -> None:
    before = table.state.characters[character]
    amount = min(amount, before.max_hp - before.hp)
    table.record(Healed(character=character, by=by, amount=amount, tracks={"hp": before.hp + amount}))
    announce_health(table, before)
