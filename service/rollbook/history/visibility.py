"""Visibility policies: building a version's, and combining one with another."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from rollbook.history.log import Version, VisibilityPolicy
from rollbook_rules.engine.messages import Event, Visibility
from rollbook_rules.engine.secrecy import Exposure, named
from rollbook_rules.engine.state import AnyState, Character
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.table import Rolled

SECRECY: tuple[Visibility, ...] = ("public", "private", "gm")
CONCEALMENT: tuple[Exposure, ...] = ("open", "closed", "hidden")

States = tuple[AnyState, AnyState]
"""Before an action, and after it."""


def most_secret(*visibilities: Visibility) -> Visibility:
    return max(visibilities, key=SECRECY.index)


def most_concealed(*exposures: Exposure) -> Exposure:
    return max(exposures, key=CONCEALMENT.index)


def build_policy(
    system: AnySystem,
    events: Sequence[Event],
    states: States,
    visibility: Visibility,
    author: str | None,
    parts: dict[str, Visibility],
) -> VisibilityPolicy:
    cast: dict[str, tuple[str, Exposure]] = {}
    for who in {who: None for event in events for who in named(event)}:
        character = _found(who, states)
        cast[who] = (character.name, character.exposure) if character else (who, "hidden")
    roller = None
    if visibility == "private":
        roller = next((event.character for event in events if isinstance(event, Rolled)), None)
    effects = _secret_effects(system, cast, states)
    return VisibilityPolicy(
        cast=cast, visibility=visibility, author=author, roller=roller, parts=parts, effects=effects
    )


def rebuild_policy(
    system: AnySystem, old: VisibilityPolicy, fresh: VisibilityPolicy, states: States, was: States | None
) -> VisibilityPolicy:
    """The policy of a slot that is written anew: all of the `fresh` one, hiding what the `old` one did.

    Those who have dropped out of the slot stay in it, since its earlier versions are read through it too.
    `was` is the same move in an earlier story, where there is one.
    """
    cast = old.cast | fresh.cast
    for who, (_, exposure) in old.cast.items():
        now, then = _found(who, states), was and _found(who, was)
        # What the GM has revealed of a character stays revealed, unless it has been hidden since.
        if now and not (then and then.exposure == now.exposure):
            exposure = most_concealed(exposure, now.exposure)
        cast[who] = cast[who][0], exposure

    effects = _secret_effects(system, cast, states)
    for who, names in old.effects.items():
        borne = {e.name for state in states if who in state.characters for e in state.characters[who].effects}
        if dropped := [name for name in names if name not in borne]:
            effects[who] = (*effects.get(who, ()), *dropped)
    parts = {who: seen for who, seen in old.parts.items() if who not in fresh.cast} | fresh.parts

    policy = replace(old, cast=cast, visibility=fresh.visibility, parts=parts, effects=effects)
    if was is None or old.visibility != fresh.visibility:
        # A private roll that is now someone else's goes to that character's player, and not to its sender.
        given_away = old.roller is not None and fresh.roller not in (None, old.roller)
        return replace(policy, roller=fresh.roller, author=None if given_away else old.author)
    return policy


def stricter(own: VisibilityPolicy, other: VisibilityPolicy) -> VisibilityPolicy:
    """A policy, also hiding whatever the other does."""
    cast = {
        who: (name, most_concealed(exposure, other.cast[who][1]) if who in other.cast else exposure)
        for who, (name, exposure) in own.cast.items()
    }
    return replace(
        own,
        cast=other.cast | cast,
        visibility=most_secret(own.visibility, other.visibility),
        roller=own.roller if own.visibility == "private" else other.roller,
        parts=own.parts
        | {who: most_secret(seen, own.parts.get(who, seen)) for who, seen in other.parts.items()},
        effects=_joined(own.effects, other.effects),
    )


def added_restrictions(before: VisibilityPolicy, after: VisibilityPolicy) -> VisibilityPolicy:
    """A policy with only what `after` hides and `before` does not."""
    cast = {
        who: (name, exposure)
        for who, (name, exposure) in after.cast.items()
        if CONCEALMENT.index(exposure) > CONCEALMENT.index(before.cast.get(who, (name, "open"))[1])
    }
    parts = {who: seen for who, seen in after.parts.items() if seen != before.parts.get(who)}
    effects = {who: names for who, names in after.effects.items() if names != before.effects.get(who)}
    policy = VisibilityPolicy(cast=cast, parts=parts, effects=effects)
    if most_secret(before.visibility, after.visibility) == before.visibility:
        return policy
    return replace(policy, visibility=after.visibility, roller=after.roller)


def narrowed(version: Version, later: VisibilityPolicy | None) -> Version:
    """A version as it is read once its slot has a `later` policy: with the stricter audience of the two."""
    own = version.policy
    if later is None or later == own:
        return version
    policy = stricter(own, later)
    if later.visibility == "private":
        policy = replace(
            policy, roller=policy.roller if policy.roller == later.roller else None, author=later.author
        )
    return replace(version, policy=policy)


def _found(who: str, states: States) -> Character | None:
    found: Character | None = states[1].characters.get(who) or states[0].characters.get(who)
    return found


def _secret_effects(system: AnySystem, cast: Iterable[str], states: States) -> dict[str, tuple[str, ...]]:
    """The secret effects that the cast bear after the action, and those that ended in it."""
    found = {}
    for who in cast:
        before, after = states[0].characters.get(who), states[1].characters.get(who)
        names = system.secret_effects(after) if after and after.effects else ()
        if before and before.effects and before is not after:
            kept = {effect.name for effect in after.effects} if after else set()
            names += tuple([name for name in system.secret_effects(before) if name not in kept])
        if names:
            found[who] = names
    return found


def _joined(
    one: Mapping[str, tuple[str, ...]], other: Mapping[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    return {who: tuple(dict.fromkeys((*one.get(who, ()), *other.get(who, ())))) for who in {**one, **other}}
