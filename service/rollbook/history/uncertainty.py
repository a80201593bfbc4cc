"""The parts of a revision that depend on new dice, which are not yet committed."""

from collections.abc import Iterable, Iterator

from rollbook.history.visibility import States
from rollbook_rules.dice.source import WantedDie
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.outcomes import Hit, Missed, Tested
from rollbook_rules.engine.secrecy import marks_of, named, parties
from rollbook_rules.engine.table import Rolled
from rollbook_rules.engine.views import touched


class Uncertainty:
    """The `slots` that draw a new die or involve an uncertain character, and the `characters` they affect."""

    def __init__(self) -> None:
        self.first_die: WantedDie | None = None
        self.slots: dict[int, None] = {}
        self.characters: set[str] = set()

    def consider(self, slot: int, die: WantedDie | None, events: Iterable[Event], *changes: States) -> None:
        """Take in the next slot, with its `events` and `changes` both as it was and as it would be."""
        self.first_die = self.first_die or die
        if self.first_die is None:
            return
        outcomes = [event for event in events if not event.marks_time]
        if die or any(who in self.characters for event in outcomes for who in named(event)):
            self.slots[slot] = None
            self.characters.update(who for event in outcomes for who in _at_stake(event) if who)
            self.characters.update(who for states in changes for who in touched(*states))


def _at_stake(event: Event) -> Iterator[str | None]:
    """Those whom another throw might have changed, if this one did not: targets, and whoever is tested."""
    if isinstance(event, Hit | Missed | Tested):
        yield parties(event)[0]
    elif isinstance(event, Rolled):
        yield event.against
    elif "targets" in marks_of(type(event)).references:
        yield from named(event)
