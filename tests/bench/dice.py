"""Dice expressions, from text to total, beside the `d20` package."""

import random
import re
import sys
from functools import partial
from time import perf_counter

lazy import d20

from rollbook.randomness import roll_die
from rollbook_rules.dice.notation import parse
from tests.bench.report import compare, side_by_side

SHAPES = ["1d20+{}", "2d6+{}", "4d6kh3+{}", "2d20kl1+{}", "8d6+{}", "3d6e6+{}", "2d6ro1+1d8+{}", "(1d8+{})*2"]

# `d20` pins an old Lark, which imports these by names that Python no longer has.
sys.modules |= {"sre_parse": re._parser, "sre_constants": re._constants}


async def rate(roll, repeated):
    bonuses = [3] * 8000 if repeated else random.sample(range(1_000_000), 8000)
    texts = [SHAPES[n % len(SHAPES)].format(bonus) for n, bonus in enumerate(bonuses)]
    began = perf_counter()
    for text in texts:
        roll(text)
    return len(texts) / (perf_counter() - began)


async def measure(cluster):
    rollers = {
        "Rollbook": lambda text: parse(text).throw(roll_die),
        "`d20`": lambda text: d20.roll(text).total,
    }
    for title, repeated in (("repeated", True), ("all different", False)):
        rates = await side_by_side({name: partial(rate, roll, repeated) for name, roll in rollers.items()})
        compare(f"Dice expressions, {title}", "Expressions/s", rates)
