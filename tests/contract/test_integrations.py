"""The examples of the integration guide, each run by its own language."""

import os
import re
import subprocess
import sys

import pytest

from tests.contract.documents import ROOT
from tests.servers import ADMIN_TOKEN
from tests.tools import GENERATOR

GUIDE = (ROOT / "docs/integrations.md").read_text()
EXAMPLES = {
    language: (code, output)
    for language, code, output in re.findall(r"```(\w+)\n(.*?)```\n```text\n(.*?)```", GUIDE, re.DOTALL)
}
MISTAKES = """
export async function mistakes() {
  // @ts-expect-error: an attack needs a target
  await act({ type: "phil.attack", attacker: "ace" });
  // @ts-expect-error: it is the other game's command
  await act({ type: "rip.next_round" });
  for (const event of blow.events) {
    // @ts-expect-error: a player may not get the defence
    if (event.type === "hit") event.defence satisfies number | null;
  }
}
export function narrowing(state: components["schemas"]["State"], action: components["schemas"]["Action"]) {
  if (state.system === "phil") state.characters.a.hp satisfies number | undefined;
  // @ts-expect-error: only RIP has attacks that wait
  if (state.system === "phil") state.waiting_attacks;
  if (action.system === "phil") action.changes.characters.a?.hp satisfies number | undefined;
  // @ts-expect-error: it is the other game's event
  if (action.system === "rip") action.events[0].type === "phil.drained";
}
declare const process: { env: Record<string, string | undefined> };
"""
GENERATED_CLIENT = """
import os
from generated import AuthenticatedClient, models
from generated.api.games import get_system
from generated.api.history import list_actions
from generated.api.play import post_action, preview_action
from generated.api.state import get_character, get_encounter, get_state

session, client = os.environ["SESSION"], AuthenticatedClient(os.environ["URL"], os.environ["TOKEN"])
attack = {"type": "phil.attack", "attacker": "ace", "target": "rat", "faces": [19, 2, 4]}
blow = models.PhilAttack.from_dict(attack)
replies = [
    preview_action.sync(session, client=client, body=blow),
    action := post_action.sync(session, client=client, body=blow),
    state := get_state.sync(session, client=client),
    get_character.sync(session, "rat", client=client),
    get_encounter.sync(session, client=client),
    list_actions.sync(session, client=client).actions[-1],
    get_system.sync("phil", client=client),
]
print(*(type(reply).__name__ for reply in replies))
print(action.changes.characters["rat"].hp, state.characters["rat"].hp)
"""


@pytest.fixture
def variables(server, phil):
    return {"URL": server.url, "ADMIN": ADMIN_TOKEN, "SESSION": phil.session, "TOKEN": phil.token}


@pytest.fixture
def run(variables, tmp_path):
    def output_of(*command):
        environment = os.environ | variables | {"no_proxy": "127.0.0.1"}
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return output_of


def test_the_guide_has_no_example_that_is_not_run():
    assert re.findall(r"```(?!text)(\w+)", GUIDE) == [*EXAMPLES] == ["sh", "python", "js", "ts"]


def test_the_first_roll(run):
    code, output = EXAMPLES["sh"]
    assert run("bash", "-ec", code) == output


def test_the_python_bot(run):
    code, output = EXAMPLES["python"]
    assert run(sys.executable, "-c", code) == output


def test_a_generated_typescript_client_checks_and_plays_a_fight(run, tmp_path):
    code, output = EXAMPLES["ts"]
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "fight.ts").write_text(code + MISTAKES)
    run("node_modules/.bin/openapi-typescript", ROOT / "openapi/openapi.json", "-o", "rollbook.d.ts")
    tsc = "node_modules/typescript-latest/bin/tsc"
    run(tsc, "--strict", "--target", "es2022", "--module", "nodenext", "fight.ts")
    assert run("node", "fight.js") == output


def test_a_generated_python_client_parses_each_reply_as_its_own_games(run, phil, tmp_path):
    stat_line = {"hp": 20, "at": 10, "pa": 6, "initiative": 7}
    for who in ("ace", "rat"):
        phil.do("phil.add_character", id=who, name=who, npc=True, stat_line=stat_line)
    phil.do("start_encounter", characters=["ace"])
    (tmp_path / "config.yml").write_text("post_hooks: []")
    options = ["--meta=none", "--config=config.yml", "--output-path=generated"]
    run(GENERATOR / "bin/openapi-python-client", "generate", f"--path={ROOT}/openapi/openapi.json", *options)

    *kinds, changed, hp = run(GENERATOR / "bin/python", "-c", GENERATED_CLIENT).split()

    parts = "OddsPreview Action State CharacterView EncounterReport LoggedAction GameDescription"
    assert kinds == [f"Phil{part}" for part in parts.split()]
    assert int(changed) == int(hp) == phil["rat"]["hp"] < 20


async def test_the_javascript_example_from_another_origin(variables, server, visitor):
    code, output = EXAMPLES["js"]
    visitor.excuse("favicon.ico")
    page = await visitor.open(server.url.replace("127.0.0.1", "localhost") + "/healthz")
    printed = await page.evaluate(
        f"""({{ URL, SESSION, TOKEN }}) => new Promise((finish, fail) => {{
          const lines = [];
          const console = {{ log: (line) => lines.push(line) === {output.count(chr(10))} && finish(lines) }};
          (async () => {{ {code} }})().catch(fail);
          setTimeout(() => finish(lines), 30_000);
        }})""",
        variables,
    )
    assert printed == output.splitlines()
