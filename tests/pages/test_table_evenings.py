"""Evenings in `any` and in a plug-in's game, run from an empty table while an overlay follows."""

from playwright.async_api import expect

from tests.pages.scenes import card, health, link
from tests.pages.tabletop import (
    DIE_PROMPTS,
    REFUSED_PREVIEWS,
    add_item,
    aim,
    both_show,
    button,
    enter,
    field,
    fill,
    overlay_of,
    ready,
    sit,
    submit,
    top_dialog,
)
from tests.plugins import install_tutorial
from tests.servers import ADMIN_TOKEN, Server


def bar(page, character, name):
    return card(page, character).locator(f'.bar[data-key="{name}"] .figures')


async def test_a_d20_evening(visitor, server):
    visitor.excuse(DIE_PROMPTS, REFUSED_PREVIEWS)
    gm = server.session("any")
    table, overlay = pages = await sit(visitor, gm), await overlay_of(visitor, gm)
    newest = table.locator(".entry").first

    await button(table, "Add character").click()
    form = top_dialog(table)
    await fill(form, name="Fighter", HP=44, initiative="1d20+1")
    await add_item(form, "Values", name="str", value=3)
    await add_item(form, "Bars", name="Temporary HP")
    cleave = await add_item(form, "Attacks", name="Cleave", to_hit="1d20+@str", against="ac", damage="1d8")
    await cleave.locator("summary").click()
    await fill(cleave, critical_faces="19 20", critical_damage="2d8")
    await submit(table, "Add")
    await expect(table.locator("#sheet")).to_contain_text("critical on 19, 20")

    await button(table, "Add NPC").click()
    await fill(form, name="Orc", copies=2, HP=15, initiative="1d20")
    await form.get_by_label("Open").check()
    await add_item(form, "Values", name="ac", value=13)
    await submit(table, "Add")
    _, first, second = gm.state()["characters"]

    await table.get_by_label("Physical dice").check()
    await button(table, "Start encounter").click()
    await button(table, "Start").click()
    await enter(table, 17, 9, 4)
    await expect(table.locator(".order li small")).to_have_text(["18", "9", "4"])
    await expect(overlay.locator(".phase")).to_have_text("Fighter's turn")

    await table.get_by_label("Several targets").check()
    await table.locator(f'.target[data-key="{second}"]').click()
    await button(table, "Adjust…").click()
    await form.get_by_label("Advantage", exact=True).check()
    await expect(form.locator(".odds")).to_contain_text(["80% to hit", "80% to hit"])
    await button(form, "Attack: Cleave").click()
    await enter(table, 3, 19, 2, 5, 6, 4)
    await expect(newest.locator(".die.spent")).to_have_text(["3", "2"])
    await expect(newest.locator(".verdict")).to_have_text(["Critical", "Miss"])
    await both_show(pages, first, "5/15")
    await both_show(pages, second, "15/15")

    await button(table.locator("#log"), "Undo").click()
    await submit(table, "Undo")
    await both_show(pages, first, "15/15")

    await table.get_by_label("Amount of Temporary HP").fill("8")
    await button(table, "Set Temporary HP").click()
    await expect(bar(overlay, "fighter", "Temporary HP")).to_have_text("8")
    await button(table.locator("#encounter"), "End turn").click()
    await expect(overlay.locator(".phase")).to_have_text("Orc 1's turn")


async def test_a_percentile_evening(visitor, server):
    visitor.excuse(DIE_PROMPTS, REFUSED_PREVIEWS)
    gm = server.session("any")
    gm.do("any.add_character", id="ghoul", name="Ghoul", npc=True, open=True, hp=13)
    table, player = await sit(visitor, gm), await sit(visitor, gm.invite("player", "ada"), 375, 700)
    overlay = await visitor.open(link("overlay", gm, pace=20))
    pages = table, overlay

    await button(player, "Add character").click()
    form = top_dialog(player)
    await fill(form, name="Ada", HP=11)
    await add_item(form, "Bars", name="Sanity", maximum=60)
    pistol = await add_item(form, "Attacks", name="Pistol", to_hit="1d100", needs=45, damage="1d10")
    await pistol.get_by_label("Under").check()
    await submit(player, "Add")
    await expect(button(player, "Confirm: Attack: Pistol")).to_be_disabled()
    await expect(table.locator("#encounter")).to_contain_text("Ada's sheet waits for the GM's approval.")
    await aim(table, "ada", "Approve the sheet")
    await button(table, "Confirm: Approve the sheet").click()

    await button(table, "Start encounter").click()
    await submit(table, "Start")
    await aim(player, "ada", "Type initiative")
    await button(player, "Confirm: Type initiative").click()
    await expect(field(form, "Initiative")).to_be_focused()
    await player.keyboard.type("65")
    await submit(player, "Type initiative")
    await expect(table.locator(".order li small")).to_have_text(["65", "0"])
    await expect(overlay.locator(".phase")).to_have_text("Ada's turn")

    await button(table, "Effect").click()
    await fill(top_dialog(table), name="Shaken")
    await add_item(top_dialog(table), "Modifiers", name="to_hit", value=-10)
    await submit(table, "Add effect")
    await expect(card(overlay, "ada")).to_contain_text("Shaken")
    await expect(player.locator("#stage .odds")).to_contain_text("35% to hit")

    await player.get_by_label("Amount of Sanity").fill("6")
    await button(player, "Lower Sanity").dblclick()
    await expect(bar(overlay, "ada", "Sanity")).to_have_text("54/60")

    await table.get_by_label("Physical dice").check()
    await button(table, "Confirm: Attack: Pistol").click()
    await enter(table, 30, 7)
    await both_show(pages, "ghoul", "6/13")
    await button(table, "Call it: Miss on #8").click()
    await both_show(pages, "ghoul", "13/13")
    assert await visitor.barriers(player) == []


async def test_a_plug_ins_game_is_played_from_the_front_page_on(visitor, database, tmp_path):
    visitor.excuse(DIE_PROMPTS, REFUSED_PREVIEWS)
    server = Server(database)
    server.environment["PYTHONPATH"] = str(install_tutorial(tmp_path))
    with server:
        table = await visitor.open(f"{server.url}/#token={ADMIN_TOKEN}")
        await fill(table, name="The pit")
        await field(table, "Game").select_option("Brawl")
        await button(table, "Create").click()
        await ready(table)
        for name in ("Ann", "Bob"):
            await button(table, "Add character").click()
            await fill(top_dialog(table), name=name, grit=8)
            await submit(table, "Add")

        await table.get_by_label("Physical dice").check()
        await button(table, "Start encounter").click()
        await button(table, "Start").click()
        await enter(table, 6, 1)
        await table.locator('.target[data-key="bob"]').click()
        await expect(table.locator("#stage .odds")).to_contain_text("50% to hit")
        await button(table, "Confirm: Punch").click()
        await enter(table, 4, 3)
        await expect(health(table, "bob")).to_have_text("5/8")
        await expect(table.locator("#encounter h2")).to_have_text("Round 1 · Bob's turn")
        await expect(table.locator("#sheet .numbers")).to_have_text("1 Might")
        await table.close()
