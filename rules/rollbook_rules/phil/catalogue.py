"""What ships with the game. The original's tables are lost, so all gear but the dagger and robes is ours."""

from rollbook_rules.engine.secrecy import Public
from rollbook_rules.engine.state import Catalogue
from rollbook_rules.phil.gear import Armour, Shield, Weapon
from rollbook_rules.phil.sheet import PhilSheet
from rollbook_rules.phil.skills import Basis, SkillEntry
from rollbook_rules.phil.spells import SAMPLES, Spell
from rollbook_rules.shared.catalogue import Shelf


class PhilCatalogue(Catalogue):
    """The game's gear, skills, spells and templates. Players see every shelf but the templates."""

    templates: Shelf[PhilSheet] = ()
    skills: Public[Shelf[SkillEntry]] = ()
    weapons: Public[Shelf[Weapon]] = ()
    armour: Public[Shelf[Armour]] = ()
    shields: Public[Shelf[Shield]] = ()
    spells: Public[Shelf[Spell]] = ()


_OURS = "Rollbook's own numbers, not the rule book's."
_SCHOOL: Basis = ("magic", "wisdom", "intuition")

SHIPPED = PhilCatalogue(
    skills=(
        SkillEntry(name="Daggers", attributes=("dexterity", "dexterity", "agility")),
        SkillEntry(name="Wand magic", kind="magic", attributes=("wisdom", "intuition", "intuition")),
        SkillEntry(name="Aura reading", attributes=("wisdom", "intuition", "intuition")),
        SkillEntry(name="Lightning magic", kind="magic", attributes=_SCHOOL),
        SkillEntry(name="Fire magic", kind="magic", attributes=_SCHOOL),
        SkillEntry(name="Malediction magic", kind="magic", attributes=_SCHOOL),
        SkillEntry(name="Applied magical theory", kind="knowledge"),
        SkillEntry(name="Poison alchemy", attributes=("dexterity", "wisdom", "intuition")),
        SkillEntry(name="Enchanting", kind="magic", attributes=_SCHOOL),
        SkillEntry(name="Intimidation", attributes=("courage", "charisma", "intuition")),
        SkillEntry(name="Mental magic", kind="magic", attributes=("intuition", "intuition", "magic")),
        SkillEntry(name="Lockpicking", attributes=("dexterity", "dexterity", "intuition")),
        SkillEntry(name="Benediction magic", kind="magic"),
        SkillEntry(name="Magical centering", kind="supplemental"),
        # Ours, to go with our weapons.
        SkillEntry(name="Swords", attributes=("strength", "dexterity", "agility")),
        SkillEntry(name="Axes", attributes=("strength", "strength", "agility")),
        SkillEntry(name="Spears", attributes=("strength", "agility", "agility")),
    ),
    weapons=(
        Weapon(
            name="Dagger",
            skill="Daggers",
            at=-1,
            pa=-2,
            thrust=2,
            slash=2,
            chop=2,
            notes="The rule book's penalties, with Rollbook's own damage bonuses.",
        ),
        Weapon(name="Sword", skill="Swords", thrust=4, slash=5, chop=5, notes=_OURS),
        Weapon(name="Axe", skill="Axes", at=-1, pa=-3, slash=5, chop=8, notes=_OURS),
        Weapon(name="Spear", skill="Spears", pa=-1, thrust=7, notes=_OURS),
    ),
    armour=(
        Armour(name="Robes"),
        Armour(name="Leather", ac=2, casting=-1, notes=_OURS),
        Armour(name="Mail", ac=5, at=-1, pa=-1, casting=-4, notes=_OURS),
        Armour(name="Helmet", ac=4, notes=_OURS),
        Armour(name="Gauntlets", ac=3, casting=-1, notes=_OURS),
    ),
    shields=(
        Shield(name="Buckler", ac=5, at=-2, pa=-2, notes=_OURS),
        Shield(name="Body shield", ac=12, at=-4, pa=-4, parries=2, notes=_OURS),
    ),
    spells=SAMPLES,
)
