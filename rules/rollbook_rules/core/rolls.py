"""A roll of any dice, outside the rules."""

import re

from rollbook_rules.core.messages import Command
from rollbook_rules.core.table import AnyTable
from rollbook_rules.data import Line
from rollbook_rules.dice.kinds import Pool


class Roll(Command, tag="roll"):
    """Roll dice."""

    dice: Line

    gm_only = False
    example = {"dice": "2d6+3"}

    def decide(self, table: AnyTable) -> None:
        number, sides, bonus = re.findall(r"(\d+)d(\d+)(.*)", self.dice)[0]
        table.roll(
            "", Pool(int(number), int(sides)), by=None, role="roller", modifiers=[("bonus", int(bonus or 0))]
        )
