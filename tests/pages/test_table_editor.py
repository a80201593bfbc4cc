"""The character editor: what it shows is what is saved."""

from pathlib import Path

from playwright.async_api import expect

from tests.pages.scenes import card, tavern
from tests.pages.tabletop import (
    REFUSED_PREVIEWS,
    add_item,
    button,
    dialogs_close,
    field,
    fill,
    pick,
    sit,
    submit,
    top_dialog,
)
from tests.rules.phil import book

PICTURE = Path(__file__).parents[2] / "docs/images/overlay.png"
HIDE = {"name": "Hide", "bands": [{"up_to": 4, "value": 1}]}


def group(form, name):
    return form.get_by_role("group", name=name, exact=True).last


async def unfold(form, heading):
    await form.locator(f'summary:text-is("{heading}")').click()


async def edit(table):
    await button(table, "Edit").click()
    return table.locator("dialog").first


def last_command(gm):
    command = gm.get(f"/actions/{gm.state()['seq']}")["command"]
    return {name: value for name, value in command.items() if name not in ("type", "character")}


async def test_a_player_builds_a_character_on_a_phone_and_esc_loses_nothing(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    table = await sit(visitor, phil.invite("player", "ann"), 390, 760)
    await button(table, "Add character").click()
    form, totals = table.locator("dialog").first, table.locator("dialog .outlook")
    in_the_book = "Courage Wisdom Intuition Charisma Agility Dexterity Strength Stamina Magic"
    await expect(form.locator("label > span")).to_have_text(["Name", *in_the_book.split()])
    await expect(form.get_by_role("checkbox")).to_have_count(0)
    await fill(form, name="Jak", wisdom=5)
    daggers = await pick(form, "Add to Skills", "Daggers")
    await table.keyboard.type("4")
    await field(daggers, "To PA").fill("1")
    await expect(field(daggers, "To AT")).to_have_value("3")
    await expect(totals).to_contain_text("5 / 21 attribute points4 / 30 skill points")

    heraldry = await pick(form, "Add to Skills", "Heraldry")
    await field(heraldry, "Kind").select_option("Knowledge")
    await expect(await pick(form, "Add to Weapons", "Dagger")).to_contain_text("AT -1, PA -2")
    await expect(button(form, "Customise Dagger")).to_have_count(0)
    await fill(form, **book.JAK["attributes"])
    await expect(totals).to_contain_text("21 / 21 attribute points4.5 / 34 skill points65 HP95 Mana")
    await expect(totals).to_contain_text("AT 10PA 7")

    for _ in range(5):
        await table.keyboard.press("Escape")
    await button(table, "Keep editing").click()
    await button(form, "Close").click()
    await button(table, "Keep editing").click()
    assert await form.evaluate("(form) => form.scrollWidth <= form.clientWidth")
    assert await visitor.barriers(table) == []
    await submit(table, "Add")
    assert phil["ann"]["attributes"] == book.JAK["attributes"]
    skills = [(skill["name"], skill["rank"], skill.get("at_ranks")) for skill in phil["ann"]["skills"]]
    assert skills == [("Daggers", 4, 3), ("Heraldry", 1, None)]
    await expect(button(table, "Add character")).to_have_count(0)


async def test_gear_is_swapped_customised_and_taken_off_and_mana_is_the_maximum(visitor, phil):
    visitor.excuse(REFUSED_PREVIEWS)
    tavern(phil).do("phil.grant", character="jak", mana=5)
    phil.do("set_bar", character="jak", bar="Mana", value=83)
    table = await sit(visitor, phil)
    await table.route("https://pictures.example/**", lambda route: route.fulfill(path=PICTURE))

    form = await edit(table)
    await submit(table, "Save")
    assert phil.state()["seq"] == 8

    await edit(table)
    await expect(await pick(form, "Swap Dagger", "Sword")).to_contain_text("thrust +4, slash +5, chop +5")
    await button(form, "Remove Robes").click()
    await unfold(form, "Level, mana and size")
    await expect(field(form, "Maximum mana")).to_have_attribute("placeholder", "100")
    await unfold(form, "Portrait and colour")
    await fill(form, maximum_mana=90, portrait="https://pictures.example/jak.png", colour="#336699")
    await submit(table, "Save")
    looks = {"portrait": "https://pictures.example/jak.png", "colour": "#336699"}
    assert last_command(phil) == {"weapons": ["Sword"], "armour": None, "mana": 90, **looks}
    assert (phil["jak"]["mana"], phil["jak"]["max_mana"], phil["jak"]["weapons"][0]["slash"]) == (83, 90, 5)

    await edit(table)
    await expect(field(form, "Maximum mana")).to_have_value("90")
    await button(form, "Customise Sword").click()
    await fill(group(form, "Weapons"), name="Axe", thrust="")
    await expect(button(form, "Use the catalogue's Axe")).to_be_visible()
    await button(form, "Clear Colour").click()
    await fill(form, maximum_mana="", portrait="")
    await submit(table, "Save")
    jak = phil["jak"]
    assert (jak["max_mana"], jak["portrait"], jak["colour"]) == (100, None, None)
    assert [jak["weapons"][0].get(part) for part in ("name", "thrust", "chop")] == ["Axe", None, 5]

    await edit(table)
    await fill(form, name="Nobody")
    await button(form, "Close").click()
    await submit(table, "Discard")
    await expect(card(table, "jak")).to_contain_text("Jak Snide")


async def test_whatever_is_cleared_on_a_rip_sheet_goes(visitor, rip):
    visitor.excuse(REFUSED_PREVIEWS)
    rip.do("rip.define", armour=[HIDE])
    sheet = {
        "abilities": {"strength": 5, "agility": 4},
        "skills": {"melee": 4, "climbing": 2},
        "weapons": ["Dagger", "Bow"],
        "armour": "Hide",
        "natural_defence": 6,
        "reactions": {"defence": "dodge"},
    }
    rip.do("rip.add_character", id="thrud", name="Thrud", **sheet)
    table = await sit(visitor, rip)
    await expect(table.locator("#sheet")).to_contain_text("Hide protects 1 on a location roll of 4 or less")

    form = await edit(table)
    await fill(form, strength="", agility="", natural_defence="")
    await button(form, "Remove Skills 2").click()
    await button(form, "+ Bow").click()
    await table.keyboard.type("3")
    await pick(form, "Swap Dagger", "Sword")
    await button(form, "Customise Sword").click()
    await fill(form, parry="")
    await button(form, "Remove Hide").click()
    await field(form, "Defence").select_option("Best")
    await submit(table, "Save")
    thrud = rip["thrud"]
    assert (thrud["abilities"]["strength"], thrud["abilities"].get("agility")) == (3, None)
    assert thrud["skills"] == {"melee": 4, "bow": 3}
    assert thrud["weapons"][0] == {"name": "Sword", "rating": 2, "strength": 3, "parry": None}
    assert [thrud[part] for part in ("ready", "armour", "natural_defence")] == [["Sword"], [], None]
    assert thrud["reactions"]["defence"] == "best"


async def test_a_template_shows_its_values_and_no_newcomer_takes_a_promised_id(visitor, server):
    visitor.excuse(REFUSED_PREVIEWS)
    gm = server.session("any")
    gm.invite("player", "ann", name="Ann's link")
    table = await sit(visitor, gm)
    form = top_dialog(table)
    await button(table, "Add NPC").click()
    await fill(form, name="Cave rat", HP=9)
    await add_item(form, "Values", name="ac", value=12)
    await add_item(form, "Values", name="stench", value=3)
    await form.get_by_label("Open").check()
    await form.get_by_label("Keep this sheet as a template").check()
    await submit(table, "Add")
    await expect(table.locator(".entry")).to_have_count(2)

    await button(table, "Add NPC").click()
    await fill(form, copies=2)
    await form.get_by_label("Hidden").check()
    await field(form, "Template").select_option("Cave rat")
    await expect(field(form, "HP")).to_have_value("9")
    await expect(form.get_by_label("Open")).to_be_checked()
    await form.get_by_label("Open").uncheck()
    await button(form, "Remove Values 2").click()
    await submit(table, "Add")
    _, *copies = gm.state()["characters"].values()
    made = [[rat[part] for part in ("name", "hidden", "open", "values")] for rat in copies]
    assert made == [[f"Cave rat {number}", True, False, {"ac": 12}] for number in (1, 2)]

    await button(table, "Add character").click()
    await fill(form, name="Ann", HP=10)
    await submit(table, "Add")
    assert "ann" not in gm.state()["characters"]
    await button(table, "Add character").click()
    await fill(form, name="Annika", HP=11)
    await add_item(form, "Values", name="luck", value=50)
    await field(form, "Played by").select_option("Ann's link")
    await submit(table, "Add")

    gm.do("damage", character="ann", amount=4)
    await expect(card(table, "ann")).to_contain_text("7/11")
    await button(table, "Edit").click()
    await expect(field(form, "HP")).to_have_value("11")
    await button(form, "Remove Values 1").click()
    await submit(table, "Save")
    assert (gm["ann"]["values"], gm["ann"]["hp"]) == ({}, 7)

    await button(table, "Override").click()
    await expect(form.locator(".fields label > span")).to_have_text(["HP left", "XP", "Reason"])
    await table.keyboard.press("Escape")
    await dialogs_close(table)
