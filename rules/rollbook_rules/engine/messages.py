"""Commands ask, and events record. A topic's module defines its own, each with a `tag`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from msgspec import Meta
from msgspec.structs import replace

from rollbook_rules.data import Data, Line, Name, Signed
from rollbook_rules.dice.source import MAX_DRAWS
from rollbook_rules.engine import hints
from rollbook_rules.engine.descriptions import FollowUp

Visibility = Literal["public", "private", "gm"]
SecretEffects = Mapping[str, Sequence[str]]
"""By character, the names of the effects that only the GM knows of."""
Faces = Annotated[tuple[Signed, ...], Meta(max_length=MAX_DRAWS)]


class Actor(Data, omit_defaults=True):
    """Who sent a command. `via` names the bot that sent it for them."""

    name: str
    role: Literal["gm", "player"]
    characters: tuple[str, ...] = ()
    via: str | None = None


class Request(Data, tag_field="type", omit_defaults=True):
    """Anything that can be posted as an action."""

    ref: Annotated[Line, Meta(description="Your own reference, which comes back in the action.")] | None = (
        None
    )

    example: ClassVar[dict[str, Any]] = {}


class Command(Request):
    """A move in the game, in the envelope that any move may carry."""

    faces: Annotated[Faces, Meta(description="Physical dice, in the order that they are drawn.")] | None = (
        None
    )
    overrule: Annotated[bool, hints.for_gm("allow a move that the rules forbid.")] = False
    visibility: Annotated[
        Visibility, Meta(description="Who sees the rolls: everyone, the GM and the roller, or the GM.")
    ] = "public"

    gm_only: ClassVar[bool] = True
    writes_sheets: ClassVar[bool] = False
    """Whether it can add much to the sheets or the catalogue, whose size is then checked."""

    only_advances: ClassVar[bool] = False
    """Whether all that it does is to move play on."""
    has_odds: ClassVar[bool] = True
    """False if its dice decide nothing that odds count, such as the order of play. They are not explored."""
    fare_alone: ClassVar[str | None] = None
    """A field that lists characters, each of whom fares just as if it were the only one listed.

    Odds then take them one at a time, which is far cheaper, and wrong if one's lot depends on another's.
    """
    per_game: ClassVar[str]
    """In place of a tag, for a class of which each game gets its own copy: `{game}.{per_game}`."""

    def resolved(self, state: Any, public: bool = False) -> Self:
        """The command to store: with "whoever's turn it is", as its sender sees that, spelled out."""
        return self

    def decide(self, table: Any) -> None:
        """Record what happens on a `Table`, or refuse. Any refusal comes before the first roll."""
        raise NotImplementedError

    def follow_ups(self, events: Sequence[Event]) -> tuple[FollowUp, ...]:
        """The calls that the GM may want to make, now that the command has come to these events."""
        return ()


class Event(Data, tag_field="type"):
    """One fact. Its fields' marks say who may see it, and `wording` tells it."""

    wording: ClassVar[str] = ""
    brief: ClassVar[str | None] = None
    """The wording for a summary, if that has less arithmetic. An empty one leaves the event out."""
    milestone: ClassVar[str] = ""
    """The wording of a headline about its subject, such as a new level, if it deserves one."""
    per_game: ClassVar[str]
    """As for a `Command`."""
    told_to_gm: ClassVar[bool] = True
    """False if it only gives players the gist of another event, which the GM is told in full."""
    only_explains: ClassVar[bool] = False
    """Whether it only puts other events into words, so that an action is the same with it or without."""
    changes_state: ClassVar[bool] = False
    shows_afterwards: ClassVar[bool] = False
    """Whether anyone could see it once it has happened, so that even a secret action tells it."""
    own_words: ClassVar[tuple[str, ...]] = ()
    """The fields that are then told as null."""
    marks_time: ClassVar[bool] = False
    """Whether it is the passing of a turn, a step or a round, rather than an outcome."""
    opens_part_of: ClassVar[str | None] = None
    """The field that names whose part of an action it begins. That lasts until the next, or a new step."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.changes_state = cls.apply is not Event.apply

    def apply(self, state: Any) -> Any:
        """The state afterwards. It applies recorded results, and never judges."""
        return state

    def aftermath(self) -> Self | None:
        """The event as a secret action tells it to outsiders, if it does."""
        return replace(self, **dict.fromkeys(self.own_words)) if self.shows_afterwards else None

    def without_effects(self, secret: SecretEffects) -> Self | None:
        """The event with no mention of these effects."""
        return self


def tag_of(kind: type[Data]) -> str:
    return str(kind.__struct_config__.tag)


def fold(state: Any, events: Iterable[Event]) -> Any:
    for event in events:
        state = event.apply(state)
    return state


class Modifier(Data):
    """A named number that is added to a roll."""

    name: str
    value: int

    def __str__(self) -> str:
        return f"{self.name} {self.value:+}"


class FreeModifier(Data):
    """A modifier of the GM's own."""

    name: Name
    value: Signed


FreeModifiers = Annotated[tuple[FreeModifier, ...], Meta(max_length=20)]
Terms = Iterable[tuple[str, int]]
"""Modifiers as the rules list them. Those that are zero are left out of the record, unless `Stated`."""


class Stated(NamedTuple):
    """A term whose name is worth recording even when it adds nothing."""

    name: str
    value: int


def modifiers_of(terms: Terms) -> tuple[Modifier, ...]:
    return tuple([Modifier(name=term[0], value=term[1]) for term in terms if term[1] or type(term) is Stated])
