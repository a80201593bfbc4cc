"""A page of a reply, which is bounded in items and in bytes."""

from msgspec import Raw
from msgspec.json import encode

MAX_PAGE_BYTES = 4 << 20
"""A page ends with the item that takes it past this."""


class Page:
    """`next` is the seq to read on from, and None at the end."""

    def __init__(self, limit: int) -> None:
        self.items: list[Raw] = []
        self.next: int | None = None
        self._limit = limit
        self._size = 0
        self._last: int | None = None

    def has_room(self) -> bool:
        """Ask when there is another item. If it does not fit, the page points on to it."""
        if len(self.items) == self._limit or self._size > MAX_PAGE_BYTES:
            self.next = self._last
        return self.next is None

    def add(self, seq: int, item: object) -> None:
        self.items.append(Raw(json := encode(item)))
        self._size, self._last = self._size + len(json), seq
