"""The character and the encounter of a game that has turns."""

from typing import Self

from rollbook_rules.engine.secrecy import Public, Who
from rollbook_rules.engine.state import Character, Encounter
from rollbook_rules.shared import effects


class Combatant(Character):
    """A character that takes turns."""

    @property
    def is_down(self) -> bool:
        """Whether the turn goes past it."""
        raise NotImplementedError

    @property
    def tie_breaker(self) -> int:
        """Of two with the same initiative, the higher goes first, and then whoever joined first."""
        return 0

    @property
    def initiative_from_effects(self) -> int:
        return effects.bonus(self, "initiative")


class TurnOrder(Encounter):
    """An encounter with turns.

    `rolled` holds initiative without effects, and `initiative` what this round's order was made from.
    `waiting` are those whose turn is still to come in the round. `due` are the hidden combatants whose turn
    has come, and who have yet to take it.
    """

    rolled: dict[str, int] = {}
    initiative: dict[str, int] = {}
    order: tuple[str, ...] = ()
    turn: str | None = None
    waiting: tuple[str, ...] = ()
    due: tuple[str, ...] = ()

    def after(self, combatant: str | None) -> tuple[str, ...]:
        return self.order[self.order.index(combatant) + 1 :] if combatant in self.order else ()

    def renewed(self) -> Self:
        """The encounter at the first turn of a round."""
        return self


class TurnOrderView(Encounter):
    """An encounter with turns. Players get the initiative of open characters only."""

    order: Public[tuple[Who, ...]]
    turn: Public[Who | None]
    initiative: Public[dict[str, int]]
