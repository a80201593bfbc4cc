"""The samples of each released format, and what their own release said of them."""

import asyncio
import gzip
import json
import re
from pathlib import Path

from rollbook.store import backups, migrating
from tests.servers import Seat

FOLDERS = {int(path.name): path for path in sorted(Path(__file__).parent.glob("[0-9]*"))}
# Since format 1, a verdict says whose it is, and a treatment how it went.
ADDED_WORDS = re.compile(r"(?<=uccess|ailure)(?: for [^(.,]+)?(?: ?\([^)]+\))?|, with (?:no )?success")


def sessions_of(format):
    sessions = json.loads(gzip.decompress((FOLDERS[format] / "expected.json.gz").read_bytes()))["sessions"]
    if format == 1:
        _keep_what_format_1_leaked(**sessions)
        _call_lesser_harm_hurt(sessions["rip"])
        _tell_adjusted_damage_in_sentences(sessions.values())
    return sessions


def _call_lesser_harm_hurt(rip):
    """Format 1 called a creature unhurt until it had a wound level, even to those who saw its numbers."""
    states = [state for view in rip["states"].values() for state in view.values()]
    for creature in [creature for state in states for creature in state["characters"].values()]:
        if creature["health"] == "unhurt" and "damage" in creature:
            harm = creature["damage"] + creature["abilities"]["wounds"] - creature["wounds_left"]
            creature |= {"health": "hurt", "severity": 1} if harm else {}


def _tell_adjusted_damage_in_sentences(sessions):
    """Format 1 had a formula for it."""
    rewordings = {
        r"Damage(?: \d+)? x(\d+), less AC (\d+)\.": r"The damage is multiplied by \1, and AC takes off \2.",
        r"Damage(?: \d+)? x(\d+)\.": r"The damage is multiplied by \1.",
        r"Damage(?: \d+)?, less AC (\d+)\.": r"AC takes \1 off the damage.",
    }
    for told in [told for session in sessions for story in session["story"].values() for told in story]:
        for old, new in rewordings.items():
            told[1] = re.sub(old, new, told[1])


def _keep_what_format_1_leaked(rip, phil, fork):
    """It told of a secret attack, its answer and an invisible effect, and stood still for a hidden turn."""
    rip["states"]["spectator"]["29"]["waiting_attacks"][0]["attacker"] = None
    story = dict(rip["story"]["spectator"]) | {29: "Something attacks Mira, who must answer."}
    rip["story"]["spectator"] = [
        [seq, re.sub("(spell|item use) is ruined", "action is ruined", text)]
        for seq, text in story.items()
        if seq not in (30, 62, 63)
    ]
    for session, seq in ((phil, "20"), (fork, "19"), (fork, "20")):
        state = session["states"]["spectator"][seq]
        state["encounter"]["turn"], state["waiting_for"] = "n1", ["n1"]


def seat(server, session, role="gm"):
    return Seat(server, session["id"], session["tokens"][role])


def load_as_it_was(url, file):
    """Make a database into what a backup's own release left behind, without migrating it."""

    async def load():
        with backups.opened(file) as backup:
            async with migrating.transaction(url) as connection:
                await migrating.upgrade(connection, backup.schema)
                if backup.schema == "0001":
                    await connection.execute("ALTER TABLE rollbook_version RENAME TO alembic_version")
                    await connection.execute("ALTER INDEX rollbook_version_pkc RENAME TO alembic_version_pkc")
                for table in backups.TABLES[backup.schema]:
                    await connection.copy_to_table(table, source=backup.archive.open(table))

    asyncio.run(load())


def within(found, recorded):
    """What was found, less any fields that a later release has added to the recorded ones."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {name: within(found[name], value) for name, value in recorded.items() if name in found}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return list(map(within, found, recorded, strict=True))
    return found


def assert_whole(gm, session):
    """The session answers as it did in its own release, to the GM and to spectators."""
    for view, states in session["states"].items():
        seen_as = {"as": view}
        for seq, recorded in states.items():
            state = gm.state(at=seq, **seen_as)
            assert within(state, recorded) == recorded, f"State at {seq}, as {view}"
            assert list(state["characters"]) == list(recorded["characters"])
        totals = gm.get("/totals", **seen_as)["characters"]
        seen = {who: {k: n or 0 for k, n in own.items() if k != "withheld"} for who, own in totals.items()}
        assert seen == session["totals"][view]["characters"]
        story = gm.log(view="story", **seen_as)
        assert [[each["seq"], ADDED_WORDS.sub("", each["text"])] for each in story] == session["story"][view]
