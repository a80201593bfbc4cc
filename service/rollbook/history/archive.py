"""The export format: JSON Lines, each with a check that covers it and every line before it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from hashlib import sha256
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Raw
from msgspec.json import Decoder, encode
from msgspec.structs import replace

from rollbook.history.codec import codec_of
from rollbook.history.log import FORMAT, Action, Version
from rollbook.history.revisions import MAX_REACH, MAX_SEQ, Moment, Revision
from rollbook_rules.core.secrecy import named
from rollbook_rules.core.system import AnySystem
from rollbook_rules.data import Data, Name
from rollbook_rules.refusal import Invalid
from rollbook_rules.registry import SYSTEMS

V = TypeVar("V", bound=Version)


class Heading(Data):
    """What the first line says. `seq` is the last action, so a file that is cut short shows it."""

    format: int
    name: Name
    system: str
    seq: Moment


class Stamp(Data):
    mark: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}$(?!\n)")]
    at: Annotated[datetime, Meta(tz=True)]


class Record(Data, Generic[V], omit_defaults=True):
    """A version of a slot. The first has its action's `stamp`. Later ones come just before their revision."""

    stamp: Stamp | None = None
    version: V

    def action(self) -> Action | None:
        version, command = self.version, self.version.command
        kind = command.kind if isinstance(command, Revision) else "play"
        if (stamp := self.stamp) is None:
            return None
        return Action(seq=version.seq, mark=stamp.mark, at=stamp.at, kind=kind, version=version)


class _Line(Data):
    check: str
    data: Raw


class _Format(msgspec.Struct):
    format: int


class _Place(NamedTuple):
    seq: int
    slot: int


def _chained(check: str, data: bytes | Raw) -> str:
    return sha256(check.encode() + data).hexdigest()[:16]


def _is_plausible(time: datetime) -> bool:
    return 1970 <= time.year < 9999 and abs(time.utcoffset() or timedelta()) <= timedelta(hours=14)


class Scribe:
    """Writes the lines of one export, in order."""

    def __init__(self) -> None:
        self._check = ""

    def line(self, content: Heading | Record[Version]) -> bytes:
        if isinstance(content, Record):
            # Tokens stand outside the story.
            version = content.version
            content = replace(content, version=replace(version, screen=replace(version.screen, author=None)))
        data = encode(content)
        self._check = _chained(self._check, data)
        return encode(_Line(check=self._check, data=Raw(data))) + b"\n"


def refuse_line(number: int, cause: str) -> Invalid:
    return Invalid("bad_import", f"Line {number}: {cause}", "body", line=number)


class Reader:
    """Checks the lines of one export, in order. It starts with the first that is not blank."""

    def __init__(self, number: int, line: bytes) -> None:
        self._number, self._check, self._last = number, "", _Place(0, 0)
        with self._decoding("this is not the start of a Rollbook export"):
            found = msgspec.json.decode(_LINE.decode(line).data, type=_Format).format
            if found != FORMAT:
                raise self._refuse(f"the file has format {found}, and this Rollbook reads format {FORMAT}.")
            self.heading = msgspec.json.decode(self._checked(line), type=Heading)
        if self.heading.system not in SYSTEMS:
            raise self._refuse(f"the game is not one of {', '.join(SYSTEMS)}.")
        self.system = SYSTEMS[self.heading.system]
        self._records = _records_of(self.system)

    def read(self, number: int, line: bytes) -> Record[Version]:
        self._number = number
        with self._decoding("it is damaged or cut short"):
            record = self._records.decode(self._checked(line))
        if rb"\u0000" in line.replace(rb"\\", b""):
            raise self._refuse("it holds a NUL character, which no text may.")
        if fault := self._fault(record):
            raise self._refuse(fault)
        self._last = _Place(record.version.seq, record.version.slot)
        return record

    def finish(self) -> None:
        if self._done < self.heading.seq:
            cause = f"the file is cut short here, after action {self._done:,} of {self.heading.seq:,}."
            raise self._refuse(cause)

    @property
    def _done(self) -> int:
        return self._last.seq - (self._last.slot < self._last.seq)

    def _checked(self, line: bytes) -> Raw:
        found = _LINE.decode(line)
        self._check = _chained(self._check, found.data)
        if found.check != self._check:
            raise self._refuse("its check fails. It was changed or moved, or a line before it is missing.")
        return found.data

    def _fault(self, record: Record[Version]) -> str | None:
        """What the checks cannot show: that whatever wrote the file wrote a possible log."""
        version = record.version
        seq, slot = place = _Place(version.seq, version.slot)
        if seq != self._done + 1 or seq > self.heading.seq or place <= self._last:
            return f"action {seq} is out of its place."
        if not max(0, seq - MAX_REACH - 1) < slot <= seq or (slot == seq) != bool(record.stamp):
            return f"action {seq} cannot write slot {slot}."
        if slot == seq and not version.standing:
            return f"action {seq} is undone from the start."
        if slot == seq == self._last.seq and not isinstance(version.command, Revision):
            return f"action {seq} rewrites earlier ones, but is no revision."
        if len(version.audiences) != len(version.events):
            return "each event needs one audience."
        if not all(0 < number <= MAX_SEQ for number in (version.encounter or 1, version.round or 1)):
            return "its encounter or round is out of range."
        if record.stamp and not _is_plausible(record.stamp.at):
            return "its time is out of range."
        cast = version.screen.cast
        if not all(who in cast for event in version.events for who in named(event)):
            return "an event names a character who is not in its cast."
        return None

    @contextmanager
    def _decoding(self, cause: str) -> Iterator[None]:
        try:
            yield
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._refuse(f"{cause} ({str(error)[:200]}). An export is JSON Lines in UTF-8.") from None

    def _refuse(self, cause: str) -> Invalid:
        return refuse_line(self._number, cause)


_LINE = Decoder(_Line)


@cache
def _records_of(system: AnySystem) -> Decoder[Record[Version]]:
    codec = codec_of(system)
    record: Any = Record
    events: Any = tuple
    fields = {"command": codec.any_request, "events": events[codec.any_event, ...]}
    return Decoder(record[type("Version", (Version,), {"__annotations__": fields})])
