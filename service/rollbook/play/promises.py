"""The ids that players' tokens name before their characters are made."""

from rollbook.history.log import Version
from rollbook.store import tokens
from rollbook.store.log import Log
from rollbook_rules.refusal import Illegal
from rollbook_rules.shared.roster import AddCharacter, CharacterAdded


async def keep_promised_ids(log: Log, version: Version) -> None:
    """Refuse a new NPC or copy whose id a player's token names, which would hand it to that player."""
    command = version.command
    if not isinstance(command, AddCharacter) or command.overrule:
        return
    added = [event.sheet for event in version.events if isinstance(event, CharacterAdded)]
    if not (ids := {character.id for character in added if character.npc or command.copies}):
        return
    for token in await tokens.listed(log.database, log.session):
        if taken := ids.intersection(token.characters):
            detail = (
                f"The id {min(taken)} is promised to {token.name}, who would play this character. "
                "Give it another id, or overrule."
            )
            raise Illegal("id_promised", detail, overrulable=True)
