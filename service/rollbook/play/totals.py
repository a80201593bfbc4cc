"""What each character has rolled, dealt, taken and earned, counting only what the viewer has seen."""

from collections import Counter, defaultdict

import msgspec

from rollbook.history.log import Head, Screen
from rollbook.history.screen import Viewer
from rollbook.play.heavy import heavy
from rollbook.play.reading import Reading
from rollbook.store.database import BULK_SECONDS
from rollbook.store.log import Log
from rollbook.store.search import bounds
from rollbook.store.tallies import TALLIES
from rollbook_rules.core.messages import Event, tag_of
from rollbook_rules.core.outcomes import Healed, Hit, Missed, Wounded
from rollbook_rules.core.rulings import XpAwarded
from rollbook_rules.core.secrecy import project
from rollbook_rules.core.table import Rolled
from rollbook_rules.data import Data


class Totals(Data):
    name: str
    rolls: int = 0
    hits: int = 0
    criticals: int = 0
    misses: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0
    healed: int = 0
    xp: int = 0


# For each total: the field that names whose it is, and what is added up.
COUNTED: dict[type[Event], dict[str, tuple[str, str]]] = {
    Rolled: {"rolls": ("character", "count")},
    Hit: {"hits": ("attacker", "count"), "criticals": ("attacker", "critical")},
    Missed: {"misses": ("attacker", "count")},
    Wounded: {"damage_taken": ("character", "amount"), "damage_dealt": ("by", "amount")},
    Healed: {"healed": ("character", "amount")},
    XpAwarded: {"xp": ("character", "amount")},
}
_TYPES = {"types": [tag_of(kind) for kind in COUNTED]} | {
    f"with_{field}": [tag_of(kind) for kind in COUNTED if field in kind.__struct_fields__]
    for field in ("amount", "critical")
}


async def totals(log: Log, head: Head, viewer: Viewer, stretch: Reading) -> dict[str, Totals]:
    _, _, encounter, round = stretch.filters
    after, before = await bounds(log, stretch.filters, stretch.after, stretch.before or head.seq + 1)
    async with heavy(min(before, head.seq) - after):
        where = {"after": after, "before": before, "encounter": encounter, "round": round}
        groups = await log.fetch(TALLIES, BULK_SECONDS, head=head.seq, **where, **_TYPES)

    names: dict[str, str] = {}
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for group in groups:
        screen = msgspec.json.decode(group["screen"], type=Screen)
        if group["audience"] > viewer.clearance(screen):
            continue
        (event,) = log.codec.events.decode(f"[{group['sample']}]")
        seen = msgspec.structs.asdict(event) if viewer.gm else project(event, screen.exposure) or {}
        for total, (whose, added) in COUNTED[type(event)].items():
            if who := seen.get(whose):
                names[who] = screen.name(who)
                sums[who][total] += int(group[added])
    return {who: Totals(name=names[who], **sums[who]) for who in sorted(sums)}
