"""Filtering a version's events for one viewer, by the version's visibility policy."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from rollbook.history.log import Audience, Version, VisibilityPolicy
from rollbook.history.visibility import most_secret
from rollbook_rules.engine.messages import Event, Visibility
from rollbook_rules.engine.secrecy import Shown, is_shown, named, project

AUDIENCES: dict[Visibility, Audience] = {
    "public": Audience.PUBLIC,
    "private": Audience.PRIVATE,
    "gm": Audience.GM,
}


class Viewer(NamedTuple):
    """Who is reading: the GM, a player with a token and characters, or a spectator."""

    gm: bool = False
    token: str | None = None
    characters: tuple[str, ...] = ()

    def wrote(self, policy: VisibilityPolicy) -> bool:
        return self.token is not None and self.token == policy.author

    def is_told(self, policy: VisibilityPolicy, part: str | None = None) -> bool:
        """Whether a player is told of an action itself, or of one character's secret part in it."""
        visibility = _visibility(policy, part)
        if visibility != "private":
            return visibility == "public"
        return part in self.characters if part else self.wrote(policy) or policy.roller in self.characters

    def clearance(self, policy: VisibilityPolicy) -> Audience:
        if self.gm:
            return Audience.GM
        private = policy.visibility == "private" and self.is_told(policy)
        if private or (policy.parts and any(self.is_told(policy, part) for part in policy.parts)):
            return Audience.PRIVATE
        return Audience.PUBLIC


GM, SPECTATOR = Viewer(gm=True), Viewer()


def has_secrets(policy: VisibilityPolicy) -> bool:
    """Whether the policy hides more than the characters' own exposures do."""
    return policy.visibility != "public" or bool(policy.parts or policy.effects)


def audiences_of(events: Sequence[Event], policy: VisibilityPolicy) -> tuple[Audience, ...]:
    """For each event, the widest audience that sees any of it."""
    exposure = policy.exposure
    if not has_secrets(policy):
        return tuple([Audience.PUBLIC if is_shown(event, exposure) else Audience.GM for event in events])

    def audience(event: Event, part: str | None) -> Audience:
        if not (is_shown(event, exposure) and event.without_effects(policy.effects)):
            return Audience.GM
        return Audience.PUBLIC if event.aftermath() else AUDIENCES[_visibility(policy, part)]

    return tuple(map(audience, events, _parts(events, policy), strict=True))


def seen(version: Version, viewer: Viewer) -> list[tuple[Event, Shown]]:
    """The events that a player sees, each with its visible fields."""
    policy, events = version.policy, version.events
    clearance, exposure = viewer.clearance(policy), policy.exposure
    return [
        (known, fields)
        for event, audience, part in zip(events, version.audiences, _parts(events, policy), strict=False)
        if audience <= clearance
        and (known := known_of(event, policy, viewer, part))
        and (fields := project(known, exposure)) is not None
    ]


def known_of(event: Event, policy: VisibilityPolicy, viewer: Viewer, part: str | None) -> Event | None:
    """An event without its secrets. A secret action tells outsiders only what they could see afterwards."""
    if not has_secrets(policy):
        return event
    known = event if viewer.is_told(policy, part) else event.aftermath()
    return known and known.without_effects(policy.effects)


def news_in(old: Version, new: Version) -> Audience:
    """The widest audience that can tell the two versions apart."""

    def sight(version: Version, viewer: Viewer) -> object:
        policy, events = version.policy, seen(version, viewer)
        names = [
            policy.name(who)
            for event, _ in events
            for who in named(event)
            if policy.exposure(who) != "hidden"
        ]
        return [fields for _, fields in events], names

    if sight(old, SPECTATOR) != sight(new, SPECTATOR):
        return Audience.PUBLIC
    policies = [policy for policy in (old.policy, new.policy) if has_secrets(policy)]
    insiders = [Viewer(token=policy.author) for policy in policies]
    insiders += [Viewer(characters=(who,)) for s in policies for who in (s.roller, *s.parts) if who]
    differs = any(sight(old, insider) != sight(new, insider) for insider in insiders)
    return Audience.PRIVATE if differs else Audience.GM


def _visibility(policy: VisibilityPolicy, part: str | None) -> Visibility:
    return most_secret(policy.visibility, policy.parts[part]) if part else policy.visibility


def _parts(events: Sequence[Event], policy: VisibilityPolicy) -> Iterator[str | None]:
    """For each event, the character whose secret part of the action it belongs to."""
    if not policy.parts:
        yield from repeat(None, len(events))
        return
    part = None
    for event in events:
        if event.opens_part_of or event.marks_time:
            who = getattr(event, event.opens_part_of or "", None)
            part = who if who in policy.parts else None
        yield part
