"""Where one action's faces come from: the table's own dice, an earlier version, or a generator."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

from rollbook_rules.dice.kinds import FUDGE, Die, Draw, offset
from rollbook_rules.refusal import Invalid

MAX_DRAWS = 1000

Origin = Literal["server", "entered", "late"]
Kept = Mapping[str, tuple[int, Origin]]
"""Faces by key. A key is `kind/role/sides/ordinal`, and holds no name, so it survives any correction."""


class Throw(NamedTuple):
    value: int
    faces: tuple[int, ...]
    entered: bool = False
    late: bool = False


class WouldRoll(Exception):
    """A decision that may not roll has come to a new die."""


class BadFaces(Invalid):
    """Entered faces that do not fit the dice."""


def too_many_dice() -> Invalid:
    return Invalid("too_many_dice", f"One action may draw at most {MAX_DRAWS:,} dice.", "dice")


def never_roll(sides: int) -> int:
    raise WouldRoll


class DescribedDie(TypedDict):
    """The die for which `faces[position]` is missing or impossible."""

    sides: int | Literal["F"]
    purpose: str
    roller: str | None
    position: int


class WantedDie(NamedTuple):
    """A die that is to be thrown, in words for whoever holds it."""

    sides: int
    purpose: str
    roller: str | None

    def described(self, position: int) -> DescribedDie:
        return DescribedDie(
            sides=_called(self.sides), purpose=self.purpose, roller=self.roller, position=position
        )


class EnteredFaces:
    """The faces of physical dice, handed out in order. While `strict`, one that does not fit is refused.

    A list that is `unfinished` may run out.
    """

    def __init__(self, faces: Sequence[int], unfinished: bool = False) -> None:
        self.strict = True
        self.used = 0
        self._faces = faces
        self._unfinished = unfinished

    def take(self, die: WantedDie) -> int | None:
        position = self.used
        face = self._faces[position] if position < len(self._faces) else None
        if face is not None:
            self.used += 1
            if 1 <= face - offset(die.sides) <= die.sides:
                return face
        if not self.strict or (face is None and self._unfinished):
            return None
        needed = f"a d{_called(die.sides)} for {die.purpose}" + (
            f", rolled by {die.roller}" if die.roller else ""
        )
        described = die.described(position)
        if face is None:
            raise BadFaces("face_needed", f"Too few faces: the next is {needed}.", "faces", die=described)
        raise BadFaces(
            "impossible_face", f"{face} is not a face of {needed}.", f"faces[{position}]", die=described
        )

    def finish(self) -> None:
        if self.strict and self.used < len(self._faces):
            detail = f"Too many faces: {len(self._faces)} were given and the action draws {self.used}."
            raise BadFaces("too_many_faces", detail, "faces")


class Dice:
    """The dice of one decision. An entered face comes first, then a kept one, then a new one.

    `kept` is given when a past action is `repeated`. A new face then comes from those that the GM
    `supplied`, or else is marked as late. `first_rolled` is the first of those.
    """

    def __init__(
        self,
        generate: Draw,
        entered: Sequence[int] | None = None,
        kept: Kept | None = None,
        supplied: EnteredFaces | None = None,
    ) -> None:
        self.kept = dict(kept or ())
        self.repeated = kept is not None
        self.draws = 0
        self.first_rolled: WantedDie | None = None
        self._generate = generate
        self._entered = None if entered is None else EnteredFaces(entered)
        self._supplied = supplied
        self._ordinals: dict[str, int] = {}

    def throw(
        self,
        die: Die,
        purpose: str,
        role: str,
        roller: str | None = None,
        mine: bool = True,
        kind: str | None = None,
    ) -> Throw:
        """Entered faces fill only the throws that are the sender's: `mine`."""
        faces: list[int] = []
        origins: set[Origin] = set()
        entered = self._entered if mine else None

        def draw(sides: int) -> int:
            self.draws += 1
            if self.draws > MAX_DRAWS:
                raise too_many_dice()
            stem = f"{kind or purpose}/{role}/{_called(sides)}"
            self._ordinals[stem] = ordinal = self._ordinals.get(stem, 0) + 1
            key = f"{stem}/{ordinal}"
            if entered and (face := entered.take(WantedDie(sides, purpose, roller))) is not None:
                self.kept[key] = face, "entered"
            elif key not in self.kept:
                self.kept[key] = self._new_face(sides, purpose, roller)
            face, origin = self.kept[key]
            faces.append(face)
            origins.add(origin)
            return face - offset(sides)

        value = die.throw(draw)
        return Throw(value, tuple(faces), "entered" in origins, "late" in origins)

    def relax(self) -> None:
        """Stop refusing entered faces that do not fit, and roll in their place.

        Once something unseen has had a say, a refusal would tell the sender how it came out.
        """
        if self._entered:
            self._entered.strict = False

    def finish(self) -> None:
        if self._entered:
            self._entered.finish()

    def _new_face(self, sides: int, purpose: str, roller: str | None) -> tuple[int, Origin]:
        if self.repeated:
            die = WantedDie(sides, purpose, roller)
            if self._supplied and (face := self._supplied.take(die)) is not None:
                return face, "entered"
            self.first_rolled = self.first_rolled or die
        self.relax()
        return self._generate(sides) + offset(sides), "late" if self.repeated else "server"


def _called(sides: int) -> int | Literal["F"]:
    return "F" if sides is FUDGE else sides
