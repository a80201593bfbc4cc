"""All that a game in another package imports. These names are stable, and the modules behind them are not."""

from rollbook_rules.data import Amount, Data, Id, Ids, Line, Name, Positive, Signed
from rollbook_rules.dice.kinds import Pool
from rollbook_rules.dice.notation import parse
from rollbook_rules.engine.descriptions import (
    Agenda,
    AgendaMove,
    Bar,
    Budget,
    Derived,
    FollowUp,
    FollowUpChoice,
    Health,
    LineupEntry,
    Severity,
    section,
)
from rollbook_rules.engine.forms import Sheet, Tracks
from rollbook_rules.engine.hints import PROMINENT, Doer, for_gm, suggests, under
from rollbook_rules.engine.messages import Command, Event
from rollbook_rules.engine.outcomes import Healed, Hit, Missed, Tested, Wounded, announce_health
from rollbook_rules.engine.secrecy import Own, Public, Shared, Subject, Who
from rollbook_rules.engine.sheets import from_sheet
from rollbook_rules.engine.state import Catalogue, Character, Encounter, HouseRules, State
from rollbook_rules.engine.system import Candidate, RuleSystem
from rollbook_rules.engine.table import Table
from rollbook_rules.engine.timing import Place
from rollbook_rules.names import key_of, named
from rollbook_rules.refusal import Illegal, Invalid
from rollbook_rules.shared.catalogue import Shelf
from rollbook_rules.shared.clock import tick
from rollbook_rules.shared.effects import modifiers
from rollbook_rules.shared.encounters import next_round
from rollbook_rules.turns.holding import acted, end_turn, may_act
from rollbook_rules.turns.state import Combatant, TurnOrder
from rollbook_rules.turns.system import TurnBased
from rollbook_rules.validation import faults_of

__all__ = [
    "PROMINENT", "Agenda", "AgendaMove", "Amount", "Bar", "Budget", "Candidate", "Catalogue", "Character",
    "Combatant", "Command", "Data", "Derived", "Doer", "Encounter", "Event", "FollowUp", "FollowUpChoice",
    "Healed", "Health", "Hit", "HouseRules", "Id", "Ids", "Illegal", "Invalid", "Line", "LineupEntry",
    "Missed", "Name", "Own", "Place", "Pool", "Positive", "Public", "RuleSystem", "Severity", "Shared",
    "Sheet", "Shelf", "Signed", "State", "Subject", "Table", "Tested", "Tracks", "TurnBased", "TurnOrder",
    "Who", "Wounded", "acted", "announce_health", "end_turn", "faults_of", "for_gm", "from_sheet", "key_of",
    "may_act", "modifiers", "named", "next_round", "parse", "section", "suggests", "tick", "under",
]  # fmt: skip
