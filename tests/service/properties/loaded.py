"""`rollbook serve`, exactly as it ships but for its dice, which follow a seed that the test sets."""

import os
import sys
import tempfile
from itertools import count
from pathlib import Path
from random import Random

from tests.servers import Server

RUNS = int(os.environ.get("PROPERTY_RUNS", 1))
"""How many seeds each property is tried with."""


class LoadedServer(Server):
    def __init__(self, database):
        super().__init__(database)
        self._seed, self._times = tempfile.NamedTemporaryFile("w"), count()  # noqa: SIM115
        self.program = [sys.executable, __file__, self._seed.name]
        self.environment["PYTHONPATH"] = str(Path(__file__).parents[3])

    def __exit__(self, *_):
        super().__exit__()
        self._seed.close()

    def seed(self, seed):
        Path(self._seed.name).write_text(f"{seed} {next(self._times)}")


def dice_seeded_by(file):
    chance, known = Random(0), ""

    def roll_die(sides):
        nonlocal known
        if known != (known := file.read_text()):
            chance.seed(known.split()[0])
        return chance.randint(1, sides)

    return roll_die


if __name__ == "__main__":
    from rollbook import cli, randomness

    randomness.roll_die = dice_seeded_by(Path(sys.argv.pop(1)))
    cli.app()
