"""Casting: the roll against each target's resistance, and the damage, healing and effects that follow."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from rollbook_rules.data import Id, Name
from rollbook_rules.dice.kinds import D20, Pool
from rollbook_rules.engine.descriptions import FollowUp
from rollbook_rules.engine.hints import Doer, for_gm, suggests
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.secrecy import Own, Public, Subject, Who
from rollbook_rules.phil import criticals, health, pools, ratings, spellbook, turns
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.criticals import Degree, Multiplier
from rollbook_rules.phil.ratings import Terms
from rollbook_rules.phil.skill_rolls import SkillRoll
from rollbook_rules.phil.skills import MAX_RANK, Skill
from rollbook_rules.phil.spell_effects import Working
from rollbook_rules.phil.spells import Formula, Spell, Stat
from rollbook_rules.phil.state import PhilTable
from rollbook_rules.refusal import Invalid
from rollbook_rules.turns.holding import acted


class SpellCast(Event, tag="phil.spell_cast"):
    caster: Public[Subject]
    spell: Own[str]
    targets: Public[tuple[Who, ...]]

    wording = "{caster} casts [{spell}|a spell][ on {targets}]."


class Reached(NamedTuple):
    target: PhilCharacter
    role: str
    degree: Degree


class Cast(SkillRoll, tag="phil.cast"):
    """Cast a spell or use a special ability. Dice: casting, each resistance, damage, then each chance."""

    caster: Doer
    spell: Annotated[Name, suggests("spells")]
    targets: Annotated[
        tuple[Id, ...], Meta(max_length=50, description="For an area spell, everyone in its arc.")
    ] = ()
    rank: Annotated[int, Meta(ge=1, le=MAX_RANK, description="For a spell with a choice of rank.")] | None = (
        None
    )
    choice: Annotated[Stat, Meta(description="For a spell with a choice of modifier.")] | None = None
    willing: Annotated[bool, for_gm("whether the targets forgo resistance.")] | None = None
    critical: Multiplier | None = None
    keep_turn: turns.KeepTurn = False

    fare_alone = "targets"
    example = {"caster": "jak", "spell": "Gifoi", "targets": ["ace"]}

    def decide(self, table: PhilTable) -> None:
        caster = table.controlled(self.caster, "caster")
        if self.critical or self.willing is not None:
            table.require_gm("call a critical or say who is willing")
        extras = self.extras(table, caster)
        spell = spellbook.look_up(table, caster, self.spell)
        school = spellbook.school_of(table, caster, spell)
        targets = self._targets(table, caster, spell)
        turns.require_turn(table, caster, self.targets, self.keep_turn)
        rank = self._rank(table, caster, spell, school)
        willing = spell.willing if self.willing is None else self.willing
        self._check_choices(spell, willing)
        working = None
        if spell.effect:
            working = Working(spell.name, spell.effect, rank, school.rank if school else 0, self.choice)
            working.check(table, targets)
        times = rank if spell.choose_rank else 1
        pools.require_tp(table, caster, spell.tp * times)

        others = tuple(target.id for target in targets if target is not caster)
        table.record(SpellCast(caster=caster.id, spell=spell.name, targets=others))
        pools.pay(table, caster, spell.mana * times, spell.tp * times)
        reached = [Reached(target, _role(n), Degree.HIT) for n, target in enumerate(targets, 1)]
        if school:
            terms = ratings.skill_roll(caster, school, casting=True) + extras
            if not willing:
                reached = self._contest(table, terms, reached)
            elif not self.attempt(table, caster.id, "casting", "caster", terms):
                reached = []
        if reached:
            table.in_turn(
                lambda table, reached: self._take_effect(table, spell, rank, working, reached),
                [reached],
                lambda state, _: None,
            )
        if not self.keep_turn:
            acted(table, caster.id)

    def follow_ups(self, events: Sequence[Event]) -> tuple[FollowUp, ...]:
        return criticals.follow_ups(self.critical, events)

    def _targets(self, table: PhilTable, caster: PhilCharacter, spell: Spell) -> list[PhilCharacter]:
        targets = table.characters(self.targets, "targets")
        if not targets and spell.reach != "self":
            raise Invalid("target_needed", f"{spell.name} needs a target.", "targets")
        if spell.reach == "self" and any(target is not caster for target in targets):
            table.forbid("out_of_reach", f"{spell.name} works only on its caster.")
        if spell.reach == "one" and len(targets) > 1:
            table.forbid("out_of_reach", f"{spell.name} has one target.")
        for target in targets:
            health.require_alive(table, target)
        return targets or [caster]

    def _rank(self, table: PhilTable, caster: PhilCharacter, spell: Spell, school: Skill | None) -> int:
        if self.rank and not spell.choose_rank:
            raise Invalid("invalid_request", f"{spell.name} has no choice of rank.", "rank")
        if school is None:
            return self.rank or 1
        needed = max(spell.rank, self.rank or 1) if spell.choose_rank else spell.rank
        if school.rank < needed:
            table.forbid(
                "rank_too_low", f"{caster.name} needs rank {needed} in {school.name} for {spell.name}."
            )
        return (self.rank or 1) if spell.choose_rank else school.rank

    def _check_choices(self, spell: Spell, willing: bool) -> None:
        if self.choice and not (spell.effect and spell.effect.choose_one):
            raise Invalid("invalid_request", f"{spell.name} has no choice of modifier.", "choice")
        if self.rating is not None and not (willing and spell.skill):
            raise Invalid("invalid_request", "A rating is for a spell rolled on a willing target.", "rating")

    def _contest(self, table: PhilTable, terms: Terms, aimed_at: list[Reached]) -> list[Reached]:
        cast = table.roll("casting", D20, by=self.caster, role="caster", modifiers=terms)
        results = [
            Reached(target, role, self._resist(table, cast, target, role)) for target, role, _ in aimed_at
        ]
        return [result for result in results if result.degree is not Degree.MISS]

    def _resist(self, table: PhilTable, cast: int, target: PhilCharacter, role: str) -> Degree:
        margin = 4 + 2 * target.attributes["courage"] + target.attributes["intuition"]
        degree, resistance = table.judge(
            "resistance",
            D20,
            lambda total, _: criticals.degree_of(cast - total, margin),
            by=target.id,
            role=role,
            modifiers=ratings.resistance(target),
        )
        criticals.announce(table, degree, self.caster, target.id, cast, resistance)
        return degree

    def _take_effect(
        self, table: PhilTable, spell: Spell, rank: int, working: Working | None, reached: list[Reached]
    ) -> None:
        roller = self._roller([target for target, _, _ in reached])
        if spell.damage:
            damage = _amount(table, "damage", spell, spell.damage, rank, roller)
            for target, _, degree in reached:
                multiplier = criticals.multiplier_of(table, degree, self.critical)
                criticals.deal(table, self.caster, target.id, damage, multiplier)
        if spell.healing:
            healing = _amount(table, "healing", spell, spell.healing, rank, roller)
            for target, _, _ in reached:
                health.heal(table, target.id, healing, self.caster)
        if working:
            for target, role, _ in reached:
                working.lay_on(table, target, self._roller([target]), role)

    def _roller(self, targets: list[PhilCharacter]) -> str:
        """Whose roll it is.

        A roll that only hidden targets call for is theirs, since the caster's would betray them.
        """
        return targets[0].id if all(target.hidden for target in targets) else self.caster


def _role(number: int) -> str:
    return "target" if number == 1 else f"target {number}"


def _amount(table: PhilTable, purpose: str, spell: Spell, formula: Formula, rank: int, roller: str) -> int:
    if not formula.dice:
        return max(0, formula.at_rank(rank))
    terms = [(spell.name, formula.flat), ("rank", formula.per_rank * rank)]
    dice, read = Pool(formula.dice, formula.sides), criticals.no_less_than_nothing
    return table.judge(purpose, dice, read, by=roller, role="caster", modifiers=terms).outcome
