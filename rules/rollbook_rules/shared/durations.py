"""How long an effect lasts, as a command or a spell says it."""

from typing import Literal, Self

from msgspec.structs import replace

from rollbook_rules.data import Amount, Data, Id, Positive
from rollbook_rules.engine.state import DAY, HOUR, MINUTE
from rollbook_rules.engine.wording import count


class Span(Data, omit_defaults=True):
    """A length of game time."""

    rounds: Amount | None = None
    minutes: Amount | None = None
    hours: Amount | None = None
    days: Amount | None = None

    def __post_init__(self) -> None:
        limits = self.limits()
        if 0 in limits and not any(limits):
            raise ValueError("A length of 0 is no time at all. Give a longer one, or none to last for ever")

    def limits(self) -> tuple[object, ...]:
        """Each thing that could end it, or None where that is left out."""
        return self.rounds, self.minutes, self.hours, self.days

    def seconds(self, round_seconds: int) -> int:
        parts = (self.rounds, round_seconds), (self.minutes, MINUTE), (self.hours, HOUR), (self.days, DAY)
        return sum([number * length for number, length in parts if number])

    def in_words(self) -> str:
        """Such as "1 hour 30 minutes". It is empty if there is no length."""
        parts = (self.days, "day"), (self.hours, "hour"), (self.minutes, "minute"), (self.rounds, "round")
        return " ".join(count(number, unit) for number, unit in parts if number)

    def from_the_next_round(self) -> Self:
        return replace(self, rounds=(self.rounds or 0) + 1) if self.seconds(1) else self


class UntilTurn(Data):
    """The start or the end of a combatant's turn, the `turns`th time that it comes."""

    of: Id
    edge: Literal["start", "end"] = "end"
    turns: Positive = 1


class Duration(Span):
    """An effect ends with the first of its limits. With none, it lasts until it is removed."""

    encounter: bool = False
    turn: UntilTurn | None = None

    def limits(self) -> tuple[object, ...]:
        return *super().limits(), self.encounter or None, self.turn
