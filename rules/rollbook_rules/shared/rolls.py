"""A roll of any dice, outside the rules."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from rollbook_rules.data import Id, Line, Name, Signed
from rollbook_rules.dice.notation import parse
from rollbook_rules.dice.parser import Sheet
from rollbook_rules.engine.messages import Command
from rollbook_rules.engine.outcomes import Tested
from rollbook_rules.engine.table import AnyTable, Rolled
from rollbook_rules.refusal import Forbidden


class Roll(Command, tag="roll"):
    """Roll dice, written in dice notation."""

    dice: Annotated[Line, Meta(description="Such as `2d6+3`, `4d6kh3` or `1d20+@agility # stealth`.")]
    character: Annotated[Id, Meta(description="Who rolls. `@name` reads this sheet.")] | None = None
    purpose: Annotated[Name, Meta(description="What the roll is for; by default, its comment.")] | None = None
    target: Annotated[Signed, Meta(description="The roll succeeds on this total or more.")] | None = None

    gm_only = False
    example = {"dice": "2d6+3"}

    def decide(self, table: AnyTable) -> None:
        expression = parse(self.dice, self._sheet(table))
        purpose = self.purpose or expression.comment
        # The dice are keyed without the purpose, so that amending it keeps the faces.
        throw = table.throw("the roll", expression, self.character, "roller", lambda total, _: total)
        # A throw that odds suppose has a total and no faces.
        supposed = expression.has_dice and not throw.faces
        table.record(
            Rolled(
                character=self.character,
                purpose=purpose,
                dice=expression.name,
                faces=throw.faces,
                total=throw.value,
                entered=throw.entered,
                late=throw.late,
                breakdown=None if supposed else expression.explain(throw.faces),
            )
        )
        if self.target is not None:
            success = throw.value >= self.target
            table.record(
                Tested(character=self.character, purpose=purpose, success=success, needed=self.target)
            )

    def _sheet(self, table: AnyTable) -> Sheet | None:
        if self.character is None:
            return None
        character = table.controlled(self.character)
        if table.is_gm or character.exposure == "open":
            return partial(table.system.value, character)

        # Even a refusal, as of `1//(@agility-3)`, would give a number away.
        def closed(name: str) -> int:
            raise Forbidden("gm_only", f"Only the GM may roll with the numbers of {character.name}.")

        return closed
