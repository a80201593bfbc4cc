"""The overlay, as a browser source shows it."""

import re
from itertools import combinations, product

import pytest
from playwright.async_api import expect

from tests.pages.scenes import BLOW, GARBLED, MARKUP, card, health, link, marked_up, random_game, tavern
from tests.rules.phil import book
from tests.servers import Server

# Notes each change in what is on air: the roll's beat, its verdict, and Ace's health.
RECORDER = """() => {
  window.aired = [];
  const text = (selector) => document.querySelector(selector)?.textContent ?? null;
  const note = () => {
    const beat = document.querySelector(".throw")?.dataset.beat ?? null;
    const now = [beat, text(".verdict"), text('.card[data-key="ace"] .figures')];
    if (String(now) !== String(aired.at(-1))) aired.push(now);
  };
  const everything = {subtree: true, childList: true, attributes: true, characterData: true};
  new MutationObserver(note).observe(document, everything);
}"""


@pytest.fixture
def gm(phil):
    return tavern(phil)


async def on_air(visitor, seat, width=800, height=600, **settings):
    """The overlay, recorded from before its first frame."""
    page = await visitor.open("about:blank", width, height)
    await page.add_init_script(f"({RECORDER})()")
    await page.goto(link("overlay", seat, **settings))
    await page.locator(".card, .banner").first.wait_for(state="attached")
    return page


async def aired(page):
    return [tuple(shown) for shown in await page.evaluate("aired") if any(shown)]


async def test_a_blow_shows_the_dice_then_the_outcome_then_the_bar(visitor, gm):
    page = await on_air(visitor, gm.invite("spectator"), pace=6)
    gm.do(BLOW)
    await page.wait_for_function("() => aired.length > 3 && !aired.at(-1)[0]")
    assert await aired(page) == [
        (None, None, "65/65"),
        ("dice", None, "65/65"),
        ("outcome", "Hit", "65/65"),
        ("outcome", "Hit", "52/65"),
        (None, None, "52/65"),
    ]


async def test_the_damage_dice_wait_for_the_outcome(visitor, gm):
    page = await on_air(visitor, gm, pace=0.01)
    gm.do(BLOW)
    await expect(page.locator(".die")).to_have_text(["19"])


async def test_a_reload_replays_nothing(visitor, gm):
    page = await on_air(visitor, gm)
    gm.do(BLOW)
    await expect(page.locator(".throw")).to_be_visible()
    await page.reload()
    gm.do("damage", character="ace", amount=2)
    await expect(health(page, "ace")).to_have_text("50/65")
    assert {beat for beat, _, _ in await aired(page)} == {None}


async def test_an_undo_cuts_the_blow_short_and_corrects_the_bar(visitor, gm):
    gm.do("damage", character="ace", amount=5)
    page = await on_air(visitor, gm, pace=0.01)
    gm.do(BLOW)
    await expect(page.locator(".throw")).to_be_visible()
    gm.do("undo")
    gm.do("undo")
    await expect(health(page, "ace")).to_have_text("65/65")
    await expect(page.locator(".throw")).to_have_count(0)
    assert not any(verdict for _, verdict, _ in await aired(page))


async def test_a_critical_called_afterwards_reads_as_a_critical(visitor, gm):
    blow = gm.do(BLOW)
    page = await on_air(visitor, gm, pace=6)
    gm.do("amend", seq=blow["seq"], command=blow["command"] | {"critical": 4})
    await expect(health(page, "ace")).to_have_text("13/65")
    assert (await aired(page))[1:3] == [("outcome", "Critical", "52/65"), ("outcome", "Critical", "13/65")]


async def test_a_pile_of_rolls_is_skipped(visitor, gm):
    page = await on_air(visitor, gm, pace=0.01)
    for _ in range(10):
        gm.do("roll", dice="1d6")
        gm.do("damage", character="ace", amount=1)
    # At this pace one roll takes minutes, yet the bar is never more than three rolls behind.
    await expect(health(page, "ace")).to_have_text(re.compile(r"5[5-8]/65"))


async def test_a_hidden_tab_keeps_up_without_its_timers(visitor, gm):
    page = await on_air(visitor, gm)
    await page.evaluate("() => { window.setTimeout = () => 0 }")
    gm.do(BLOW)
    await expect(page.locator(".throw")).to_be_visible()
    await page.evaluate("""() => {
      Object.defineProperty(document, "hidden", {value: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }""")
    await expect(health(page, "ace")).to_have_text("52/65")
    gm.do(BLOW)
    await expect(health(page, "ace")).to_have_text("39/65")
    await expect(page.locator(".throw")).to_have_count(0)


async def test_it_holds_its_picture_through_a_crash_and_then_catches_up(visitor, database):
    visitor.excuse_outage()
    with Server(database) as server:
        gm = tavern(server.session("phil"))
        page = await on_air(visitor, gm.invite("spectator"), pace=6)
        picture = await page.inner_text("body")
        async with page.expect_event("websocket"):
            server.kill()
        assert await page.inner_text("body") == picture
        server.start()
        gm.do(BLOW)
        await expect(health(page, "ace")).to_have_text("52/65")


async def test_a_revoked_or_wrong_token_leaves_the_screen_blank(visitor, gm):
    audience = gm.invite("spectator")
    page = await on_air(visitor, audience)
    assert audience.token not in await page.content()
    gm.request("DELETE", f"/tokens/{audience.token_id}")
    await expect(page.locator("body")).to_have_text("")

    visitor.excuse("status of 401")
    async with page.expect_response(lambda response: response.status == 401):
        await page.goto(link("overlay", audience, **{"from": 1}))
    await expect(page.locator("body")).to_have_text("")


async def test_even_a_gms_token_airs_only_what_the_audience_may_see(visitor, gm):
    gm.do(book.HUMAN, hidden=True)
    gm.do("join_encounter", characters=["human"])
    page = await on_air(visitor, gm, pace=6)
    gm.do("roll", dice="1d20", visibility="gm")
    gm.do("damage", character="gary", amount=40)
    await expect(card(page, "gary")).to_contain_text("badly hurt")
    assert not re.search(r"\d", await card(page, "gary").inner_text())
    assert "Human" not in await page.content()
    assert {beat for beat, _, _ in await aired(page)} == {None}


async def test_experience_and_levels_are_announced(visitor, gm):
    page = await on_air(visitor, gm, pace=0.01)
    gm.do("award_xp", characters=["jak"], amount=1000, reason="mercy")
    await expect(page.locator(".award")).to_have_text(["+1000 XPJak Snidemercy", "Level 2Jak Snide"])


async def test_rip_shows_its_step_and_its_wounds(visitor, rip):
    rip.do("rip.add_character", id="thrud", name="Thrud", abilities={"mana": 4})
    rip.do("start_encounter", characters=["thrud"])
    page = await on_air(visitor, rip)
    await expect(page.locator(".phase")).to_have_text("Declarations")
    rip.do("rip.next_step")
    rip.do("damage", character="thrud", amount=2)
    await expect(page.locator(".phase")).to_have_text("Movement and attacks")
    await expect(card(page, "thrud")).to_contain_text(re.compile("seriously wounded.*Mana4/4.*bleeding"))


async def test_the_address_chooses_the_widgets_and_the_theme(visitor, gm):
    page = await on_air(visitor, gm, widgets="party", **{"--panel": "%23003366"})
    await expect(page.locator("section:visible")).to_have_id("party")
    await expect(card(page, "jak")).to_have_css("background-color", "rgb(0, 51, 102)")
    for clear in ("html", "body"):
        await expect(page.locator(clear)).to_have_css("background-color", "rgba(0, 0, 0, 0)")


async def test_a_highlight_plays_its_range_and_no_more(visitor, gm):
    first = gm.do(BLOW)["seq"] + 1
    gm.do(BLOW)
    gm.do(BLOW)
    page = await on_air(visitor, gm, pace=6, **{"from": first, "to": first})
    await page.wait_for_function("() => aired.length > 3 && !aired.at(-1)[0]")
    shown = await aired(page)
    assert (shown[0][2], shown[-1][2]) == ("52/65", "39/65")
    assert [beat for beat, _, _ in shown].count("dice") == 1


async def test_markup_stays_text(visitor, phil):
    marked_up(phil)
    parts = {
        5: [".card .name", ".chip", ".banner li", ".cast", ".working"],
        6: [".award .name", ".award small"],
    }
    for seq, selectors in parts.items():
        page = await on_air(visitor, phil, pace=0.01, **{"from": seq})
        for selector in selectors:
            await expect(page.locator(selector).first).to_contain_text(MARKUP)
        await expect(page.locator("img")).to_have_count(0)


async def assert_it_fits_once_it_shows(page, selector):
    measured = await page.wait_for_function(
        """(selector) => {
          for (const animation of document.getAnimations()) animation.finish();
          const boxes = [...document.querySelectorAll("section > *")].map((it) => it.getBoundingClientRect());
          return document.querySelector(selector) && boxes.map((box) => box.toJSON());
        }""",
        arg=selector,
    )
    boxes, screen = await measured.json_value(), page.viewport_size
    for box in boxes:
        assert 0 <= box["left"] < box["right"] <= screen["width"]
        assert 0 <= box["top"] < box["bottom"] <= screen["height"]
    for a, b in combinations(boxes, 2):
        apart = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert apart or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


@pytest.mark.parametrize("size", [(800, 600), (1920, 1080)])
async def test_a_crowd_with_long_names_fits_the_screen(visitor, phil, size):
    name = "Sir Reginald Featherstonehaugh the Unready"
    phil.do(book.JAK, name=name, copies=8)
    phil.do(book.ACE, name=name, open=True, copies=12)
    everyone = [*phil.state()["characters"]]
    heroes, foes = everyone[:8], everyone[8:]
    phil.do("start_encounter", characters=everyone)
    for character, effect in product(everyone, ["Blessed by the river god", "Soaked to the skin"]):
        phil.do("add_effect", character=character, name=effect)
    page = await on_air(visitor, phil, *size)
    phil.do("phil.cast", caster=heroes[0], spell="Gigra", targets=foes, faces=[20, *[1] * 12, 6, 6, 6])
    await assert_it_fits_once_it_shows(page, ".toll")
    phil.do("award_xp", characters=heroes, amount=1000, reason=name)
    await assert_it_fits_once_it_shows(page, ".award")


@pytest.mark.parametrize("system", ["phil", "rip", "any"])
async def test_a_random_game_never_garbles_the_screen(visitor, server, system):
    gm = random_game(server, system)
    page = await on_air(visitor, gm)
    screens = await page.evaluate(
        """async ([token, id]) => {
          const {Rollbook} = await import("/client.js");
          const {loadReel} = await import("/web/shared/reel.js");
          const {drawAwards, drawRoll, drawState} = await import("/web/overlay/widgets.js");
          const {moments} = await loadReel(new Rollbook({token}).session(id, "spectator"), 0, 250);
          return moments.map((moment) => {
            drawState(moment.state), drawRoll(moment, "outcome"), drawAwards(moment);
            return document.body.innerHTML;
          });
        }""",
        [gm.token, gm.session],
    )
    assert len(screens) > 50
    assert [screen for screen in screens if re.search(GARBLED, screen)] == []
