"""Who may see what of one version."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rollbook.history.log import Audience, Screen, Version
from rollbook_rules.core.messages import Event, Visibility
from rollbook_rules.core.secrecy import Exposure, Shown, is_shown, named, project
from rollbook_rules.core.state import AnyState
from rollbook_rules.core.table import Rolled

AUDIENCES: dict[Visibility, Audience] = {
    "public": Audience.PUBLIC,
    "private": Audience.PRIVATE,
    "gm": Audience.GM,
}
CONCEALMENT = ("open", "closed", "hidden")


class Viewer(NamedTuple):
    gm: bool = False
    token: str | None = None
    characters: tuple[str, ...] = ()

    def wrote(self, screen: Screen) -> bool:
        return self.token is not None and self.token == screen.author

    def clearance(self, screen: Screen) -> Audience:
        if self.gm:
            return Audience.GM
        if screen.visibility == "private" and (self.wrote(screen) or screen.roller in self.characters):
            return Audience.PRIVATE
        return Audience.PUBLIC


def raise_screen(
    events: Sequence[Event], before: AnyState, after: AnyState, visibility: Visibility, author: str | None
) -> Screen:
    cast: dict[str, tuple[str, Exposure]] = {}
    for who in {who: None for event in events for who in named(event)}:
        character = after.characters.get(who) or before.characters.get(who)
        cast[who] = (character.name, character.exposure) if character else (who, "hidden")
    roller = None
    if visibility == "private":
        roller = next((event.character for event in events if isinstance(event, Rolled)), None)
    return Screen(cast=cast, visibility=visibility, author=author, roller=roller)


def stricter(old: Screen, new: Screen) -> Screen:
    """The screen of a slot that is written anew, which never shows more than before."""
    cast = {
        who: (name, max(exposure, old.cast.get(who, (name, exposure))[1], key=CONCEALMENT.index))
        for who, (name, exposure) in new.cast.items()
    }
    visibility = max(old.visibility, new.visibility, key=AUDIENCES.__getitem__)
    roller = old.roller if old.visibility == "private" else new.roller
    # Those who have dropped out of the slot stay in its cast, in case a later version brings them back.
    return replace(old, cast=old.cast | cast, visibility=visibility, roller=roller)


def audiences_of(events: Sequence[Event], screen: Screen) -> tuple[Audience, ...]:
    """A secret roll hides the dice and the telling. What it does to a visible character still shows."""
    secret, exposure = AUDIENCES[screen.visibility], screen.exposure
    return tuple(
        [
            Audience.GM
            if not is_shown(event, exposure)
            else Audience.PUBLIC
            if event.changes_state
            else secret
            for event in events
        ]
    )


def seen(version: Version, clearance: Audience) -> list[tuple[Event, Shown]]:
    """The events that a player with this clearance sees, each with its visible fields."""
    exposure = version.screen.exposure
    return [
        (event, fields)
        for event, audience in zip(version.events, version.audiences, strict=True)
        if audience <= clearance and (fields := project(event, exposure)) is not None
    ]


def news_in(old: Version, new: Version) -> Audience:
    """The widest audience that can tell the two versions apart."""

    def sight(version: Version, clearance: Audience) -> object:
        events = seen(version, clearance)
        names = [
            version.screen.name(who)
            for event, _ in events
            for who in named(event)
            if version.screen.exposure(who) != "hidden"
        ]
        return [fields for _, fields in events], names

    wider = (Audience.PUBLIC, Audience.PRIVATE)
    return next((audience for audience in wider if sight(old, audience) != sight(new, audience)), Audience.GM)
