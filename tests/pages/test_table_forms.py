"""Forms made from the commands' schemas, and the character builder."""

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
    add_to,
    button,
    field,
    open_command,
    ready,
    sit,
    submit,
    top_dialog,
)
from tests.rules.phil import book

# Fills each command's form with the command, as an amendment does, and submits it.
ROUND_TRIP = """async ({game, state, commands}) => {
  const [{Game}, {Table}, {commandForm}] = await Promise.all(
    ["game", "table", "forms"].map((name) => import(`../web/table/${name}.js`)));
  const table = new Table({you: {role: "gm"}, isGm: true}, new Game(game), state);
  const sent = [];
  for (const command of commands) {
    commandForm(table, command.type, command, {submit: async (written) => sent.push(written)});
    document.querySelector("dialog:last-of-type form").requestSubmit();
    await new Promise((wake) => setTimeout(wake));
  }
  return JSON.parse(JSON.stringify(sent));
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


async def test_a_player_builds_a_character_and_sees_the_points_add_up(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, phil.invite("player", "ann"))
    await button(table, "Add character").click()
    form, totals = top_dialog(table), top_dialog(table).locator(".outlook")
    await expect(field(form, "Level")).to_have_count(0)
    await field(form, "Name").fill("Jak")
    await field(form, "Wisdom").fill("5")
    await add_to(form, "Skills", "Daggers", "4")
    await expect(totals).to_contain_text("5 / 21 attribute points")
    await expect(totals).to_contain_text("4 / 30 skill points")

    for attribute, score in book.JAK["attributes"].items():
        await field(form, attribute.title()).fill(str(score))
    await expect(totals).to_have_text("21 / 21 attribute points4 / 34 skill points65 HP95 Mana")
    await submit(table, "Add")
    assert phil["ann"]["attributes"] == book.JAK["attributes"]
    await expect(button(table, "Add character")).to_have_count(0)


async def test_an_npc_becomes_a_template_and_comes_back_in_copies(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, phil)
    await button(table, "Add NPC").click()
    for label, value in {"Name": "Cave rat", "HP": "9", "AT": "3", "PA": "2"}.items():
        await field(top_dialog(table), label).fill(value)
    await table.get_by_label("Keep this sheet as a template").check()
    await submit(table, "Add")
    await expect(table.locator(".entry")).to_have_count(2)

    await button(table, "Add NPC").click()
    await field(top_dialog(table), "Template").select_option("Cave rat")
    await field(top_dialog(table), "Copies").fill("2")
    await submit(table, "Add")
    await expect(table.locator(".card .name")).to_have_text(["Cave rat", "Cave rat 1", "Cave rat 2"])
    assert {(rat["hp"], rat["npc"]) for rat in phil.state()["characters"].values()} == {(9, True)}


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


async def test_an_edit_sends_only_what_was_changed(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil))
    await button(table, "Edit").click()
    await field(top_dialog(table), "Name").fill("Jak the Bare")
    await button(table, "Remove Weapons 1").click()
    await submit(table, "Save")
    edit = {"type": "phil.edit_character", "character": "jak", "name": "Jak the Bare", "weapons": []}
    assert phil.get("/actions/7")["command"] == edit
    await expect(card(table, "jak")).to_contain_text("Jak the Bare")


async def test_an_edit_starts_from_the_sheet_as_written_and_drops_a_removed_row(visitor, server):
    visitor.excuse(REFUSED_PREVIEWS)
    gm = server.session("any")
    gm.do("any.add_character", id="ada", name="Ada", hp=11, values={"luck": 50, "dodge": 30})
    gm.do("damage", character="ada", amount=4)
    table = await sit(visitor, gm)
    await button(table, "Edit").click()
    await expect(field(top_dialog(table), "HP")).to_have_value("11")
    await button(table, "Remove Values 1").click()
    await submit(table, "Save")
    assert (gm["ada"]["values"], gm["ada"]["hp"]) == ({"dodge": 30}, 7)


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
