"""The games that ship with Rollbook."""

from rollbook_rules.any.system import GenericGame
from rollbook_rules.engine.system import AnySystem
from rollbook_rules.phil.system import Phil
from rollbook_rules.rip.system import Rip

SHIPPED: dict[str, AnySystem] = {system.name: system for system in (Rip(), Phil(), GenericGame())}
