"""What one viewer sees of a version through its screen."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from rollbook.history.log import Audience, Screen, Version
from rollbook.history.screen import most_secret
from rollbook_rules.engine.messages import Event, Visibility
from rollbook_rules.engine.secrecy import Shown, is_shown, named, project

AUDIENCES: dict[Visibility, Audience] = {
    "public": Audience.PUBLIC,
    "private": Audience.PRIVATE,
    "gm": Audience.GM,
}


class Viewer(NamedTuple):
    gm: bool = False
    token: str | None = None
    characters: tuple[str, ...] = ()

    def wrote(self, screen: Screen) -> bool:
        return self.token is not None and self.token == screen.author

    def is_told(self, screen: Screen, part: str | None = None) -> bool:
        """Whether a player is told of an action itself, or of one character's secret part in it."""
        visibility = _visibility(screen, part)
        if visibility != "private":
            return visibility == "public"
        return part in self.characters if part else self.wrote(screen) or screen.roller in self.characters

    def clearance(self, screen: Screen) -> Audience:
        if self.gm:
            return Audience.GM
        private = screen.visibility == "private" and self.is_told(screen)
        if private or (screen.parts and any(self.is_told(screen, part) for part in screen.parts)):
            return Audience.PRIVATE
        return Audience.PUBLIC


GM, SPECTATOR = Viewer(gm=True), Viewer()


def has_secrets(screen: Screen) -> bool:
    """Whether the screen hides more than the characters' own exposures do."""
    return screen.visibility != "public" or bool(screen.parts or screen.effects)


def audiences_of(events: Sequence[Event], screen: Screen) -> tuple[Audience, ...]:
    """For each event, the widest audience that sees any of it."""
    exposure = screen.exposure
    if not has_secrets(screen):
        return tuple([Audience.PUBLIC if is_shown(event, exposure) else Audience.GM for event in events])

    def audience(event: Event, part: str | None) -> Audience:
        if not (is_shown(event, exposure) and event.without_effects(screen.effects)):
            return Audience.GM
        return Audience.PUBLIC if event.aftermath() else AUDIENCES[_visibility(screen, part)]

    return tuple(map(audience, events, _parts(events, screen), strict=True))


def seen(version: Version, viewer: Viewer) -> list[tuple[Event, Shown]]:
    """The events that a player sees, each with its visible fields."""
    screen, events = version.screen, version.events
    clearance, exposure = viewer.clearance(screen), screen.exposure
    return [
        (known, fields)
        for event, audience, part in zip(events, version.audiences, _parts(events, screen), strict=False)
        if audience <= clearance
        and (known := known_of(event, screen, viewer, part))
        and (fields := project(known, exposure)) is not None
    ]


def known_of(event: Event, screen: Screen, viewer: Viewer, part: str | None) -> Event | None:
    """An event without its secrets. A secret action tells outsiders only what they could see afterwards."""
    if not has_secrets(screen):
        return event
    known = event if viewer.is_told(screen, part) else event.aftermath()
    return known and known.without_effects(screen.effects)


def news_in(old: Version, new: Version) -> Audience:
    """The widest audience that can tell the two versions apart."""

    def sight(version: Version, viewer: Viewer) -> object:
        screen, events = version.screen, seen(version, viewer)
        names = [
            screen.name(who)
            for event, _ in events
            for who in named(event)
            if screen.exposure(who) != "hidden"
        ]
        return [fields for _, fields in events], names

    if sight(old, SPECTATOR) != sight(new, SPECTATOR):
        return Audience.PUBLIC
    screens = [screen for screen in (old.screen, new.screen) if has_secrets(screen)]
    insiders = [Viewer(token=screen.author) for screen in screens]
    insiders += [Viewer(characters=(who,)) for s in screens for who in (s.roller, *s.parts) if who]
    differs = any(sight(old, insider) != sight(new, insider) for insider in insiders)
    return Audience.PRIVATE if differs else Audience.GM


def _visibility(screen: Screen, part: str | None) -> Visibility:
    return most_secret(screen.visibility, screen.parts[part]) if part else screen.visibility


def _parts(events: Sequence[Event], screen: Screen) -> Iterator[str | None]:
    """For each event, the character whose secret part of the action it belongs to."""
    if not screen.parts:
        yield from repeat(None, len(events))
        return
    part = None
    for event in events:
        if event.opens_part_of or event.marks_time:
            who = getattr(event, event.opens_part_of or "", None)
            part = who if who in screen.parts else None
        yield part
