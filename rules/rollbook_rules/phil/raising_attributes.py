"""A level's two attempts to raise an attribute."""

from typing import Literal

from msgspec.structs import replace

from rollbook_rules.dice.kinds import D20
from rollbook_rules.engine.messages import Event
from rollbook_rules.engine.outcomes import Tested, announce_health
from rollbook_rules.engine.secrecy import Own, Subject
from rollbook_rules.phil.attributes import BEST, Attribute
from rollbook_rules.phil.character import PhilCharacter
from rollbook_rules.phil.state import PhilState, PhilTable
from rollbook_rules.refusal import Illegal

Priority = Literal["primary", "secondary"]

# The book's 100% and 50%, less 5% a point, as what a d20 must beat beyond the score.
HANDICAP: dict[Priority, int] = {"primary": 0, "secondary": 10}


class AttributeRaised(Event, tag="phil.attribute_raised"):
    character: Own[Subject]
    attribute: Own[Attribute]
    score: Own[int]
    hp: Own[int]
    mana: Own[int]

    wording = "{character}'s {attribute} rises to {score}."

    def apply(self, state: PhilState) -> PhilState:
        attributes = {**state.characters[self.character].attributes, self.attribute: self.score}
        return state.change(self.character, attributes=attributes, hp=self.hp, mana=self.mana)


class AttemptLapsed(Event, tag="phil.attempt_lapsed"):
    """An attempt that was declared, and that an earlier roll has left no room for."""

    character: Own[Subject]
    on: Own[str]
    why: Own[str]

    wording = "No roll for {on}: {why}."


def check(table: PhilTable, character: PhilCharacter, attribute: Attribute) -> None:
    if character.attributes[attribute] >= BEST:
        raise Illegal("off_the_scale", f"No attribute rises above {BEST}, and {attribute} is there.")
    if attribute == "magic":
        table.forbid("magic_is_granted", "Magic does not rise with levels: only the GM can grant it.")


def attempt(table: PhilTable, who: str, attribute: Attribute, priority: Priority) -> None:
    before = table.state.characters[who]
    score = before.attributes[attribute]
    if score >= BEST:
        table.record(AttemptLapsed(character=who, on=attribute, why="it is at the top of the scale"))
        return
    if priority == "secondary" or score > 0:
        purpose, bar = f"{priority} attribute", score + HANDICAP[priority]
        success, _ = table.judge(purpose, D20, lambda face, _: face > bar, by=who, role="learner")
        table.record(Tested(character=who, purpose=purpose, success=success, needed=bar + 1))
        if not success:
            return
    after = replace(before, attributes={**before.attributes, attribute: score + 1}).grown_from(before)
    table.record(
        AttributeRaised(character=who, attribute=attribute, score=score + 1, hp=after.hp, mana=after.mana)
    )
    announce_health(table, before)
