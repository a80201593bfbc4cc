"""Forms made from the commands' schemas."""

import asyncio
import re

import msgspec
import pytest
from playwright.async_api import expect

from rollbook.history.codec import codec_of
from rollbook_rules.registry import SHIPPED
from tests.pages.scenes import GARBLED, card, random_game, tavern
from tests.pages.tabletop import (
    REFUSED_PREVIEWS,
    button,
    field,
    open_command,
    ready,
    sit,
    submit,
    top_dialog,
)

# Fills each command's form with the command, as an amendment does, and submits it.
ROUND_TRIP = """async ({game, state, commands}) => {
  const [{Game}, {Table}, {commandForm}] = await Promise.all(
    ["game", "table", "forms"].map((name) => import(`../web/table/${name}.js`)));
  const rules = new Game({service: {request: async () => game}}, Promise.resolve(game.name));
  await rules.loaded;
  const table = new Table({session: {}, you: {role: "gm"}, isGm: true}, rules, state);
  const sent = [];
  for (const command of commands) {
    commandForm(table, command.type, command, {submit: async (written) => sent.push(written)});
    document.querySelector("dialog:last-of-type form").requestSubmit();
    await new Promise((wake) => setTimeout(wake));
  }
  return JSON.parse(JSON.stringify(sent));
}"""
# What the editor's controls hold when they are filled with each sheet.
SHEETS_AS_SHOWN = """async ({game, state, shelves, sheets}) => {
  const [{Game}, {Table}, {sheetControls}] = await Promise.all(
    ["game", "table", "editor/layout"].map((name) => import(`../web/table/${name}.js`)));
  const rules = new Game({service: {request: async () => game}}, Promise.resolve(game.name));
  await rules.loaded;
  const table = new Table({session: {}, you: {role: "gm"}, isGm: true}, rules, state);
  return JSON.parse(JSON.stringify(sheets.map((sheet) => sheetControls(table, shelves, sheet).read())));
}"""
# Opens every command from the palette, and notes each form's title and text.
OPEN_ALL = """async () => {
  const tick = () => new Promise((wake) => setTimeout(wake));
  const opened = {};
  for (let n = 0; ; n++) {
    document.querySelector("#tools button").click();
    const choice = document.querySelectorAll(".palette li")[n];
    if (!choice) return opened;
    choice.firstChild.click();
    while (!document.querySelector("dialog .footer")) await tick();
    opened[choice.dataset.key] = document.querySelector("dialog form").textContent;
    document.querySelector("dialog header button").click();
  }
}"""


def meaning(system, commands):
    """As the service reads them, with every default filled in."""
    return msgspec.convert(commands, list[codec_of(SHIPPED[system]).any_request])


@pytest.mark.parametrize("system", ["phil", "rip", "any"])
async def test_every_command_has_a_form_that_gives_back_what_it_was_given(visitor, server, system):
    visitor.excuse(REFUSED_PREVIEWS)
    gm = random_game(server, system)
    game = server.http.get(f"/v1/systems/{system}").json()
    table = await sit(visitor, gm)
    assert not re.search(GARBLED, await table.locator("body").text_content())

    forms = await table.evaluate(OPEN_ALL)
    in_the_log = {"undo", "redo", "amend", "rewind", "reveal"}
    assert set(forms) == {command["type"] for command in game["commands"]} - in_the_log
    assert [text for text in forms.values() if re.search(r"undefined|NaN|\[object", text)] == []

    played = [action["command"] for action in gm.log(view="story")]
    commands = list({(command["type"], *command): command for command in played}.values())
    read = await table.evaluate(ROUND_TRIP, {"game": game, "state": gm.state(), "commands": commands})
    assert len(commands) > 25
    assert meaning(system, read) == meaning(system, commands)

    cast = list(gm.state()["characters"])
    sheets = [gm.get(f"/characters/{who}/sheet")["written"] for who in cast]
    given = {"game": game, "state": gm.state(), "sheets": sheets, **gm.get("/catalogue")}
    for who, shown in zip(cast, await table.evaluate(SHEETS_AS_SHOWN, given), strict=True):
        assert (
            gm.refused(422, f"{system}.edit_character", character=who, **shown)["code"] == "nothing_to_change"
        )


async def test_a_form_closes_only_when_a_slow_feed_has_shown_what_it_did(visitor, phil):
    def lagging(socket):
        loop = asyncio.get_running_loop()
        socket.connect_to_server().on_message(lambda frame: loop.call_later(0.3, socket.send, frame))

    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil))
    await table.route_web_socket("**/feed", lagging)
    await table.reload()
    await ready(table)
    await button(table, "Edit").click()
    await field(top_dialog(table), "Name").fill("Jak the Late")
    await submit(table, "Save")
    assert "Jak the Late" in await card(table, "jak").text_content()


async def test_a_refused_form_says_why_and_keeps_what_was_typed(visitor, phil):
    visitor.excuse("status of 422")
    table = await sit(visitor, phil)
    form = await open_command(table, "Roll")
    await field(form, "Dice").fill("2d")
    await button(form, "Roll").click()
    await expect(form.get_by_role("alert")).to_have_text(phil.refused(422, "roll", dice="2d")["detail"])
    await expect(field(form, "Dice")).to_have_value("2d")
    await field(form, "Dice").fill("2d6")
    await expect(form).to_contain_text("7.0 on average")
