"""Writes a sample of the current stored format to `tests/formats/<FORMAT>/`, for later releases to read.

Run it once for each format, as `python -m tests.formats.freeze`. The folder then never changes.
"""

import gzip
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from rollbook.history.codec import REVISIONS, codec_of
from rollbook.history.formats import FORMAT
from rollbook.server.cluster import Cluster
from rollbook_rules.engine.messages import tag_of
from rollbook_rules.registry import SHIPPED
from rollbook_rules.shared.vocabulary import vocabulary_of
from tests.formats import phil_script, rip_script, shapes
from tests.operations.program import succeeds
from tests.servers import new_database
from tests.service.seeded import SeededServer

SCRIPTS = {"rip": rip_script, "phil": phil_script}
STATE_EVERY = 20
KEY = "a-frozen-key"
KEYED = {"type": "roll", "dice": "4d6kh3[feu]+4dF+drip # chance 🎲", "target": 12, "ref": "message №1"}


def play(server, system):
    """The GM's seat at a session that has been played to its end, and what is expected of it."""
    body = {"name": f"Ærøskøbing 🎲 {system}", "system": system, "house_rules": {"player_faces": True}}
    gm = server.founded(server.admin("POST", "/v1/sessions", json=body))
    player = gm.invite("player", "p1", name="Zoë 🦊")
    spectator, revoked = gm.invite("spectator"), gm.invite("player", "p2", name="Łukasz")

    server.dice.seed(0)
    moments = SCRIPTS[system].play(gm, player)
    revoked.do("note", character="p2", text="Do widzenia 👋")
    assert gm.request("DELETE", f"/tokens/{revoked.token_id}").is_success
    for_player = {"type": "roll", "dice": "1d20", "character": "p1", "visibility": "private"}
    assert gm.post(for_player, params={"as": player.token_id}).status_code == 201
    keyed = gm.post(KEYED, headers={"Idempotency-Key": KEY}).json()
    revise(gm, player)

    seats = {"gm": gm, "player": player, "spectator": spectator, "revoked": revoked}
    return gm, answers(gm, moments) | {
        "tokens": {role: seat.token for role, seat in seats.items()},
        "key": {"key": KEY, "command": KEYED, "seq": keyed["seq"]},
    }


def revise(gm, player):
    """The revisions that are the same in any game. Each script has its own amends."""
    player.do("roll", dice="1d6!", character="p1", faces=[6, 2], visibility="private")
    gm.do("note", text="Never revealed:\n\t« 秘密 »", visibility="gm")
    secret = gm.do("roll", dice="d%", character="n1", visibility="gm")["seq"]
    gm.do("reveal", seq=secret, numbers=True)
    gm.do("award_xp", characters=["p1"], amount=3, ref="undone and redone")
    gm.do("undo")
    kept = gm.do("redo")["seq"]
    gm.do("damage", character="p1", amount=1)
    player.do("roll", dice="2d6")
    gm.do("rewind", seq=kept)
    effect = gm.do("add_effect", character="p1", name="Cursed")["seq"]
    gm.do("remove_effect", character="p1", name="Cursed")
    gm.do("undo", seq=effect, cascade=True)
    gm.do("amend", seq=gm.do("roll", dice="1d8")["seq"], command={"type": "roll", "dice": "2d8"})
    gm.do("undo")


def fork(gm, at):
    """The GM's seat at a fork that has gone its own way, and what is expected of it."""
    forked = gm.server.founded(gm.request("POST", "/forks", json={"at": at, "name": "Et si… 🍴"}))
    forked.do("roll", dice="3d6")
    return forked, answers(forked, [at]) | {"tokens": {"gm": forked.token}}


def answers(gm, moments):
    """What the API says of a session, with its states at `moments`, at intervals and around revisions."""
    session = gm.get("")
    head = session["seq"]
    revisions = [action["seq"] for action in gm.log() if action["kind"] != "play"]
    seqs = {head, *moments, *range(STATE_EVERY, head, STATE_EVERY), *revisions, *(s - 1 for s in revisions)}
    views = {view: {"as": view} for view in ("gm", "spectator")}
    return {
        "id": gm.session,
        "system": session["system"],
        "seq": head,
        "states": {view: {s: gm.state(at=s, **seat) for s in sorted(seqs)} for view, seat in views.items()},
        "totals": {view: gm.get("/totals", **seat) for view, seat in views.items()},
        "story": {
            view: [[action["seq"], action["text"]] for action in gm.log(view="story", **seat)]
            for view, seat in views.items()
        },
    }


def check_coverage(system, export):
    """The final story must hold every command, event and kind of die, and a die that was rolled late."""
    versions = [json.loads(line)["data"]["version"] for line in export.splitlines()[1:]]
    story = [version for version in {v["slot"]: v for v in versions}.values() if version["standing"]]
    dice = [(key, origin) for version in story for key, (_, origin) in version["dice"].items()]
    wanted = {
        *codec_of(SHIPPED[system]).requests,
        *(f"event {tag}" for tag in vocabulary_of(SHIPPED[system]).events),
        *(f"event {tag_of(revision.event)}" for revision in REVISIONS),
        *(f"die {kind}" for kind in SCRIPTS[system].DICE),
        *(f"{origin} face" for origin in ("server", "entered", "late")),
    }
    found = {
        *(version["command"]["type"] for version in story),
        *(f"event {event['type']}" for version in story for event in version["events"]),
        *(f"die {key.rsplit('/', 2)[0]}" for key, _ in dice),
        *(f"{origin} face" for _, origin in dice),
    }
    assert wanted <= found, f"The {system} script lacks: {', '.join(sorted(wanted - found))}"


def freeze(database, folder):
    seats, sessions = {}, {}
    with pytest.MonkeyPatch.context() as monkeypatch, SeededServer(database, monkeypatch) as server:
        for system in SHIPPED:
            seats[system], sessions[system] = play(server, system)
            export = seats[system].request("GET", "/export").content
            check_coverage(system, export)
            (folder / f"{system}.jsonl").write_bytes(export)
        _, sessions["fork"] = fork(seats["phil"], phil_script.FORK_AT)
    print(succeeds("verify", database_url=database), end="")
    succeeds("backup", folder / "backup.zip", database_url=database)
    shapes.write(folder)
    expected = json.dumps({"sessions": sessions}, ensure_ascii=False, separators=(",", ":"))
    (folder / "expected.json.gz").write_bytes(gzip.compress(expected.encode(), mtime=0))


if __name__ == "__main__":
    frozen = Path(__file__).with_name(str(FORMAT))
    if frozen.exists():
        sys.exit(f"Format {FORMAT} is already frozen, in {frozen}.")
    with TemporaryDirectory() as data, TemporaryDirectory() as draft, Cluster(Path(data)) as cluster:
        freeze(new_database(cluster), Path(draft))
        frozen.mkdir()
        for file in Path(draft).iterdir():
            shutil.copyfile(file, frozen / file.name)
