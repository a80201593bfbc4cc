"""Types for the parts of a reply that differ by game. The contracts put each game's own schema there.

A reply that holds one should also have a field `system: GameTag`, by which a client tells the games apart.
"""

from typing import Annotated, Any

from msgspec import Meta

from rollbook_rules.engine.secrecy import Shown

GAME_PART = "x-game-part"
"""The keyword that marks such a part in a JSON Schema."""


def game_part(name: str) -> Meta:
    return Meta(extra_json_schema={GAME_PART: name})


GameTag = Annotated[str, game_part("tag")]
GameName = Annotated[str, game_part("name")]
"""The name of any game. Unlike a `GameTag`, it does not split its holder into a schema for each."""

ShownCommand = Annotated[Any, game_part("Command")]
ShownEvent = Annotated[Any, game_part("Event")]
ShownState = Annotated[Shown, game_part("State")]
ShownChanges = Annotated[Shown, game_part("StateChanges")]
ShownCharacter = Annotated[Shown, game_part("CharacterView")]
ShownEncounter = Annotated[Shown, game_part("EncounterReport")]
