"""The long fault run: `make faults`. It exits with 1 if any promise was broken."""

import sys
import time

import typer
import uvloop

from tests.operations.faults.checker import breaches
from tests.operations.faults.run import Plan, run


def main(seed: int = 1, tables: int = 12, commands: int = 100_000, faults: int = 105):
    started = time.monotonic()
    outcome = uvloop.run(run(Plan(seed, tables, commands, faults), lambda line: print(line, flush=True)))
    found = breaches(outcome.records) + outcome.tracebacks
    print(f"\nSeed {seed}, {tables} tables, {time.monotonic() - started:.0f} s")
    for name, count in [*sorted(outcome.faults.items()), *sorted(outcome.tally.items())]:
        print(f"{count:>9,}  {name}")
    print(f"{sum(len(record.rows) for record in outcome.records):>9,}  stored")
    print(f"{len(found):>9,}  breaches", *found[:50], sep="\n")
    sys.exit(bool(found))


typer.run(main)
