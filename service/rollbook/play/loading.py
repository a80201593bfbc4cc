"""Filling a new session's log from records, while proving that every moment of it can be folded and shown."""

from rollbook.event_loop import MANY_BYTES, MANY_CHARACTERS, TimeSlicer, off_loop_if
from rollbook.history.archive import Record
from rollbook.history.log import Action, Head
from rollbook.store import snapshots
from rollbook.store.copying import Draft
from rollbook.store.folding import state_at
from rollbook.store.rows import Rows
from rollbook.store.snapshots import SNAPSHOT_EVERY
from rollbook_rules.engine.messages import fold
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.views import show_character, show_surroundings, touched

UNFOLDABLE = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)
"""What events raise when they meet a state that they cannot follow from."""


class Loader:
    """The writer of an imported log. It leaves the snapshots that play would have left."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._state = draft.system.initial_state()
        self._rows = Rows.none()
        self._size = 0
        self._slicer = TimeSlicer()

    async def add(self, record: Record, size: int) -> None:
        """Add a record of about `size` bytes. Raises one of `UNFOLDABLE` if its events do not follow."""
        session, large = self._draft.session, size > MANY_BYTES
        if action := record.action():
            await off_loop_if(large, self._rows.add, session, action)
            await self._reach(action, large)
        else:
            await off_loop_if(large, self._rows.add_revised, session, record.version)
        self._size += size
        if self._size > MANY_BYTES:
            await self.flush()
        await self._slicer.step()

    async def flush(self) -> None:
        rows, self._rows, self._size = self._rows, Rows.none(), 0
        await self._draft.add(rows)

    async def _reach(self, action: Action, large: bool) -> None:
        before = self._state
        if action.kind == "play":
            self._state = await off_loop_if(large, fold, before, action.version.events)
        else:
            await self.flush()
            self._state = await state_at(self._draft, action.seq, action.mark)
        if self._state is not before:
            changed = touched(before, self._state)
            await off_loop_if(len(changed) > MANY_CHARACTERS, self._show, self._state, changed)
        if action.seq % SNAPSHOT_EVERY == 0:
            await self.flush()
            await snapshots.save(self._draft, Head(action.seq, action.mark, self._state), action.seq)

    def _show(self, state: AnyState, characters: list[str]) -> None:
        show_surroundings(self._draft.system, state, public=True)
        for character in characters:
            show_character(self._draft.system, state, state.characters.get(character), public=False)
