"""Who sits at the table, what each sees, and how the page serves them all."""

import re

from playwright.async_api import expect

from tests.pages.scenes import BLOW, MARKUP, card, health, link, marked_up, tavern
from tests.pages.tabletop import (
    REFUSED_PREVIEWS,
    aim,
    button,
    dialogs_close,
    entry,
    field,
    open_command,
    ready,
    sit,
    submit,
    top_dialog,
)
from tests.rules.phil import book

PHONE = {"width": 390, "height": 844, "is_mobile": True, "has_touch": True}
SLEEP = """
const sockets = [];
WebSocket = class extends WebSocket { constructor(url) { sockets.push(super(url)); } };
globalThis.sleep = (hidden) => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
  if (hidden) for (const socket of sockets) socket.close();
};"""
"""What a phone does to a page when its screen goes off, and comes on again."""
LURKER = book.GARY | {"id": "lurker", "name": "Lurker", "hidden": True}


async def test_a_player_on_a_phone_attacks_and_sees_only_what_a_player_may(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    tavern(phil).do(LURKER)
    table = await sit(visitor, phil.invite("player", "jak"), **PHONE)
    await expect(table.locator("#encounter")).to_contain_text("Waiting for you (Jak Snide).")
    await aim(table, "jak", "Thrust", "ace")
    await expect(table.locator("#stage")).to_contain_text("to hit")
    await table.locator('.target[data-key="gary"]').tap()
    await expect(table.locator("#stage")).to_contain_text("Only the GM knows the odds")
    assert await visitor.barriers(table) == []
    assert await table.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    await button(table, "Confirm: Thrust").tap()
    await expect(entry(table, 8)).to_contain_text("Jak Snide → Gary")
    await expect(button(table, "Confirm: Thrust")).to_be_disabled()
    await expect(table.get_by_role("button", name=re.compile("Undo|Amend|Links|Add NPC"))).to_have_count(0)
    await expect(table.get_by_label("Physical dice")).to_be_hidden()
    assert "Lurker" not in await table.content()
    assert "token" not in table.url

    phil.do("phil.end_turn")
    phil.do("phil.edit_character", character="gary", hidden=True)
    await field(table, "Seen by").select_option("GM only")
    await table.get_by_label("Dice", exact=True).fill("1d20")
    await button(table.locator("#dice"), "Roll").tap()
    await expect(table.locator("#toast")).to_have_text("Sent. Only the GM sees what came of it.")
    for always in (table.locator("#own").get_by_text("65/65").first, table.get_by_text("Day 1, 06:00")):
        await expect(always).to_be_in_viewport()
    await table.reload()
    await expect(entry(table, 8)).to_contain_text("Jak Snide → Gary")
    assert all(await table.locator(".entry .telling").all_text_contents())


async def test_a_house_rule_lets_a_player_change_their_own_bars(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil).invite("player", "jak"))
    await expect(table.locator("#sheet")).to_contain_text("Daggers")
    await expect(table.locator("#sheet button")).to_have_count(0)
    phil.do("phil.set_house_rules", player_bars=True)
    await button(table, "Lower HP").dblclick()
    await expect(health(table, "jak")).to_have_text("63/65")
    await card(table, "ace").click()
    await expect(table.locator("#sheet h2")).to_contain_text("Ace")
    await expect(table.locator("#sheet button")).to_have_count(0)


async def test_a_player_who_returns_sees_what_changed_and_whom_the_table_awaits(visitor, phil):
    table = await sit(visitor, tavern(phil).invite("player", "jak"))
    address, context = table.url, table.context
    await expect(table.locator("#news")).to_be_hidden()
    await table.close()

    phil.do(BLOW)
    phil.do(LURKER)
    phil.do("damage", character="jak", amount=9)
    phil.do("add_effect", character="jak", name="Dazed")
    table = await context.new_page()
    await table.goto(address)
    news = table.locator("#news")
    await expect(news.locator(".changes li")).to_have_text(
        ["Jak Snide HP 65 → 56, now hurt, gains Dazed", "Ace HP 65 → 52, now hurt"]
    )
    await expect(news).to_contain_text("Jak Snide hits Ace")
    await expect(news).to_contain_text("Waiting for you (Jak Snide).")
    await expect(news).not_to_contain_text("Lurker")

    await table.reload()
    await ready(table)
    await expect(news).to_be_hidden()


async def test_a_phone_that_sleeps_and_loses_its_socket_is_told_what_stands(visitor, phil):
    visitor.excuse_outage()
    visitor.excuse(REFUSED_PREVIEWS)
    table = await visitor.open("about:blank", **PHONE)
    await table.add_init_script(SLEEP)
    await table.goto(link("table", tavern(phil).invite("player", "jak")))
    await ready(table)
    await table.context.set_offline(True)
    await table.evaluate("sleep(true)")
    await expect(table.locator("#connection")).to_have_text("Reconnecting…")
    phil.do("damage", character="jak", amount=999)
    phil.do("undo")
    blow = phil.do(BLOW)["seq"]
    phil.do("damage", character="jak", amount=9)
    await table.context.set_offline(False)
    await table.evaluate("sleep(false)")

    news = table.locator("#news")
    told = [
        "Jak Snide hits Ace. Ace takes 13 damage. Ace is hurt.",
        "Jak Snide takes 9 damage. Jak Snide is hurt.",
    ]
    await expect(news.locator("ol li")).to_have_text(told)
    await expect(news).to_contain_text("Waiting for you (Jak Snide).")
    phil.do("undo", seq=blow)
    phil.do("phil.end_turn")
    await expect(news.locator("ol li")).to_have_text(told[1:])
    await expect(news.locator(".changes li")).to_have_text(["Jak Snide HP 65 → 56, now hurt"])
    await expect(news).to_contain_text("Waiting for Gary.")


async def test_the_gm_makes_links_and_revokes_them(visitor, phil):
    table = await sit(visitor, tavern(phil))
    await button(table, "Links").click()
    links = top_dialog(table)
    await field(links, "Name").fill("Ann")
    await links.get_by_label("Jak Snide").check()
    await button(links, "Make link").click()
    player = await visitor.open(await links.get_by_label("Link for Ann").input_value())
    await expect(button(player, "Confirm: Thrust")).to_be_enabled()

    await field(links, "For").select_option("A stream overlay")
    await field(links, "Name").fill("OBS")
    await links.get_by_label("Foes").uncheck()
    await button(links, "Make link").click()
    overlay = await visitor.open(await links.get_by_label("Link for OBS").input_value())
    await expect(overlay.locator(".card .name:visible")).to_have_text(["Jak Snide"])
    assert await visitor.barriers(table) == []

    await button(links, "Revoke Ann").click()
    await button(table, "Revoke").click()
    await expect(player.get_by_role("heading", name="This session cannot be opened")).to_be_visible()
    await expect(button(table, "Revoke Ann")).to_have_count(0)


async def test_the_gm_sees_the_table_as_the_audience_does(visitor, phil):
    tavern(phil).do(LURKER)
    table = await sit(visitor, phil)
    await field(table, "Seen by").select_option("GM only")
    await table.reload()
    await expect(button(table, "Seen by: GM only")).to_be_visible()
    await field(await open_command(table, "Roll"), "Dice").fill("1d100")
    await submit(table, "Roll")
    await expect(entry(table, 8)).to_contain_text("GM only")

    await field(table, "View as").select_option("Audience")
    await expect(table.locator(".entry")).to_have_count(6)
    await expect(health(table, "gary")).to_have_count(0)
    await expect(card(table, "lurker")).to_have_count(0)
    await expect(table.locator("#stage, #dice").locator("visible=true")).to_have_count(0)

    phil.do("reveal", seq=8)
    await expect(entry(table, 8)).to_contain_text("1d100")
    await field(table, "View as").select_option("GM")
    await expect(button(table, "Confirm: Thrust in secret")).to_be_visible()


async def test_a_recap_is_copied_without_the_gms_secrets(visitor, phil):
    tavern(phil).do("roll", dice="1d100", visibility="gm")
    table = await sit(visitor, phil, permissions=["clipboard-read", "clipboard-write"])
    await button(table, "Recap").click()
    await field(table, "Format").select_option("BBCode")
    public = phil.request(
        "GET", "/recap", params={"format": "bbcode", "encounter": 4, "as": "spectator"}
    ).text
    await expect(table.get_by_label("Recap text")).to_have_value(public)
    await button(table, "Copy").click()
    await expect(button(table, "Copied")).to_be_visible()
    assert await table.evaluate("navigator.clipboard.readText()") == public
    assert "1d100" not in public


async def test_totals_count_only_what_their_reader_has_seen(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    tavern(phil).do(BLOW, target="gary")
    table = await sit(visitor, phil)
    await button(table, "Recap").click()
    totals = table.get_by_role("region", name="Totals")
    await expect(totals.locator("thead th")).to_have_text(["Character", "Rolls", "Hits", "Misses"])
    await field(table, "As seen by").select_option("Me")
    await expect(totals.locator("tr", has_text="Gary").locator("td").last).to_have_text("13")
    assert await visitor.barriers(table) == []


async def test_the_gm_reads_a_characters_changes_page_by_page(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    tavern(phil)
    for _ in range(51):
        phil.do("damage", character="jak", amount=1, reason="thorns")
    table = await sit(visitor, phil)
    await card(table, "jak").click()
    await button(table, "Changes").click()
    changes = top_dialog(table).locator("li")
    await expect(changes).to_have_count(50)
    for words in ("HP 65/65 → 64/65", "#7 GM", "thorns"):
        await expect(changes.first).to_contain_text(words)
    assert await visitor.barriers(table) == []
    await button(table, "Later changes").click()
    await expect(changes).to_contain_text(["HP 15/65 → 14/65"])
    await field(table, "In").select_option("The whole session")
    await expect(changes.first).to_contain_text("#1 GM")


async def test_markup_in_a_name_stays_text(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    marked_up(phil).invite("player", "jak", name=MARKUP)
    table = await sit(visitor, phil)
    for part in ("#roster", "#encounter", "#stage", "#sheet", "#log"):
        await expect(table.locator(part)).to_contain_text(MARKUP)
    for opener in ("Links", "Recap", "Edit", "Changes", "XP", "Undo #6", "Amend #5"):
        await button(table, opener).click()
        await expect(top_dialog(table)).to_contain_text(MARKUP)
        await expect(table.locator("img")).to_have_count(1)
        await submit(table, "Close")

    await table.goto(phil.server.url)
    policy = (await table.goto(link("table", phil))).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


async def test_the_table_is_worked_by_keyboard_alone(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil))
    keys = table.keyboard
    await expect(button(table, "Chop")).to_be_visible()
    for _ in range(40):
        if await table.evaluate("document.activeElement.textContent") != "Chop":
            await keys.press("Tab")
    await keys.press("Space")
    await expect(button(table, "Chop")).to_be_focused()
    await keys.press("Control+Enter")
    await expect(entry(table, 7)).to_contain_text("chop \N{MINUS SIGN}5")
    await expect(table.locator("#spoken")).to_contain_text("Jak Snide")

    await keys.press("Control+z")
    await expect(button(top_dialog(table), "Undo")).to_be_focused()
    await keys.press("Enter")
    await expect(entry(table, 8)).to_contain_text("Action 7 is undone.")
    await dialogs_close(table)

    await keys.press("Control+k")
    await keys.type("note\n")
    await keys.type("The door creaks.")
    await button(top_dialog(table), "Note").press("Enter")
    await expect(entry(table, 9)).to_contain_text("The door creaks.")
    await dialogs_close(table)

    await keys.press("Control+k")
    await expect(field(table, "Find a command")).to_be_focused()
    await keys.press("Escape")
    await dialogs_close(table)


async def test_labels_and_contrast_pass_axe(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    tavern(phil)
    for command in [BLOW, "undo", LURKER, book.JAK_CHOPS]:
        phil.do(command)
    phil.do("damage", character="gary", amount=99)
    table = await sit(visitor, phil, height=1600)
    await aim(table, "jak", "Thrust", "ace")
    await expect(table.locator("#stage .odds")).to_be_visible()
    assert await visitor.barriers(table) == []
    for opener in ("Add NPC", "Commands", "Undo #10"):
        await button(table, opener).click()
        await expect(top_dialog(table)).to_be_visible()
        assert await visitor.barriers(table) == []
        await submit(table, "Close")
    await open_command(table, "Add effect")
    await top_dialog(table).get_by_text("More").last.click()
    assert await visitor.barriers(table) == []
