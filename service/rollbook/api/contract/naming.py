"""The names of schemas. A game's own begin with its name, and no two are alike."""

import sys
from collections.abc import Iterable
from itertools import chain, count
from typing import Any, get_args, get_origin

SHARED_MODULES = (
    "rollbook.",
    *(f"rollbook_rules.{name}." for name in ("engine", "shared", "dice", "odds", "refusal", "data")),
)


class Names:
    """The names in one document. Whatever asks first gets the plainest."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        # Generators make file names of them, which may ignore case.
        self._taken = {name.lower() for name in taken}
        self._given: dict[tuple[str, Any], str] = {}

    def of_class(self, kind: Any, game: str = "") -> str:
        """A class's name: `Hit` if shared, `PhilAttack` if a game's, `PhilMeleeAttack` if that is taken."""
        cls, game = class_of(kind), "" if is_shared(kind) else game
        name = cls.__name__.removeprefix(game.title()).removeprefix(prefix_of(game))
        return self._claim(game, kind, name, prefix_of(cls.__module__.rpartition(".")[2]) + name)

    def of_part(self, part: str, game: str, kind: Any = None) -> str:
        """A game's form of a shared name, such as `PhilState`. It is also the name of the game's `kind`."""
        name = self._claim(game, part, part)
        if kind is not None:
            self._given.setdefault((game, kind), name)
        return name

    def _claim(self, game: str, owner: Any, *wishes: str) -> str:
        if (game, owner) not in self._given:
            choices = chain(wishes, (f"{wishes[0]}{number}" for number in count(2)))
            names = (prefix_of(game) + choice for choice in choices)
            self._given[game, owner] = name = next(n for n in names if n.lower() not in self._taken)
            self._taken.add(name.lower())
        return self._given[game, owner]


def prefix_of(name: str) -> str:
    """A name as the start of a schema's: `star_wars_2` gives `StarWars2`."""
    return "".join(filter(str.isalnum, name.title()))


def class_of(hint: Any) -> Any:
    return get_origin(hint) or hint


def is_shared(kind: Any) -> bool:
    """Whether a class is the same in every game: written in the shared code, with no game's type in it."""
    cls = class_of(kind)
    # A class that shared code builds for a game is not to be found in its module.
    is_written = getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls
    return is_written and f"{cls.__module__}.".startswith(SHARED_MODULES) and _holds_no_game(get_args(kind))


def _holds_no_game(hints: Iterable[Any]) -> bool:
    return all(
        is_shared(hint)
        if isinstance(cls := class_of(hint), type) and cls.__module__ not in ("builtins", "typing")
        else _holds_no_game(get_args(hint))
        for hint in hints
    )
