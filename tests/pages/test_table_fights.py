"""Fights played through the table, while an overlay follows."""

from playwright.async_api import expect

from tests.pages.scenes import BLOW, card, health, tavern
from tests.pages.tabletop import (
    DIE_PROMPTS,
    REFUSED_PREVIEWS,
    add_to,
    aim,
    both_show,
    button,
    entry,
    field,
    open_command,
    overlay_of,
    pick,
    ready,
    sit,
    submit,
    throw,
    top_dialog,
)
from tests.rules.phil import book
from tests.servers import Server


async def test_the_rule_books_round_is_played_at_the_table(visitor, phil):
    visitor.excuse(DIE_PROMPTS, REFUSED_PREVIEWS)
    for command in [book.GARY, book.ACE | {"open": True}, book.JAK]:
        phil.do(command)
    table, _ = pages = await sit(visitor, phil), await overlay_of(visitor, phil)

    await table.get_by_label("Physical dice").check()
    await button(table, "Start encounter").click()
    await button(table, "Start").click()
    await table.get_by_label("Face", exact=True).fill("4 6 3 4 2 6")
    await submit(table, "Enter")
    await expect(table.locator("#encounter h2")).to_contain_text("Round 1 · Gary")

    await aim(table, "gary", "Thrust", "ace")
    await button(table, "Confirm: Thrust").click()
    prompts = await throw(table, 7, 16)
    assert prompts == ["Gary: roll a d20 for attack", "Ace: roll a d20 for defence"]
    await expect(card(table, "ace")).to_have_attribute("aria-pressed", "true")
    await button(table.locator("#encounter"), "End turn").click()
    await expect(card(table, "jak")).to_have_attribute("aria-pressed", "true")

    await aim(table, "jak", "Chop", "ace")
    [odds] = phil.preview(BLOW)["targets"]
    await expect(table.locator("#stage .odds")).to_contain_text(f"{odds['hit']:.0%} to hit")
    await button(table, "Confirm: Chop").click()
    await throw(table, 19, 4, 4)
    await both_show(pages, "ace", "52/65")
    await expect(entry(table, 7).locator(".die")).to_have_text(["19", "4", "4"])
    await expect(entry(table, 7)).to_contain_text("chop \N{MINUS SIGN}5")

    await button(table, "Call a critical: \N{MULTIPLICATION SIGN}4 on #7").click()
    await both_show(pages, "ace", "13/65")
    await expect(entry(table, 7).locator(".verdict")).to_have_text("Critical")
    for correction in ("amend", "revised"):
        assert correction not in (await table.locator("#log").text_content()).replace("Amend", "")

    await button(table, "Undo #7").click()
    await expect(top_dialog(table)).to_contain_text("HP 13 → 65")
    await submit(table, "Undo")
    await both_show(pages, "ace", "65/65")
    await expect(entry(table, 7).locator(".chip")).to_have_text("undone")


async def test_a_fight_in_rip_is_played_from_an_empty_table(visitor, rip):
    visitor.excuse(DIE_PROMPTS, REFUSED_PREVIEWS)
    table, _ = pages = await sit(visitor, rip), await overlay_of(visitor, rip)

    for opener, name, weapon in [("Add character", "Thrud", "Sword"), ("Add NPC", "Orc", "Axe")]:
        await button(table, opener).click()
        form = top_dialog(table)
        await field(form, "Name").fill(name)
        await field(form, "Strength").fill("5")
        await add_to(form, "Skills", "melee", "4")
        await pick(form, "Add to Weapons", weapon)
        await submit(table, "Add")
    _, orc = rip.state()["characters"]
    assert "orc" not in orc, "An NPC's id would outlast a disguise."
    assert [rip[orc][part] for part in ("npc", "skills", "ready")] == [True, {"melee": 4}, ["Axe"]]
    await button(table, "Start encounter").click()
    await submit(table, "Start")
    await table.get_by_label("Physical dice").check()

    await aim(table, orc, "Strike: Axe", "thrud")
    await button(table, "Confirm: Strike: Axe").click()
    await throw(table, 6, 5, 3, 2)
    await both_show(pages, "thrud", "2/3")
    await expect(table.locator("#encounter")).to_contain_text("Waiting for Thrud.")

    await button(table.locator("#log"), "Undo").click()
    await submit(table, "Undo")
    await both_show(pages, "thrud", "3/3")
    await button(table.locator("#log"), "Redo").click()
    await submit(table, "Redo")
    await both_show(pages, "thrud", "2/3")

    await button(table, "Next round").click()
    await expect(table.locator("#encounter h2")).to_have_text("Round 2 · Declarations")
    await card(table, "thrud").click()
    await field(await open_command(table, "Set reactions"), "Defence").select_option("Ask")
    await submit(table, "Set reactions")
    await aim(table, orc, "Strike: Axe")
    await button(table, "Confirm: Strike: Axe").click()
    await expect(table.locator("#encounter")).to_contain_text("Orc attacks Thrud. Waiting for Thrud.")
    await button(table, "Dodge").click()
    await button(table, "Confirm: Dodge").click()
    await throw(table, 2)
    await expect(table.locator(".entry .verdict").first).to_have_text("Miss")

    await button(table, "End encounter").click()
    await expect(table.locator("#encounter h2")).to_have_text("No encounter")


async def test_play_goes_on_through_a_restart_of_the_server(visitor, database):
    visitor.excuse_outage()
    visitor.excuse(REFUSED_PREVIEWS)
    with Server(database) as server:
        gm = tavern(server.session("phil"))
        table, _ = pages = await sit(visitor, gm), await overlay_of(visitor, gm)
        await both_show(pages, "jak", "65/65")
        await button(table, "Damage").click()
        await field(top_dialog(table), "Amount").fill("7")

        server.kill()
        await expect(table.locator("#connection")).to_have_text("Reconnecting…")
        server.start()
        gm.do(BLOW)
        await submit(table, "Damage")
        await ready(table)
        await both_show(pages, "ace", "52/65")
        await both_show(pages, "jak", "58/65")
        await expect(table.locator(".entry")).to_have_count(8)


async def test_a_target_is_remembered_until_it_falls(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil))
    duel = table.locator(".duel")
    await aim(table, "jak", "Thrust", "ace")
    await aim(table, "jak", "Cast Frenzy", "jak")
    await table.reload()
    await expect(duel).to_contain_text("Jak Snide → Ace")
    phil.do("damage", character="ace", amount=66)
    await expect(duel).to_contain_text("Jak Snide → Gary")


async def test_a_double_click_is_one_blow(visitor, phil):
    table = await sit(visitor, tavern(phil))
    await button(table, "Confirm: Thrust").dblclick(delay=150)
    await expect(entry(table, 7)).to_be_visible()
    await table.get_by_label("Dice", exact=True).fill("2d6+3")
    await button(table, "Roll").click()
    await expect(entry(table, 8)).to_contain_text("2d6+3")


async def test_the_gm_is_asked_before_a_rule_is_overruled(visitor, phil):
    visitor.excuse("status of 409")
    tavern(phil).do("damage", character="ace", amount=66)
    table = await sit(visitor, phil)
    await aim(table, "ace", "Thrust (not now)")
    await button(table, "Confirm: Thrust").click()
    await expect(top_dialog(table)).to_contain_text("Ace is down")
    await submit(table, "Overrule")
    await expect(entry(table, 8)).to_be_visible()
    assert phil.get("/actions/8")["command"]["overrule"]


async def test_an_amendment_is_previewed_and_keeps_its_dice(visitor, phil):
    tavern(phil).do(BLOW)
    table = await sit(visitor, phil)
    await button(table, "Amend #7").click()
    await field(top_dialog(table), "Target").select_option("Gary")
    await button(table, "Preview").click()
    await expect(top_dialog(table).locator("ins")).to_contain_text("Jak Snide hits Gary")
    assert phil["gary"]["hp"] == 70
    await submit(table, "Amend")
    await expect(health(table, "gary")).to_have_text("57/70")
    await expect(entry(table, 7).locator(".die")).to_have_text(["19", "4", "4"])
    await expect(entry(table, 7).locator("details")).to_contain_text("Jak Snide hits Ace")


async def test_an_undo_names_the_later_actions_that_fall_with_it(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil))
    await button(table, "Undo #3").click()
    await expect(top_dialog(table).locator("li.fault b")).to_have_text(["#4", "#5", "#6"])
    await submit(table, "Undo, and undo the conflicts")
    await expect(card(table, "ace")).to_have_count(0)


async def test_the_gm_sees_what_hangs_on_a_new_die_and_throws_it(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    tavern(phil).do(BLOW, faces=[4])
    table = await sit(visitor, phil)
    await button(table, "Amend #7").click()
    await field(top_dialog(table), "Style").select_option("Thrust")
    await button(table, "Preview").click()
    dialog = top_dialog(table)
    await expect(dialog).to_contain_text("Action #7 needs a new d6 for damage, rolled by Jak Snide.")
    await expect(dialog.locator("li", has_text="HP 65 →")).to_contain_text("on middling dice")
    await field(dialog, "Your own dice").fill("7")
    await expect(dialog).to_contain_text("7 is not a face of a d6")
    await field(dialog, "Your own dice").fill("6")
    await expect(dialog.locator("li", has_text="HP 65 →")).to_have_text("Ace HP 65 → 56, now hurt")
    assert await visitor.barriers(table) == []
    await submit(table, "Amend")
    await expect(health(table, "ace")).to_have_text("56/65")


async def test_undoing_the_end_of_a_round_offers_a_rewind(visitor, phil):
    tavern(phil).do("phil.end_turn")
    phil.do(book.GARY_THRUSTS)
    table = await sit(visitor, phil)
    await button(table, "Undo #7").click()
    await button(top_dialog(table), "Rewind to #6").click()
    await expect(table.locator("dialog")).to_have_count(2)
    await submit(table, "Rewind")
    await expect(table.locator("#encounter h2")).to_contain_text("Round 1")
