"""The upgrade from format 1 to 2: dice keys that hold no names, and policies that hide enough."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from rollbook.history.log import Audience, Version, VisibilityPolicy
from rollbook.history.visibility import most_secret
from rollbook_rules.dice.scanner import MINUS
from rollbook_rules.engine.messages import Command, Event, Visibility, tag_of
from rollbook_rules.engine.secrecy import named, parties
from rollbook_rules.shared.effects import EffectSet
from rollbook_rules.shared.encounters import Concealed

_NAMED_KEY = re.compile(r"(?P<stem>.*/(?:tester|roller|learner))/(?P<rest>\d+/\d+)", re.DOTALL)
_SIGNED_DIE = re.compile(rf"^\s*[{MINUS}+]\s*(?=[dD])")
# A role may also be a character's id.
_FIXED = (
    "the roll", "initiative", "primary attribute", "secondary attribute",
    "order", "spell order", "spell", "blood loss", "soul",
)  # fmt: skip
_DECLARATIONS = ("rip.item_begun", "rip.spell_begun")


def drop_last_seen(event: dict[str, Any], game: str) -> dict[str, Any]:
    return event | {
        "encounter": {name: value for name, value in event["encounter"].items() if name != "last_seen"}
    }


def say_if_it_helped(event: dict[str, Any], game: str) -> dict[str, Any]:
    return event | {"helped": event["gain"] > 0}


def thrust_by_default(command: dict[str, Any], game: str) -> dict[str, Any]:
    return {"style": "thrust"} | command


def number_from_1(command: dict[str, Any], game: str) -> dict[str, Any]:
    return command | {"first_number": 1} if command.get("copies") else command


def upgrade_version(version: dict[str, Any], game: str) -> dict[str, Any]:
    policy = version["screen"]
    if version["command"]["type"] == "rip.answer" and policy.get("visibility") == "private":
        # Whoever answered a private attack was told of it, as its sender.
        policy |= {
            "parts": {e["attacker"]: "private" for e in version["events"] if e["type"] == "rip.wait_ended"}
        }
    return _with_a_counted_die(version) | {"dice": _rekeyed(version), "screen": policy}


def _with_a_counted_die(version: dict[str, Any]) -> dict[str, Any]:
    """Format 1 rolled `+d20` as one die. It is now refused, so a revision must find `+1d20` in its place."""
    command = version["command"]
    if command["type"] != "roll" or (dice := _SIGNED_DIE.sub(r"\g<0>1", command["dice"])) == command["dice"]:
        return version
    events = [
        event | {"breakdown": event["breakdown"] | {"typed": dice}} if event.get("breakdown") else event
        for event in version["events"]
    ]
    return version | {"command": command | {"dice": dice}, "events": events}


def _rekeyed(version: dict[str, Any]) -> dict[str, Any]:
    """The version's dice under their new keys. Format 1 keyed a test's or a skill's dice by its name.

    The version's events say which are in use. The rest belong to other versions of the slot, which keep them.
    """
    old = version["dice"]
    dice = {
        key: face
        for key, face in old.items()
        if not (found := _NAMED_KEY.fullmatch(key)) or found["stem"].rpartition("/")[0] in _FIXED
    }
    return dice | {new: old[key] for key, new in _keys_in_use(version) if key in old}


def _keys_in_use(version: dict[str, Any]) -> Iterator[tuple[str, str]]:
    command, events = version["command"]["type"], version["events"]
    if command in ("rip.test", "phil.use_skill"):
        kind, role, sides = ("test", "tester", 6) if command == "rip.test" else ("skill", "roller", 20)
        for purpose in [event["purpose"] for event in events if event["type"] == "rolled"]:
            for n in range(1, len(version["dice"]) + 1):
                yield f"{purpose}/{role}/{sides}/{n}", f"{kind}/{role}/{sides}/{n}"
    if command == "phil.advance":
        attempt, raising, ordinals = 0, False, defaultdict[str, int](int)
        for event in events:
            if event["type"] == "rolled" and event["purpose"].startswith("raising "):
                attempt, ordinals[event["purpose"]] = attempt + 1, ordinals[event["purpose"]] + 1
                yield (
                    f"{event['purpose']}/learner/6/{ordinals[event['purpose']]}",
                    f"raising/attempt {attempt}/6/1",
                )
            elif event["type"] == "phil.skill_raised":
                attempt += not raising
            elif event["type"] == "phil.attempt_lapsed":
                attempt += event["why"] != "it is at the top of the scale"
            raising = (
                event["type"] == "tested" and event["success"] and event["purpose"].startswith("raising ")
            )


class PolicyUpgrader:
    """The part of the upgrade that needs a whole export: it completes each policy from the other versions.

    It takes the versions in order. Migration 0002 does the same to the rows of a database.
    """

    def __init__(self) -> None:
        self._first_visibilities: dict[int, Visibility] = {}
        self._revised_casts: dict[int, dict[str, Any]] = {}
        self._effects: dict[str, dict[str, int]] = defaultdict(dict)
        self._declarations: dict[tuple[str, int | None, int | None], Visibility] = {}

    def look_ahead(self, version: Version) -> None:
        """Note a version's secrets in advance: an amend may hide what earlier versions tell."""
        self._learn(version, version.policy.visibility)

    def complete(self, version: Version) -> Version:
        if not isinstance(version.command, Command):
            return version
        policy = self._repaired(version, version.command.visibility)
        self._learn(version, policy.visibility)
        parts = policy.parts | {
            who: visibility
            for event in version.events
            if event.opens_part_of
            and version.command.only_advances
            and (who := getattr(event, event.opens_part_of))
            if (visibility := self._declarations.get((who, version.encounter, version.round)))
        }
        effects = {
            who: names
            for who in policy.cast
            if (names := tuple([name for name, since in self._effects[who].items() if since <= version.slot]))
        }
        version = replace(version, policy=replace(policy, parts=parts, effects=effects))
        if concealed := _concealed(version.events, policy.visibility):
            return replace(
                version, events=(*version.events, concealed), audiences=(*version.audiences, Audience.GM)
            )
        return version

    def _repaired(self, version: Version, sent_as: Visibility) -> VisibilityPolicy:
        """The version's policy, corrected where undoing an amend left a later one under the first policy."""
        policy, slot = version.policy, version.slot
        if version.seq == slot:
            if policy.visibility != "public":
                self._first_visibilities[slot] = policy.visibility
            return policy
        cast = self._revised_casts[slot] = self._revised_casts.get(slot, {}) | policy.cast
        missing = {who: cast[who] for event in version.events for who in named(event) if who in cast}
        first = self._first_visibilities.get(slot, "public")
        visibility = (
            policy.visibility
            if most_secret(first, sent_as) == first
            else most_secret(policy.visibility, sent_as)
        )
        return replace(policy, cast=missing | policy.cast, visibility=visibility)

    def _learn(self, version: Version, visibility: Visibility) -> None:
        for event in version.events:
            if isinstance(event, EffectSet) and not event.effect.visible:
                if not any(" with " in stat for stat in event.effect.modifiers):
                    known = self._effects[event.character]
                    known[event.name] = min(known.get(event.name, version.slot), version.slot)
            elif tag_of(type(event)) in (*_DECLARATIONS, "rip.attack_waits") and visibility != "public":
                subject, attacker = parties(event)
                who = attacker or subject or ""
                key = who, version.encounter, version.round
                self._declarations[key] = most_secret(self._declarations.get(key, visibility), visibility)


def _concealed(events: tuple[Event, ...], visibility: Visibility) -> Concealed | None:
    if visibility == "public":
        return None
    kinds = [tag_of(type(event)) for event in events]
    leaving_secrets = (*_DECLARATIONS, *["rolled"] * ("joined" in kinds))
    characters = [
        parties(event)[0] or ""
        for event, kind in zip(events, kinds, strict=True)
        if kind in leaving_secrets or (kind == "rip.extra_strike_earned" and getattr(event, "doing", None))
    ]
    name = "encounter_started" in kinds and getattr(events[0], "name", None) is not None
    return (
        Concealed(visibility=visibility, name=name, characters=tuple(characters))
        if characters or name
        else None
    )
