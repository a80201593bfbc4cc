"""The games that Rollbook referees. A new one is a folder beside `rip` and `phil`, and a line here."""

from rollbook_rules.engine.system import AnySystem
from rollbook_rules.phil.system import Phil
from rollbook_rules.rip.system import Rip

SYSTEMS: dict[str, AnySystem] = {system.name: system for system in (Rip(), Phil())}
