"""The limit on the size of a session's sheets and catalogue, which are read and sent whole."""

from itertools import accumulate

from msgspec.json import encode

from rollbook_rules.engine.state import AnyState
from rollbook_rules.refusal import Illegal

MAX_BYTES = 8 << 20


def require_capacity(before: AnyState, after: AnyState) -> None:
    """Refuse growth past the limit. A session that is already past it may stay as large as it is."""
    if _is_larger(after, MAX_BYTES) and _is_larger(after, sum(map(len, map(encode, _parts(before))))):
        detail = f"A session's sheets and catalogue hold at most {MAX_BYTES:,} bytes. Remove something first."
        raise Illegal("session_full", detail)


def _parts(state: AnyState) -> list[object]:
    return [state.catalogue, *state.characters.values()]


def _is_larger(state: AnyState, size: int) -> bool:
    # Lazily, since a hundred copies of one sheet may be many times the limit.
    return any(total > size for total in accumulate(map(len, map(encode, _parts(state)))))
