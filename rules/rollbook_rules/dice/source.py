"""Where one action's faces come from: the table's own dice, an earlier version, or a generator."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from rollbook_rules.dice.kinds import FUDGE, Die, Draw, offset
from rollbook_rules.refusal import Invalid

MAX_DRAWS = 1000

Origin = Literal["server", "entered", "late"]
Kept = Mapping[str, tuple[int, Origin]]
"""Faces by key. A key is `purpose/role/sides/ordinal`, so it survives a change of target."""


class Throw(NamedTuple):
    value: int
    faces: tuple[int, ...]
    entered: bool = False
    late: bool = False


class WouldRoll(Exception):
    """A decision that may not roll has come to a new die."""


def too_many_dice() -> Invalid:
    return Invalid("too_many_dice", f"One action may draw at most {MAX_DRAWS:,} dice.", "dice")


def never_roll(sides: int) -> int:
    raise WouldRoll


class Dice:
    """The dice of one decision. An entered face comes first, then a kept one, then a new one.

    `kept` is given when a past action is decided again, and marks new faces as late.
    """

    def __init__(
        self, generate: Draw, entered: Sequence[int] | None = None, kept: Kept | None = None
    ) -> None:
        self.kept = dict(kept or ())
        self.draws = 0
        self._generate = generate
        self._new: Origin = "server" if kept is None else "late"
        self._entered = entered or ()
        self._used = 0
        self._has_faces = self._strict = entered is not None
        self._ordinals: dict[str, int] = {}

    def throw(self, die: Die, purpose: str, role: str, roller: str | None = None, mine: bool = True) -> Throw:
        """Entered faces fill only the throws that are the sender's: `mine`."""
        faces: list[int] = []
        origins: set[Origin] = set()

        def draw(sides: int) -> int:
            self.draws += 1
            if self.draws > MAX_DRAWS:
                raise too_many_dice()
            shift = offset(sides)
            kind = f"{purpose}/{role}/{_called(sides)}"
            self._ordinals[kind] = ordinal = self._ordinals.get(kind, 0) + 1
            key = f"{kind}/{ordinal}"
            if mine and self._has_faces and (face := self._next_entered(sides, purpose, roller)) is not None:
                self.kept[key] = face, "entered"
            elif key not in self.kept:
                self.kept[key] = self._generate(sides) + shift, self._new
                self.relax()
            face, origin = self.kept[key]
            faces.append(face)
            origins.add(origin)
            return face - shift

        value = die.throw(draw)
        return Throw(value, tuple(faces), "entered" in origins, "late" in origins)

    def relax(self) -> None:
        """Stop refusing entered faces that do not fit, and roll in their place.

        Once something unseen has had a say, a refusal would tell the sender how it came out.
        """
        self._strict = False

    def finish(self) -> None:
        if self._strict and self._used < len(self._entered):
            detail = f"Too many faces: {len(self._entered)} were given and the action draws {self._used}."
            raise Invalid("too_many_faces", detail, "faces")

    def _next_entered(self, sides: int, purpose: str, roller: str | None) -> int | None:
        position = self._used
        face = self._entered[position] if position < len(self._entered) else None
        if face is not None:
            self._used += 1
            if 1 <= face - offset(sides) <= sides:
                return face
        if not self._strict:
            return None
        needed = f"a d{_called(sides)} for {purpose}" + (f", rolled by {roller}" if roller else "")
        die = {"sides": _called(sides), "purpose": purpose, "roller": roller, "position": position}
        if face is None:
            raise Invalid("face_needed", f"Too few faces: the next is {needed}.", "faces", die=die)
        raise Invalid("impossible_face", f"{face} is not a face of {needed}.", f"faces[{position}]", die=die)


def _called(sides: int) -> int | str:
    return "F" if sides is FUDGE else sides
