"""The named schemas of one document: the shared ones, each game's own, and the unions that join those."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from rollbook.api.contract.games import PARTS, SENT_PARTS, parts_of
from rollbook.api.contract.naming import Names, is_shared
from rollbook.api.contract.schemas import (
    COMPONENTS,
    Schema,
    classes_within,
    describe,
    link,
    linked_from,
    reached_from,
    rewrite,
)
from rollbook.history.game_parts import GAME_PART
from rollbook_rules.engine.system import AnySystem

TAG_FIELD = "system"


class Components:
    """The `schemas` of the games, the `requests` and the `replies`, beside those that come `described`.

    A reply with a game's tag is split: `Action` is the union of `RipAction`, `PhilAction` and so on, each of
    which holds only its own game's parts. `shapes` has the schema of each reply.
    """

    def __init__(
        self,
        games: Iterable[AnySystem],
        requests: Sequence[Any],
        replies: Sequence[Any],
        described: Mapping[str, Schema] = frozendict(),
    ) -> None:
        self.games = {game.name: game for game in games}
        self.names = Names([*PARTS, *described])
        parts = [parts_of(game) for game in self.games.values()]
        self._sent = set(classes_within([*requests, *(own[name] for own in parts for name in SENT_PARTS)]))

        # The shared classes are named first, so that no game can take a name from them.
        in_games = classes_within(kind for own in parts for kind in own.values())
        roots = [*replies, *requests, *filter(is_shared, in_games)]
        tops, shared = describe(roots, self.names, self._sent)
        shared |= described
        self._varying = _varying(shared)

        self.schemas = self.filled(shared)
        for game in self.games.values():
            self.schemas |= self._schemas_of(game, shared)
        for name, description in PARTS.items():
            self.schemas[name] = self._union(name, description)
        for name, schema in shared.items():
            if _has_tag(schema):
                self.schemas[name] = self._union(name, schema.get("description", ""))
        self.schemas = dict(sorted(self.schemas.items()))
        self.shapes = {reply: self.filled(top) for reply, top in zip(replies, tops, strict=False)}

    def filled(self, document: Schema, game: str | None = None) -> Schema:
        """A copy with one game's schemas in the place of the parts that differ, or else those of any game."""
        return rewrite(document, partial(self._fill, game=game))

    def _fill(self, node: Schema, game: str | None) -> Schema:
        if game and "$ref" in node and (name := str(node["$ref"]).removeprefix(COMPONENTS)) in self._varying:
            return node | link(self.names.of_part(name, game))
        if (part := node.get(GAME_PART)) is None:
            return node
        if part in PARTS:
            schema = link(self.names.of_part(part, game) if game else part)
        else:
            schema = {"type": "string", "enum": [game] if game and part == "tag" else list(self.games)}
        if {"type": "null"} in node.get("anyOf", ()):
            schema = {"anyOf": [schema, {"type": "null"}]}
        return schema | ({"description": node["description"]} if "description" in node else {})

    def _schemas_of(self, game: AnySystem, shared: Mapping[str, Schema]) -> dict[str, Schema]:
        parts = parts_of(game)
        part_names = [self.names.of_part(name, game.name, kind) for name, kind in parts.items()]
        own = {self.names.of_part(name, game.name): shared[name] for name in self._varying}
        tops, within = describe(parts.values(), self.names, self._sent, game.name)
        for name, top in zip(part_names, tops, strict=True):
            own[name] = within[top["$ref"].removeprefix(COMPONENTS)] if "$ref" in top else top
        own |= {name: schema for name, schema in within.items() if name not in shared}
        return self.filled({name: schema | {"title": name} for name, schema in own.items()}, game.name)

    def _union(self, name: str, description: str) -> Schema:
        members = {game: self.names.of_part(name, game) for game in self.games}
        links = [link(member) for member in members.values()]
        if not all(TAG_FIELD in self.schemas[member].get("required", ()) for member in members.values()):
            return {"description": description, "anyOf": links}
        mapping = {game: COMPONENTS + member for game, member in members.items()}
        discriminator = {"propertyName": TAG_FIELD, "mapping": mapping}
        return {"description": description, "oneOf": links, "discriminator": discriminator}


def _has_tag(schema: Schema) -> bool:
    return bool(schema.get("properties", {}).get(TAG_FIELD, {}).get(GAME_PART) == "tag")


def _varying(shared: Mapping[str, Schema]) -> list[str]:
    """The schemas of which each game gets a form: those with a tag, and whatever in them holds a part."""
    tagged = {name: link(name) for name, schema in shared.items() if _has_tag(schema)}
    varying: list[str] = []
    for name, schema in reached_from(tagged, shared).items():
        if GAME_PART in str(schema) or any(inner in varying for inner in linked_from(schema)):
            varying.append(name)
    return varying
