"""The replay."""

import re

import pytest
from playwright.async_api import expect

from tests.pages.scenes import BLOW, GARBLED, MARKUP, card, health, link, marked_up, random_game, tavern
from tests.rules.phil import book
from tests.servers import Seat, Server


def brawl(gm):
    """Ace has 65 HP up to action 6, then 52, 39 and, after an undo, 52. Action 10 ends the fight."""
    tavern(gm)
    for command in (BLOW, BLOW, "undo", "end_encounter"):
        gm.do(command)
    gm.do("note", text="Morning comes.")
    return gm


@pytest.fixture(scope="module")
def gm(server):
    return brawl(server.session("phil"))


async def replay(visitor, seat, width=1280, **settings):
    page = await visitor.open(link("replay", seat, **settings), width)
    await expect(page.locator("#position")).not_to_be_empty()
    return page


def press(page, name):
    return page.get_by_role("button", name=name, exact=True).click()


async def test_scrubbing_shows_each_moment_as_it_was(visitor, gm):
    page = await replay(visitor, gm)
    await expect(page.locator("#action")).to_contain_text("Morning comes.")
    for seq, hp in [(8, 39), (6, 65), (9, 52), (7, 52)]:
        await page.get_by_label("Position").fill(str(seq))
        await expect(page.locator(".byline")).to_contain_text(f"Action {seq} ")
        await expect(health(page, "ace")).to_have_text(f"{hp}/65")
    await expect(page.locator(".die")).to_have_text(["19", "4", "4"])
    await page.get_by_label("Position").fill("0")
    await expect(page.locator(".card")).to_have_count(0)


async def test_the_address_keeps_the_place_and_loses_the_token(visitor, gm):
    page = await replay(visitor, gm, at=7)
    await page.keyboard.press("ArrowRight")
    await expect(page).to_have_url(re.compile(r"#at=8$"))
    await page.reload()
    await expect(health(page, "ace")).to_have_text("39/65")
    await page.evaluate("location.hash = 'at=6'")
    await expect(health(page, "ace")).to_have_text("65/65")


async def test_a_fight_plays_from_its_start_and_stops_at_its_end(visitor, gm):
    page = await replay(visitor, gm)
    await page.get_by_label("Show").select_option(label="The tavern")
    await expect(page.locator("#position")).to_have_text("3 of 10")
    await page.get_by_label("Speed").select_option("8")
    await press(page, "Play")
    await expect(page.locator("#action")).to_contain_text("The encounter ends")
    await expect(page.locator(".play")).to_have_text("Play")
    await expect(page.locator("#position")).to_have_text("10 of 10")


async def test_the_chart_follows_health_and_a_click_on_it_seeks(visitor, gm):
    page = await replay(visitor, gm, fight=4)
    line = await page.get_by_role("img", name="Ace: unhurt at first").locator(".line").get_attribute("d")
    assert [round(65 * (1 - float(y))) for y in re.findall(r"V([\d.]+)", line)] == [*[65] * 4, 52, 39, 52, 52]
    plot = page.locator(".plot")
    await plot.click(position={"x": (await plot.bounding_box())["width"] * 5.5 / 8, "y": 40})
    await expect(health(page, "ace")).to_have_text("39/65")


async def test_the_audience_steps_over_secrets(visitor, phil):
    tavern(phil).do(book.HUMAN, hidden=True)
    phil.do("roll", dice="1d20", visibility="gm")
    phil.do(BLOW)
    page = await replay(visitor, phil, at=8)
    await expect(card(page, "human")).to_be_visible()
    await expect(health(page, "gary")).to_have_text("70/70")

    async with page.expect_event("load"):
        await page.get_by_label("View as").select_option(label="Audience")
    await expect(page.locator(".byline")).to_contain_text("Action 6 ")
    assert "Human" not in await page.content()
    await expect(health(page, "gary")).to_have_count(0)
    for button, seq in [("Step forward", 9), ("Step back", 6), ("Step back", 5)]:
        await press(page, button)
        await expect(page.locator("#position")).to_have_text(f"{seq} of 9")


async def test_it_follows_new_actions_from_the_end_and_holds_any_other_place(visitor, phil):
    page = await replay(visitor, phil)
    await expect(page.locator("#action")).to_contain_text("Nothing has happened yet.")
    tavern(phil).do(BLOW)
    await expect(health(page, "ace")).to_have_text("52/65")
    await expect(page.get_by_role("button", name="Highlight")).to_be_visible()

    await page.get_by_label("Show").select_option(label="The tavern")
    phil.do(BLOW)
    await expect(page.locator("#position")).to_have_text("3 of 8")
    await press(page, "To the end")
    await expect(health(page, "ace")).to_have_text("39/65")
    for command in ("undo", "end_encounter"):
        phil.do(command)
    phil.do("roll", dice="1d77")
    await expect(page.locator("#action")).to_contain_text("The encounter ends")
    await expect(page.locator("#position")).to_have_text("10 of 10")

    # What the GM makes secret afterwards leaves a replay that is already open.
    players = await replay(visitor, phil.invite("player", "jak"))
    await expect(players.locator("#action")).to_contain_text("1d77")
    phil.do("amend", seq=11, command={"type": "roll", "dice": "1d77", "visibility": "gm"})
    phil.do("note", text="Morning comes.")
    await expect(players.locator("#action")).to_contain_text("Morning comes.")
    await players.get_by_label("Position").fill("11")
    await expect(players.locator(".byline")).to_contain_text("Action 10 ")


async def test_a_long_session_is_read_a_reel_at_a_time_and_no_step_is_lost(visitor, phil):
    visitor.excuse("status of 500")
    phil.do(book.ACE, stat_line=book.ACE["stat_line"] | {"hp": 600})
    for _ in range(519):
        phil.do("damage", character="ace", amount=1)
    page = await replay(visitor, phil)
    await expect(page.locator("#chart")).to_contain_text("Actions 501 to 520")

    await page.route("**/actions?*", lambda route: route.fulfill(status=500))
    await page.get_by_label("Position").fill("100")
    await expect(page.locator("#toast")).to_contain_text("500")
    await press(page, "Fork from here")
    await expect(page.get_by_role("dialog")).to_contain_text("goes on from action 520.")
    await press(page, "Close")
    await expect(page.get_by_label("Position")).to_have_value("520")
    await page.unroute_all()

    for seq in (400, 10, 248):
        await page.get_by_label("Position").fill(str(seq))
    await expect(page.locator("#chart")).to_contain_text("Actions 1 to 250")
    quickly = (
        "(keys) => keys.forEach((key) => document.body.dispatchEvent(new KeyboardEvent('keydown', key)))"
    )
    for keys, seq in [(["ArrowRight"] * 6, 254), (["End", *["ArrowLeft"] * 25], 495)]:
        await page.evaluate(quickly, [{"key": key, "bubbles": True} for key in keys])
        await expect(health(page, "ace")).to_have_text(f"{601 - seq}/600")


async def test_a_seek_during_an_outage_lands_once_the_server_is_back(visitor, database):
    visitor.excuse_outage()
    with Server(database) as server:
        page = await replay(visitor, brawl(server.session("phil")))
        server.kill()
        await page.get_by_label("Show").select_option(label="The tavern")
        server.start()
        await expect(health(page, "ace")).to_have_text("65/65")


async def test_a_highlight_is_an_overlay_link_with_an_audiences_token(visitor, gm):
    page = await replay(visitor, gm, at=8)
    await press(page, "Highlight")
    await page.get_by_label("To action").fill("7")
    await press(page, "Make the link")
    await expect(page.get_by_role("alert")).to_have_text("The highlight ends before it begins.")
    await page.get_by_label("To action").fill("8")
    await press(page, "Make the link")
    address = await page.get_by_label("Overlay link").input_value()
    token = re.search(r"token=([^&]+)&from=8&to=8$", address)[1]
    assert Seat(gm.server, gm.session, token).get("")["you"]["role"] == "spectator"
    assert await visitor.barriers(page) == []

    gm.request("DELETE", f"/tokens/{Seat(gm.server, gm.session, token).get('')['you']['id']}")
    await press(page, "Make the link")
    await expect(page.get_by_label("Overlay link")).not_to_have_value(address)
    overlay = await visitor.open(f"{await page.get_by_label('Overlay link').input_value()}&pace=6")
    # Action 8 has since been undone, so Ace stands as the first blow left him.
    await expect(health(overlay, "ace")).to_have_text("52/65")


async def test_a_fork_goes_on_from_the_moment_on_show(visitor, gm):
    page = await replay(visitor, gm, at=8)
    await press(page, "Fork from here")
    await page.get_by_label("Name").fill("What if")
    async with page.expect_event("framenavigated", lambda frame: "/table/" in frame.url) as arrival:
        await press(page, "Fork")
    session, token = re.search(r"/table/(\w+)#token=(.+)", (await arrival.value).url).groups()
    fork = Seat(gm.server, session, token)
    assert (fork.get("")["name"], fork["ace"]["hp"], gm["ace"]["hp"]) == ("What if", 39, 52)


async def test_a_player_is_offered_no_fork_and_no_link_that_would_carry_their_token(visitor, gm):
    page = await replay(visitor, gm.invite("player", "jak"))
    await expect(health(page, "jak")).to_be_visible()
    await expect(page.locator("#takeaways")).to_be_empty()


async def test_a_wrong_token_is_explained(visitor, phil):
    visitor.excuse("status of 401")
    page = await visitor.open(link("replay", phil, token="wrong"))
    await expect(page.get_by_role("heading", name="This session cannot be opened")).to_be_visible()


async def test_markup_stays_text(visitor, phil):
    page = await replay(visitor, marked_up(phil), at=5)
    for part in (".card .name", ".chip", ".cast", ".working", ".names", "#action h2", "#chapters"):
        await expect(page.locator(part).first).to_contain_text(MARKUP)
    await expect(page.locator("main img, nav img")).to_have_count(0)


@pytest.mark.parametrize("width", [390, 1280])
async def test_with_twelve_long_names_the_action_and_the_controls_are_in_sight(visitor, phil, width):
    tavern(phil).do(book.HUMAN, name="Skeleton Warrior of the Barrow King's Guard", copies=9)
    phil.do(BLOW)
    page = await replay(visitor, phil, width)
    await expect(page.locator(".card")).to_have_count(12)
    for part in ("#action .cast", "#action .prose", ".byline", ".play", "#scrubber"):
        await expect(page.locator(part)).to_be_in_viewport(ratio=1)
    if width > 390:
        for each in await page.locator(".card").all():
            await expect(each).to_be_in_viewport(ratio=0.99)
    assert await visitor.barriers(page) == []
    assert await page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("system", ["phil", "rip", "any"])
async def test_a_random_game_never_garbles_the_page(visitor, server, system):
    page = await replay(visitor, random_game(server, system))
    screens = await page.get_by_label("Position").evaluate("""async (slider) => {
      const screens = [];
      for (let seq = 0; seq <= slider.max; seq++) {
        slider.value = seq;
        await slider.oninput();
        screens.push(document.querySelector("main").innerHTML);
      }
      return screens;
    }""")
    assert len(screens) > 50
    assert [screen for screen in screens if re.search(GARBLED, screen)] == []
