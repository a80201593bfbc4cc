"""The games that this process referees: those that ship, and any that other packages register."""

from importlib.metadata import EntryPoint, entry_points

from rollbook_rules.engine.system import AnySystem, RuleSystem
from rollbook_rules.refusal import Illegal
from rollbook_rules.registry import SHIPPED
from rollbook_rules.validation import faults_of

ENTRY_POINTS = "rollbook.games"


class UnfitGame(Exception):
    """Why a game cannot be registered."""


def _load(point: EntryPoint, taken: dict[str, AnySystem]) -> AnySystem:
    if point.name in taken:
        raise UnfitGame("Another game has that name.")
    kind = point.load()
    if not (isinstance(kind, type) and issubclass(kind, RuleSystem)):
        raise UnfitGame(f"{point.value} is not a subclass of RuleSystem.")
    system: AnySystem = kind()
    if faults := faults_of(system):
        raise UnfitGame(" ".join(faults))
    if system.name != point.name:
        raise UnfitGame(f"Its entry point must have its name, {system.name}.")
    return system


def _register() -> tuple[dict[str, AnySystem], dict[str, str]]:
    games, refused = dict(SHIPPED), {}
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: (point.name, point.value)):
        try:
            games[point.name] = _load(point, games)
        except UnfitGame as unfit:
            refused[point.name] = str(unfit)
        except Exception as error:
            # Whatever another package does as it is imported must not stop the other games.
            refused[point.name] = f"{type(error).__name__}: {error}"
    return games, refused


GAMES, REFUSED = _register()
"""By name: the games, and the cause for each that could not be registered."""


def game_of_session(name: str) -> AnySystem:
    """The game that a stored session is in. Raises `game_missing` if it is no longer there."""
    if name not in GAMES:
        state = (
            "could not be loaded: the service's log has the cause" if name in REFUSED else "is not installed"
        )
        raise Illegal(
            "game_missing", f"This session's game, {name}, {state}. Nothing in the session is lost."
        )
    return GAMES[name]
