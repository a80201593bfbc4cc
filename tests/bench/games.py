"""Each game side by side, in a small fight and in one of 500."""

from functools import partial
from time import perf_counter

from tests.bench import wire
from tests.bench.fights import STAT_LINE, UNLIMITED
from tests.bench.report import side_by_side, table
from tests.rules.any.cast import FIGHTER
from tests.servers import Server, new_database

SHEETS = {
    "phil": {"stat_line": STAT_LINE, "mana": 9, "weapons": ["Sword"], "armour": "Mail"},
    "rip": {"abilities": {"wounds": 1_000_000, "mana": 9}, "skills": {"melee": 4}, "weapons": ["Sword"]},
    "any": FIGHTER | {"hp": 1_000_000, "bars": [{"name": "Mana", "maximum": 9}]},
}
ATTACKS = {
    "phil": {"target": "a-2", "type": "phil.attack", "keep_turn": True},
    "rip": {"target": "a-2", "type": "rip.strike", "overrule": True},
    "any": {"targets": ["a-2"], "type": "any.attack", "attack": "Keen blade", "advantage": True},
}
ADVANCES = {"phil": "phil.end_turn", "rip": "rip.next_round", "any": "any.end_turn"}
SIZES = (5, 500)
RUNS = 101


def requests_of(game):
    attack = ATTACKS[game] | {"attacker": "a-1"}
    return {
        "Attack": ("/actions", attack),
        "Its odds": ("/previews", attack),
        "End the turn, or RIP's round": ("/actions", {"type": ADVANCES[game]}),
        "`damage` with dice, to 3": (
            "/actions",
            {"type": "damage", "characters": ["a-1", "a-2", "a-3"], "dice": "2d6"},
        ),
        "`set_bar`": ("/actions", {"type": "set_bar", "character": "a-1", "bar": "Mana", "change": -1}),
        "A sheet in words": ("/characters/a-1/sheet", None),
        "Options": ("/characters/a-1/options", None),
    }


def staged(server, game, size):
    gm = server.session(game)
    for stem in "abcde"[: max(1, size // 100)]:
        sheet = SHEETS[game] | {"id": stem, "name": "Guard", "npc": True, "copies": min(size, 100)}
        gm.do(f"{game}.add_character", **sheet)
    gm.do("start_encounter", characters=list(gm.state()["characters"]))
    return gm


async def measure(cluster):
    with Server(new_database(cluster), **UNLIMITED) as server:
        seats = {(game, size): staged(server, game, size) for game in SHEETS for size in SIZES}
        http = await wire.dial(wire.Http, server.port)

        async def time(gm, path, body):
            request = wire.request(gm.path + path, gm.token, body)
            began = perf_counter()
            await http.ask(request)
            return (perf_counter() - began) * 1000

        rows = []
        for name in requests_of("any"):
            work = {key: partial(time, gm, *requests_of(key[0])[name]) for key, gm in seats.items()}
            rows.append([name, *(await side_by_side(work, RUNS)).values()])
        table("Each game, median ms", ["", *(f"`{game}`, {size}" for game, size in seats)], rows)
