"""The odds of a command, from the same rules code that plays it."""

from collections import defaultdict
from math import fsum
from operator import add
from typing import NamedTuple

from msgspec.structs import replace

from rollbook_rules.data import Data
from rollbook_rules.dice.chances import Budget, Chances, Reckoner, too_costly
from rollbook_rules.dice.distribution import Distribution, summarise
from rollbook_rules.dice.source import Dice, WouldRoll, never_roll
from rollbook_rules.engine.messages import Actor, Command
from rollbook_rules.engine.state import AnyState
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.engine.table import AnyTable, Table
from rollbook_rules.odds.forks import Forks
from rollbook_rules.odds.measures import FALLEN, Kind, Measure, no_odds, severity_of
from rollbook_rules.odds.search import Search, Stage
from rollbook_rules.shared.rolls import Roll

SEARCH_STEPS = 1_600_000
LARGEST_ERROR = 0.01


class TargetOdds(Data):
    """What may happen to one character. Chances run from 0 to 1.

    `hit` and `critical` are the chances of at least one. `damage` and `healing` are for the whole command,
    so a miss counts as 0. `down` is the chance that the character is down or dead afterwards. One who is
    not `attacked` can be neither hit nor missed.
    """

    character: str
    attacked: bool
    hit: float
    critical: float
    damage: Distribution
    healing: Distribution | None
    down: float
    dead: float


class CheckOdds(Data):
    """A test against a fixed number. `made` is the chance that the command comes to it at all.

    `success` is the chance that it is made and passed, and `partial` that it is passed only barely. For a
    test that can be made several times, each is the chance of at least once.
    """

    character: str | None
    purpose: str
    made: float
    success: float
    partial: float


class Odds(Data):
    """The chances of a command, if it were sent now. Any `faces` that it carries are ignored.

    `certain` means that no die is drawn. `totals` is for the command `roll`. `error` is the chance of all
    that was left unexplored, as with open-ended dice or a long volley: each chance here may be too low by
    that much. It is 0 when the odds are exact, and never above 0.01.
    """

    certain: bool
    error: float
    targets: tuple[TargetOdds, ...]
    tests: tuple[CheckOdds, ...]
    totals: Distribution | None


class _Known(NamedTuple):
    """The chance of reaching some point, and how each measure shares that chance out."""

    chance: float
    measures: dict[Measure, Chances[int]]

    def of(self, measure: Measure) -> Chances[int]:
        return self.measures.get(measure) or {0: self.chance}


def odds(system: AnySystem, state: AnyState, actor: Actor, slot: int, command: Command) -> Odds:
    """The chances of a command.

    Raises what the rules would; then `no_odds`, if they are not the actor's to know, or `too_costly`.
    """
    command = replace(command, faces=None).resolved(state, actor.role != "gm")
    table: AnyTable = Table(system, state, actor, slot, Dice(never_roll))
    try:
        table.play(command)
        certain = True
    except WouldRoll:
        certain = False
    if table.concealed:
        raise no_odds()
    if not command.has_odds:
        return Odds(certain=certain, error=0, targets=(), tests=(), totals=None)

    table = Table(system, state, actor, slot, Dice(never_roll))
    reckoner = Reckoner(Budget("dice" if isinstance(command, Roll) else "type"))
    known, error = _explore(table, command, reckoner)
    shown = [m for m in known.measures if table.is_gm or m[1] is None or state.exposure(m[1]) == "open"]
    targets = dict.fromkeys(who for kind, who, _ in shown if who and kind not in _OF_TESTS)
    tests = [(who, purpose) for kind, who, purpose in shown if kind == "tests"]

    def spread(kind: Kind, who: str | None) -> Distribution:
        return summarise(known.of((kind, who, "")), error, reckoner.budget)

    def above(floor: int, kind: Kind, who: str | None, purpose: str = "") -> float:
        return min(1.0, fsum([chance for n, chance in known.of((kind, who, purpose)).items() if n > floor]))

    def target(who: str) -> TargetOdds:
        down, dead = (above(-(severity_of(table, state, who) >= level), kind, who) for kind, level in FALLEN)
        return TargetOdds(
            character=who,
            attacked=("hits", who, "") in known.measures,
            hit=above(0, "hits", who),
            critical=above(0, "criticals", who),
            damage=spread("damage", who),
            healing=spread("healing", who) if ("healing", who, "") in known.measures else None,
            down=down,
            dead=dead,
        )

    def test(who: str | None, purpose: str) -> CheckOdds:
        made, success, partial = (above(0, kind, who, purpose) for kind in _OF_TESTS)
        return CheckOdds(character=who, purpose=purpose, made=made, success=success, partial=partial)

    return Odds(
        certain=certain,
        error=error,
        targets=tuple(map(target, targets)),
        tests=tuple(test(who, purpose) for who, purpose in tests),
        totals=spread("total", None) if isinstance(command, Roll) else None,
    )


_OF_TESTS: tuple[Kind, ...] = ("tests", "passes", "partials")


def _explore(table: AnyTable, command: Command, reckoner: Reckoner) -> tuple[_Known, float]:
    """The chances of each measure, and their error. Those who fare alone are explored one at a time."""
    field = command.fare_alone or ""
    targets: tuple[str, ...] = getattr(command, field, ())
    parts = [(replace(command, **{field: (target,)}), target) for target in targets] or [(command, "")]
    measures: dict[Measure, Chances[int]] = {}
    error, steps, forks = 0.0, float(SEARCH_STEPS), Forks(reckoner.budget)
    for done, (part, target) in enumerate(parts):
        share = steps / (len(parts) - done)
        search = Search(table, part, forks, share)
        search.run()
        steps -= share - search.steps
        known = _add_up(search.stages, reckoner)
        error = error if search.exact else max(error, 1 - known.chance, 1e-15)
        if error > LARGEST_ERROR:
            raise too_costly(reckoner.budget.field)
        # A caster who is also a target is told of in every part, but in full only in its own.
        measures |= {m: found for m, found in known.measures.items() if m not in measures or m[1] == target}
    return _Known(1 - error, measures), error


def _add_up(stages: list[Stage], reckoner: Reckoner) -> _Known:
    """Carry the measures from the first stage to the end."""
    arrivals: dict[Stage | None, list[_Known]] = defaultdict(list, {stages[0]: [_Known(1.0, {})]})
    for stage in stages:
        so_far = _either(arrivals[stage], reckoner)
        for following, ways in stage.ways.items():
            onward = _either([_Known(p, {m: {n: p} for m, n in on.items()}) for p, on in ways], reckoner)
            names = so_far.measures | onward.measures
            measures = {m: reckoner.combine(so_far.of(m), onward.of(m), add) for m in names}
            arrivals[following].append(_Known(so_far.chance * onward.chance, measures))
    return _either(arrivals[None], reckoner)


def _either(ways: list[_Known], reckoner: Reckoner) -> _Known:
    if len(ways) == 1:
        return ways[0]
    names = dict.fromkeys(measure for way in ways for measure in way.measures)
    measures = {name: reckoner.mix((1.0, way.of(name)) for way in ways) for name in names}
    return _Known(fsum([way.chance for way in ways]), measures)
