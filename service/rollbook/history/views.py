"""Actions as one viewer may see them."""

from collections.abc import Iterable, Sequence

from msgspec.json import encode
from msgspec.structs import asdict

from rollbook.history.log import Action, Audience, Version
from rollbook.history.screen import Viewer, seen
from rollbook_rules.core.secrecy import Shown
from rollbook_rules.core.wording import teller_of

MAX_LISTED = 100
"""How many revised slots an action lists. The story itself has them all."""
MAX_LISTED_BYTES = 1 << 20


def clearance_for(action: Action, viewer: Viewer) -> Audience:
    """A revision is private to whoever's private roll it changed."""
    private = [viewer.clearance(v.screen) for v in action.revised if v.news is Audience.PRIVATE]
    return max(viewer.clearance(action.version.screen), *private, Audience.PUBLIC)


def is_visible(action: Action, viewer: Viewer) -> bool:
    return action.version.news <= clearance_for(action, viewer)


def show_events(version: Version, clearance: Audience) -> Shown:
    """The version's `events`, and the `text` that tells them."""
    events: Sequence[object]
    if clearance is Audience.GM:
        events = version.events
        fields = [(event, asdict(event)) for event in version.events if event.wording and event.told_to_gm]
    else:
        fields = seen(version, clearance)
        events = [visible for _, visible in fields]
    names = version.screen.name
    sentences = [teller_of(type(event))(visible, names) for event, visible in fields]
    return {"events": events, "text": " ".join(filter(None, sentences))}


def show_version(version: Version, viewer: Viewer) -> Shown:
    shown = {"seq": version.slot, "standing": version.standing}
    return shown | show_events(version, viewer.clearance(version.screen))


def show_action(
    action: Action, viewer: Viewer, version: Version | None = None, listing: int = MAX_LISTED
) -> Shown:
    """The action as it happened, or with a later `version` of its slot in the place of its own."""
    first, version = action.version, version or action.version
    clearance = clearance_for(action, viewer) if action.revised else viewer.clearance(version.screen)
    shown = {
        "seq": action.seq,
        "mark": action.mark,
        "at": action.at,
        "kind": action.kind,
        "actor": {"name": first.actor.name, "role": first.actor.role, "via": first.actor.via},
        "encounter": version.encounter,
        "round": version.round,
        **show_events(version, clearance),
    }
    if first.command.ref is not None and (viewer.gm or viewer.wrote(first.screen)):
        shown["ref"] = first.command.ref
    if clearance is not Audience.PUBLIC:
        shown["visibility"] = version.screen.visibility
    if viewer.gm:
        shown["command"] = version.command
    if action.kind != "play":
        _add_revised(shown, action, viewer, listing)
    return shown


def _add_revised(shown: Shown, action: Action, viewer: Viewer, listing: int) -> None:
    news = [version for version in action.revised if version.news <= viewer.clearance(version.screen)]
    unlisted = [count for audience, count in action.unlisted.items() if viewer.gm or not audience]
    shown["revised"] = first_listed(show_version(version, viewer) for version in news[:listing])
    shown["revised_count"] = len(news) + sum(unlisted)
    if action.kind in ("amend", "reveal"):
        # "Action 7 is amended" says little without what it now is.
        target = getattr(action.version.command, "seq", None)
        retold = [entry["text"] for entry in shown["revised"] if entry["seq"] == target]
        shown["text"] = " ".join([shown["text"], *retold]).strip()


def first_listed(entries: Iterable[Shown]) -> list[Shown]:
    """The entries, up to the one that takes their JSON past the limit."""
    listed, size = [], 0
    for entry in entries:
        listed.append(entry)
        if (size := size + len(encode(entry))) > MAX_LISTED_BYTES:
            break
    return listed
