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
    enter,
    entry,
    field,
    fill,
    open_command,
    overlay_of,
    pick,
    pick_move,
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
    await expect(table.locator("#confirm")).to_be_disabled()
    # Passive defence is SPD 3. A parry adds melee 4 and 1 for the sword, and a dodge (SPD + melee) / 2.
    answers = table.locator("#answers button")
    await expect(answers).to_contain_text(["Parry defence 8", "Dodge defence 6", "Stand defence 3"])
    assert await visitor.barriers(table) == []
    await answers.nth(1).click()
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


async def test_a_target_is_remembered_until_it_falls_and_is_never_a_friend_by_default(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil))
    duel = table.locator(".duel")
    await aim(table, "jak", "Thrust", "ace")
    await aim(table, "jak", "Cast Frenzy", "jak")
    await table.reload()
    await expect(duel).to_contain_text("Jak Snide → Ace")
    phil.do("damage", character="ace", amount=66)
    await expect(duel).to_contain_text("Jak Snide → Gary")

    phil.do(book.JAK, id="ann", name="Ann")
    phil.do("join_encounter", characters=["ann"])
    await pick_move(table, "Cast Gra")
    await table.get_by_label("Several targets").check()
    await table.locator('.target[data-key="ace"]').click()
    await expect(duel).to_contain_text("Jak Snide → 2 targets")
    assert await visitor.barriers(table) == []
    await pick_move(table, "Cast Frenzy")
    await expect(duel).to_contain_text("Jak Snide → Jak Snide")
    await expect(table.get_by_label("Several targets")).to_have_count(0)
    await pick_move(table, "Cast Gigra")
    await expect(table.get_by_label("Several targets")).not_to_be_checked()

    phil.do("damage", character="gary", amount=71)
    await expect(table.locator(".commit")).to_contain_text("Pick a target.")
    await expect(table.locator("#confirm")).to_be_disabled()


async def test_a_double_click_is_one_blow_or_one_roll(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, tavern(phil))
    await button(table, "Confirm: Thrust").dblclick(delay=150)
    await expect(entry(table, 7)).to_be_visible()
    await table.get_by_label("Dice", exact=True).fill("2d6+3")
    await button(table.locator("#dice"), "Roll").dblclick(delay=150)
    await expect(entry(table, 8)).to_contain_text("2d6+3")
    assert phil.do("note", text="Enough.")["seq"] == 9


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
    await expect(field(top_dialog(table), "Faces")).to_have_value("19 4 4")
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


async def test_a_full_table_keeps_the_move_its_odds_and_the_newest_roll_in_sight(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    tavern(phil).do(book.GARY, id="bones", name="Skeleton warrior of the sunken crypt", copies=9)
    phil.do("end_encounter")
    table = await sit(visitor, phil, 1280, 800)
    await button(table, "Start encounter").click()
    async with table.expect_response("**/previews") as previewed:
        await fill(top_dialog(table), name="The crypt")
    assert (await previewed.value).ok
    await submit(table, "Start")
    await aim(table, "jak", "Cast Foi", "bones-9")
    await expect(table.locator(".duel")).to_contain_text("Skeleton warrior of the sunken crypt 9")
    for part in ("#confirm", "#stage .odds", ".duel .copy"):
        await expect(table.locator(part)).to_be_in_viewport(ratio=1)

    await entry(table, 1).scroll_into_view_if_needed()
    await expect(entry(table, phil.do("note", text="A door opens.")["seq"])).to_be_in_viewport()
    await table.locator("#log ol").hover()
    await table.mouse.wheel(0, 5000)
    await expect(entry(table, 1)).to_be_in_viewport()
    missed = phil.do("note", text="It shuts.")["seq"]
    await button(table, "Back to the newest").click()
    await expect(entry(table, missed)).to_be_in_viewport()


async def test_an_extra_strike_a_test_and_a_clash_are_to_hand(visitor, rip):
    visitor.excuse(DIE_PROMPTS, REFUSED_PREVIEWS)
    for who in ("ann", "bob", "orc"):
        rip.do(
            "rip.add_character",
            id=who,
            name=who.title(),
            npc=who == "orc",
            skills={"melee": 3},
            weapons=["Sword"],
        )
    rip.do("start_encounter", characters=["ann", "bob", "orc"])
    table = await sit(visitor, rip)
    await expect(table.locator(".commit")).to_contain_text("This ends the round's declarations")
    rip.do("rip.set_reactions", character="orc", defence="ask")
    await button(table, "Confirm: Strike: Sword").click()
    await table.get_by_label("Physical dice").check()
    await button(table, "Stand defence 3").click()
    await enter(table, 6, 2, 3, 1, 5)
    await table.get_by_label("Physical dice").uncheck()
    await expect(table.locator("#encounter")).to_contain_text("Ann may strike again.")
    await expect(table.locator("#stage [aria-pressed=true]").first).to_have_text("Strike: Sword extra strike")
    await expect(table.locator(".duel")).to_contain_text("Ann → Orc")

    await pick_move(table, "Test melee")
    await button(table, "Confirm: Test melee").click()
    await expect(entry(table, 8).locator(".roll")).to_contain_text("melee +3")
    await button(table, "Commands").click()
    await field(table, "Find a command").fill("clash")
    await expect(table.locator(".palette b")).to_have_text(["Attacks"])
