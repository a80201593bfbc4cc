"""Actions as one viewer may see them."""

from collections.abc import Callable, Iterable

from msgspec.json import encode
from msgspec.structs import asdict, replace

from rollbook.history import shapes
from rollbook.history.filtering import GM, Viewer, has_secrets, seen
from rollbook.history.log import Action, Audience, Version
from rollbook.history.visibility import narrowed
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.narration import Told, narrate, one_line, outcomes_of
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.table import Rolled
from rollbook_rules.engine.wording import Names

MAX_LISTED_BYTES = 1 << 20
MAX_QUOTED = 2000
"""How many characters of another action's text a revision repeats."""


def clearance_for(action: Action, viewer: Viewer) -> Audience:
    """The narrowest audience of an action that the viewer belongs to.

    A revision is private to whoever's private roll it changed.
    """
    private = [viewer.clearance(v.policy) for v in action.revised if v.news is Audience.PRIVATE]
    return max(viewer.clearance(as_read(action, action.version, viewer).policy), *private, Audience.PUBLIC)


def as_read(action: Action, version: Version, viewer: Viewer) -> Version:
    """One of an action's versions, behind whatever has been hidden in its slot since."""
    return (
        narrowed(version, action.policies.get(version.slot)) if action.policies and not viewer.gm else version
    )


def is_visible(action: Action, viewer: Viewer) -> bool:
    version, clearance = as_read(action, action.version, viewer), clearance_for(action, viewer)
    if version.news > clearance:
        return False
    if viewer.gm or (version is action.version and not has_secrets(version.policy)):
        return True
    # Its news may be only in the state, or else in events that have all become secret.
    return min(version.audiences, default=Audience.GM) > clearance or bool(seen(version, viewer))


def show_events(version: Version, viewer: Viewer) -> shapes.Narrated:
    """The version's `events`, in the words of a `Narration` too, with their `outcomes` and `names`."""
    told, cast = _told(version, viewer), version.policy.cast
    names: dict[str, str] = {}

    def name(character: str) -> str:
        return names.setdefault(character, cast[character][0])

    events = version.events if viewer.gm else [visible for _, visible in told]
    text, prose, summary = narrate(told, name)
    outcomes = outcomes_of(told, name)
    return {
        "events": events,
        "text": text,
        "prose": prose,
        "summary": summary,
        "outcomes": outcomes,
        "names": names,
    }


def show_version(version: Version, viewer: Viewer) -> shapes.Version:
    return {"seq": version.slot, "standing": version.standing, **show_events(version, viewer)}


def show_action(
    system: AnySystem,
    action: Action,
    viewer: Viewer,
    version: Version | None = None,
    listing: int = shapes.MAX_LISTED,
) -> shapes.Recorded:
    """The action as it happened, or with a later `version` of its slot in the place of its own."""
    first, version = action.version, version or as_read(action, action.version, viewer)
    # A revision's own event holds no secret from those who may know of it at all.
    told = show_events(version, viewer if action.kind == "play" else GM)
    shown: shapes.Recorded = {
        "system": system.name,
        "seq": action.seq,
        "mark": action.mark,
        "at": action.at,
        "kind": action.kind,
        "actor": {"name": first.actor.name, "role": first.actor.role, "via": first.actor.via},
        "encounter": version.encounter,
        "round": version.round,
        "events": told["events"],
        "text": told["text"],
        "prose": told["prose"],
        "summary": told["summary"],
        "outcomes": told["outcomes"],
        "names": told["names"],
    }
    if first.command.ref is not None and (viewer.gm or viewer.wrote(first.policy)):
        shown["ref"] = first.command.ref
    if clearance_for(action, viewer) if action.revised else viewer.clearance(version.policy):
        shown["visibility"] = version.policy.visibility
    if viewer.gm:
        shown["command"] = command = version.command
        if isinstance(command, Command) and command.visibility != version.policy.visibility:
            # So that an amend with this command neither hides nor shows anything.
            shown["command"] = replace(command, visibility=version.policy.visibility)
        if isinstance(command, Command) and (follow_ups := command.follow_ups(version.events)):
            shown["follow_ups"] = follow_ups
    if action.kind != "play":
        _add_revised(shown, action, viewer, listing)
    return shown


def _told(version: Version, viewer: Viewer) -> Told:
    if viewer.gm:
        return [(event, asdict(event)) for event in version.events if event.wording and event.told_to_gm]
    return seen(version, viewer)


def _add_revised(shown: shapes.Recorded, action: Action, viewer: Viewer, listing: int) -> None:
    news = [version for version in action.revised if version.news <= viewer.clearance(version.policy)]
    unlisted = [count for audience, count in action.unlisted.items() if viewer.gm or not audience]
    listed = (show_version(as_read(action, version, viewer), viewer) for version in news[:listing])
    shown["revised"] = first_listed(listed)
    shown["revised_count"] = len(news) + sum(unlisted)
    if (
        news
        and (old := action.replaced)
        and old.slot == (new := news[0]).slot
        and isinstance(new.command, Command)
    ):
        old = as_read(action, old if viewer.gm else narrowed(old, new.policy), viewer)
        new = as_read(action, new, viewer)
        shown["prose"] = shown["text"] = shown["text"] + _difference(action, old, new, viewer, _quoted)
        shown["summary"] = one_line(shown["summary"] + _difference(action, old, new, viewer, _summarised))


def _quoted(told: Told, names: Names, dice: bool) -> str:
    untimed = [(event, fields) for event, fields in told if not event.marks_time]
    outcomes = [(event, fields) for event, fields in untimed if dice or type(event) is not Rolled]
    text = next(filter(None, (narrate(some, names).text for some in (outcomes, untimed, told))), "")
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…"


def _summarised(told: Told, names: Names, dice: bool) -> str:
    return narrate(told, names).summary


def _difference(
    action: Action, old: Version, new: Version, viewer: Viewer, quote: Callable[[Told, Names, bool], str]
) -> str:
    """What a revision took back or changed, in the earliest action that it reached."""
    told = {version is new: _told(version, viewer) if version.standing else [] for version in (old, new)}

    def quoted(version: Version, dice: bool) -> str:
        return quote(told[version is new], version.policy.name, dice)

    if action.kind == "reveal":
        return f" {quoted(new, dice=True)}".rstrip()
    was, now = quoted(old, dice=False), quoted(new, dice=False)
    if was == now:
        was, now = quoted(old, dice=True), quoted(new, dice=True)
    it = "It" if old.slot == getattr(action.version.command, "seq", None) else f"Action {old.slot}"
    if action.kind == "rewind" and not now:
        return f" All from action {old.slot} on is taken back, beginning: {was}" if was else ""
    sentences = [
        f" {it} was: {was}" if was and was != now else "",
        f" {'It' if was else it} is now: {now}" if now else "",
    ]
    return "".join(sentences)


def first_listed[T](entries: Iterable[T]) -> list[T]:
    """The entries, up to the one that takes their JSON past the limit."""
    listed, size = [], 0
    for entry in entries:
        listed.append(entry)
        if (size := size + len(encode(entry))) > MAX_LISTED_BYTES:
            break
    return listed
