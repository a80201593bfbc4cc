"""The costliest single requests that the limits allow, and how long each holds up a neighbouring table."""

from functools import partial
from statistics import median
from time import perf_counter

from tests.bench.fights import UNLIMITED, staged
from tests.bench.neighbour import Neighbour
from tests.bench.report import table
from tests.bench.seeding import campaigns
from tests.servers import Server, new_database
from tests.service import full

RUNS = 3
SPECTATOR = {"as": "spectator"}


def get(seat, path, **query):
    return lambda: seat.request("GET", path, params=query, timeout=600).raise_for_status()


def post(seat, kind, path="/actions", **fields):
    return lambda: seat.request("POST", path, json={"type": kind, **fields}, timeout=600).raise_for_status()


def resume(seat, after, actions):
    with seat.watch(after=after) as feed:
        feed.actions(actions)
        feed.socket.close_timeout = 0


def moving(gm):
    """Exporting, and importing what came out."""
    export = get(gm, "/export")().content
    yield "Export", get(gm, "/export")
    yield (
        "Import",
        lambda: gm.server.admin("POST", "/v1/imports", content=export, timeout=600).raise_for_status(),
    )


def long_spells(server):
    player = full.cast_floods(gm := server.session("rip"), 1000)
    yield "The spell", partial(player.post, full.CAST_FLOOD)
    yield "A page of the log", get(player, "/actions", limit=1000)
    yield "A recap", get(player, "/recap", format="markdown")
    yield "Totals", get(player, "/totals")
    yield "The target's changes", get(gm, "/characters/rock/changes", limit=1000)
    yield "Resume, 50 behind", partial(resume, player, 900, 50)


def bleeding(server):
    gm = server.session("rip")
    crowd = full.add_crowd(gm, "rip", 5, npc=True)
    for character in crowd:
        gm.do("damage", character=character, amount=9)
    before = gm.state()["seq"]
    with gm.invite("spectator").watch():
        yield (
            "`advance_clock`, then a rewind",
            lambda: [
                post(gm, "advance_clock", days=2, keep_going=True)(),
                post(gm, "rewind", seq=before)(),
            ],
        )
    yield "Its odds", lambda: gm.request("POST", "/previews", json={"type": "advance_clock", "days": 2})


def effects(server):
    gm = server.session("rip")
    crowd = full.add_crowd(gm, "rip", 10, npc=True, open=True)
    spells = [spell | {"targets": 20, "effect": {"lasts": {"hours": 1}}} for spell in full.names(50)]
    gm.do("rip.edit_character", character=crowd[0], spells=spells)
    for spell in spells:
        for start in range(0, 1000, 20):
            gm.post(
                {
                    "type": "rip.cast",
                    "caster": crowd[0],
                    "spell": spell["name"],
                    "targets": crowd[start:][:20],
                }
            )
    head = gm.state()["seq"]
    yield "An earlier state", get(gm, "/state", at=head - 1, **SPECTATOR)
    yield (
        "`advance_clock` ends them all, then an undo",
        lambda: [
            post(gm, "advance_clock", hours=2)(),
            post(gm, "undo")(),
        ],
    )
    yield "A page of the log", get(gm, "/actions", after=head, **SPECTATOR)


def full_session(server):
    gm = server.session("rip")
    full.fill_catalogue(gm, "rip")
    crowd = full.add_crowd(gm, "rip", 10, npc=True, open=True)
    gm.do("start_encounter", characters=crowd[:500])
    gm.do("join_encounter", characters=crowd[500:])
    full.fill_with_sheets(gm, "rip")
    while (head := gm.do("note", text="Time passes.")["seq"]) < 110:
        pass
    yield "An earlier state", get(gm, "/state", at=head - 1, **SPECTATOR)
    yield "A character's options", get(gm, f"/characters/{crowd[0]}/options")
    yield "A recap", get(gm, "/recap", **SPECTATOR)
    with gm.invite("spectator").watch():
        yield "An attack", post(gm, "rip.strike", attacker=crowd[0], target=crowd[1], overrule=True)
        yield (
            "A house rule, then an undo",
            lambda: [
                post(gm, "rip.set_house_rules", damage_reroll="flat")(),
                post(gm, "undo")(),
            ],
        )
    yield from moving(gm)


SESSIONS = {
    "1,000 spells of 600 rolls each": long_spells,
    "500 who bleed": bleeding,
    "1,000 characters with 50 effects each": effects,
    "8 MiB of sheets, and 1,000 in a fight": full_session,
}


def newest_page(gm):
    """Its median milliseconds, and its kB."""
    read, times = get(gm, "/actions", order="newest"), []
    for _ in range(21):
        began = perf_counter()
        size = len(read().content)
        times.append((perf_counter() - began) * 1000)
    return median(times), size / 1000


async def measure(cluster):
    with Server(url := new_database(cluster), **UNLIMITED) as server:
        rows = []
        with Neighbour(staged(server, "phil")) as neighbour:
            for session, requests in SESSIONS.items():
                for name, work in requests(server):
                    runs = [neighbour.beside(work) for _ in range(RUNS)]
                    waits = [wait for _, wait, _ in runs]
                    rows.append([session, name, median(run[0] for run in runs), median(waits), max(waits)])
                    session = ""
        table(
            "Extremes", ["Session", "Request", "Seconds", "Neighbour's slowest attack, ms", "At worst"], rows
        )

        (gm,) = await campaigns(server, url, [(5, 40_000)])
        rows = [["Before", *newest_page(gm)]]
        troll = gm.log(character="troll", limit=1000)[0]
        for hp in range(999_980, 1_000_000):
            sheet = troll["command"] | {"stat_line": troll["command"]["stat_line"] | {"hp": hp}}
            revised = gm.do("amend", seq=troll["seq"], command=sheet)["revised_count"]
        rows.append([f"After 20 amends that each rewrite {revised} actions", *newest_page(gm)])
        table("The newest page of the log", ["", "Median ms", "kB"], rows)
