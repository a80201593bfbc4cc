"""A game from another package: installed, broken, and taken away."""

import jsonschema_rs
import pytest

from tests.operations.program import run
from tests.plugins import SOURCE, install_tutorial
from tests.servers import Server, new_database
from tests.service.exports import exported, imported

BROKEN = {"boom": "raise RuntimeError('no dice')", "typo": SOURCE.replace("{might}]", "{mite}]")}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = install_tutorial(tmp_path_factory.mktemp("brawl"))
    (others := site / "others-1.dist-info").mkdir()
    (others / "METADATA").write_text("Name: others\nVersion: 1\n")
    points = [f"{name} = {name}:Brawl" for name in BROKEN] + ["phil = rollbook_brawl:Brawl"]
    (others / "entry_points.txt").write_text("\n".join(["[rollbook.games]", *points]))
    for name, source in BROKEN.items():
        (site / f"{name}.py").write_text(source)
    return site


@pytest.fixture(scope="module")
def plugged(cluster, site):
    server = Server(new_database(cluster))
    server.environment["PYTHONPATH"] = str(site)
    with server:
        yield server


def brawl(server):
    gm = server.session("brawl")
    gm.do("brawl.add_character", id="ann", name="Ann", might=2)
    gm.do("brawl.add_character", id="bob", name="Bob", npc=True, grit=6)
    gm.do("start_encounter", characters=["ann", "bob"], faces=[6, 1])
    return gm


PUNCH = {"type": "brawl.punch", "attacker": "ann", "target": "bob"}


def test_the_tutorials_game_has_odds_turns_secrets_history_and_export(plugged):
    gm = brawl(plugged)
    ann = gm.invite("player", "ann")
    (bob,) = gm.preview(PUNCH)["targets"]
    assert (bob["hit"], bob["damage"]["mean"], bob["down"]) == pytest.approx((4 / 6, 4 / 6 * 3.5, 4 / 36))
    assert [option["label"] for option in ann.get("/characters/ann/options")["options"]] == [
        "Punch",
        "End turn",
    ]

    blow = gm.do(PUNCH, faces=[3, 4])
    assert blow["summary"] == "Ann hits Bob. Bob takes 4 damage. Bob is bruised."
    assert ann.get(f"/actions/{blow['seq']}")["summary"] == "Ann hits Bob. Bob is bruised."
    assert ann.state()["agenda"]["phase"] == "Bob's turn" and "grit" not in ann["bob"]
    assert ann.refused(409, PUNCH)["code"] == "cannot_act"
    assert ann.get(f"/actions/{gm.do('brawl.flex', character='bob')['seq']}")["text"] == "Bob flexes."

    gm.do("amend", seq=blow["seq"], command=PUNCH | {"faces": [3, 6]})
    assert gm["bob"]["health"] == "out cold"
    gm.do("set_bar", character="bob", bar="grit", value=5)
    gm.do("brawl.edit_character", character="bob", name="Big Bob", hidden=True)
    assert (gm["bob"]["grit_left"], gm["bob"]["might"]) == (5, 2)
    assert imported(plugged, exported(gm)).state() == gm.state()


def test_the_contracts_describe_it_though_it_has_no_examples(plugged):
    components = plugged.http.get("/openapi.json").json()["components"]
    gm = brawl(plugged)
    for name, reply in (("Action", gm.do(PUNCH)), ("State", gm.invite("spectator").state())):
        jsonschema_rs.validate({"$ref": f"#/components/schemas/{name}", "components": components}, reply)
    assert plugged.http.get("/asyncapi.json").status_code == 200


def test_a_game_that_fails_its_checks_is_named_in_the_log_and_harms_no_other(plugged):
    games = plugged.http.get("/v1/systems").json()["systems"]
    assert [game["name"] for game in games] == ["rip", "phil", "any", "brawl"]
    for cause in (
        "boom cannot be registered. RuntimeError: no dice",
        "typo cannot be registered. The wording of brawl.flexed names mite",
        "phil cannot be registered. Another game has that name.",
    ):
        assert cause in plugged.output()


def test_a_session_whose_game_is_missing_says_so_and_loses_nothing(plugged, tmp_path):
    gm, other = brawl(plugged), plugged.session("phil")
    state, export = gm.state(), exported(gm)
    with Server(plugged.database) as bare:
        refusal = gm.at(bare).refused(409, PUNCH)
        assert refusal["code"] == "game_missing" and "brawl, is not installed" in refusal["detail"]
        assert gm.at(bare).request("GET", "/state").json()["code"] == "game_missing"
        assert "not installed" in bare.admin("POST", "/v1/imports", content=export).json()["detail"]
        assert other.at(bare).do("roll", dice="1d6")["seq"] == 1
        assert gm.session in bare.admin("GET", "/v1/sessions").text
        assert bare.admin("DELETE", gm.path).status_code == 204
        assert bare.admin("PATCH", gm.path, json={"erased": False}).status_code == 200
    verified = run("verify", "--database", plugged.database)
    assert verified.returncode and "is not installed" in verified.stdout and "no findings" in verified.stdout
    assert gm.state() == state
