"""The overlay, as a browser source shows it."""

import re

import pytest
from playwright.async_api import expect

from tests.pages.airing import (
    PURPOSE,
    SHEETS,
    SKELETON,
    SKELETONS,
    full_table,
    layout_faults,
    play_out,
    restyle,
    stepped,
)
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
    for widgets, shown in {"Party,%20foes,,": ["party", "foes"], "none": []}.items():
        await page.goto("about:blank")
        await page.goto(link("overlay", gm, widgets=widgets))
        await card(page, "jak").wait_for(state="attached")
        assert await page.locator("section:visible").evaluate_all("(all) => all.map(({id}) => id)") == shown


async def test_a_highlight_plays_its_range_and_no_more(visitor, gm):
    first = gm.do(BLOW)["seq"] + 1
    gm.do(BLOW)
    gm.do(BLOW)
    page = await on_air(visitor, gm, pace=6, **{"from": first, "to": first})
    await page.wait_for_function("() => aired.length > 3 && !aired.at(-1)[0]")
    shown = await aired(page)
    assert (shown[0][2], shown[-1][2]) == ("52/65", "39/65")
    assert [beat for beat, _, _ in shown].count("dice") == 1


async def test_a_highlight_plays_the_story_as_it_stands(visitor, gm):
    undone = gm.do(BLOW)["seq"]
    blow = gm.do(BLOW)
    gm.do("undo", seq=undone)
    call = gm.do("amend", seq=blow["seq"], command=blow["command"] | {"critical": 4})["seq"]
    # Both revisions come after the first range, and the second holds only the call.
    for first, last in [(undone, blow["seq"]), (call, call)]:
        page = await on_air(visitor, gm, pace=12, **{"from": first, "to": last})
        await page.wait_for_function("() => aired.length > 3 && !aired.at(-1)[0]")
        assert [shown for shown in await aired(page) if shown[0]] == [
            ("dice", None, "65/65"),
            ("outcome", "Critical", "65/65"),
            ("outcome", "Critical", "13/65"),
        ]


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


async def test_a_closed_npcs_attack_is_announced_without_its_dice(visitor, gm, rip):
    gm.do(book.GARY_THRUSTS, target="jak", faces=[1, 20], keep_turn=True)
    page = await stepped(visitor, gm)
    # Jak has spent this round's defence roll, so the audience sees no die at all.
    await play_out(page, gm.do(book.GARY_THRUSTS, target="jak", faces=[20, 6]))
    await expect(page.locator(".cast")).to_have_text("Gary → Jak SnideHit")
    await expect(page.locator(".toll")).to_have_text("Jak Snide takes 6 and is hurt")
    await expect(page.locator(".die")).to_have_count(0)

    # Outside an encounter too, whoever strikes has a card while the blow is on air.
    rip.do("rip.add_character", id="thrud", name="Thrud")
    rip.do("rip.add_character", id="orc", name="Orc", npc=True, skills={"melee": 3}, weapons=["Axe"])
    page = await stepped(visitor, rip)
    await expect(card(page, "orc")).to_have_count(0)
    await play_out(page, rip.do("rip.strike", attacker="orc", target="thrud", faces=[2]))
    await expect(page.locator(".throw")).to_have_text("Orc → ThrudMiss")
    await expect(card(page, "orc")).to_be_visible()


async def test_a_revealed_roll_is_shown(visitor, gm):
    page = await stepped(visitor, gm)
    roll = gm.do("roll", dice="1d20", purpose="Ambush", target=10, faces=[17], visibility="gm")
    gm.do("reveal", seq=roll["seq"])
    await play_out(page, roll)
    await expect(page.locator(".throw")).to_contain_text(re.compile("Revealed.*Success17Ambush"))


async def test_each_target_has_its_own_verdict_and_a_full_table_fits_any_screen(visitor, server):
    gm = full_table(server.session("any"), "any")
    page = await stepped(visitor, gm)
    flask = {"type": "any.attack", "attacker": "knight", "attack": "Flask"}

    async def assert_it_fits():
        for width, height, scale in [(1920, 1080, 3), (800, 600, 3), (800, 600, 1.2)]:
            await page.set_viewport_size({"width": width, "height": height})
            await restyle(page, f":root {{ --scale: {scale} }}")
            assert (await layout_faults(page), await page.locator(".card").count()) == ([], 12)

    await play_out(page, gm.do(flask, targets=SKELETONS[7:], faces=[2, 20, 15, 3, 3]))
    verdicts = [f"{SKELETON} 8 Miss", f"{SKELETON} 9 is hurtCritical", f"{SKELETON} 10 is hurtHit"]
    await expect(page.locator(".toll")).to_have_text(verdicts)
    await expect(page.locator(".cast .verdict")).to_have_count(0)
    await expect(page.locator("#foes .copy")).to_have_text([str(number) for number in range(1, 11)])
    await assert_it_fits()

    log = await visitor.open(link("table", gm))
    await expect(log.locator(".entry .toll .verdict")).to_have_text(["Miss", "Critical", "Hit"])
    await log.close()

    await play_out(page, gm.do(flask, targets=SKELETONS, faces=[20, *[15] * 7, 2, 2, 1, 1]))
    await expect(page.locator(".tally")).to_have_text(["CriticalS1", "HitS2S3S4S5S6S7S8", "MissS9S10"])
    await assert_it_fits()

    await play_out(page, gm.do("roll", character="knight", dice="14d20+100000", purpose=PURPOSE))
    await assert_it_fits()
    await expect(page.locator(".purpose")).to_have_text(PURPOSE)


async def test_a_large_party_fits_with_its_effects_and_its_new_levels(visitor, phil):
    phil.do(book.JAK, name=SKELETON, copies=8)
    heroes = [*phil.state()["characters"]]
    phil.do("start_encounter", characters=heroes)
    for hero in heroes:
        phil.do("add_effect", character=hero, name="Blessed by the river god")
    phil.do("damage", character=heroes[0], amount=1)
    phil.do("add_effect", character=heroes[0], name="Hurt")
    page = await stepped(visitor, phil, **{"--scale": 1.2})
    await expect(card(page, heroes[0]).locator(".chip")).to_have_text(["Blessed by the river god"])
    phil.do("award_xp", characters=heroes, amount=1000, reason=PURPOSE)
    await expect(page.locator(".award").first).to_contain_text("+1000 XP8 characters")
    assert (await layout_faults(page), await page.locator(".card").count()) == ([], 8)


async def test_in_a_horde_whoever_acts_or_is_hit_has_a_card(visitor, server):
    gm = full_table(server.session("any"), "any")
    gm.do("any.add_character", id="rat", name="Rat", npc=True, copies=20, **SHEETS["any"])
    gm.do("join_encounter", characters=[f"rat-{number}" for number in range(1, 21)])
    gm.do("damage", character="rat-20", amount=19)
    page = await stepped(visitor, gm)
    blow = gm.do("any.attack", attacker="rat-19", attack="Flask", targets=["rat-20"], faces=[15, 3, 3])
    await play_out(page, blow)
    await expect(card(page, "rat-20")).to_contain_text("down")
    await expect(card(page, "rat-19")).to_be_visible()
    await expect(page.locator("#foes .more")).to_have_text("+18 more")
    assert await layout_faults(page) == []


async def test_a_light_theme_from_obs_is_readable(visitor, server):
    gm = full_table(server.session("any"), "any")
    gm.do("any.edit_character", character="zed", colour="#ffff00")
    gm.do("any.edit_character", character="knight", colour="#000080")
    page = await stepped(visitor, gm, 1920, 1080)
    await restyle(page, "body { background: #fff } :root { --panel: white; --danger: #600 }")
    await expect(card(page, "zed")).to_have_css("background-color", "rgb(255, 255, 255)")
    flask = {"attacker": "zed", "attack": "Flask", "targets": SKELETONS[:3], "faces": [2, 20, 15, 3, 3]}
    await play_out(page, gm.do("any.attack", **flask))
    assert await layout_faults(page) == []
    assert [fault for fault in await visitor.barriers(page) if fault.startswith("color-contrast")] == []


async def test_a_portrait_replaces_the_initials_unless_it_fails(visitor, gm):
    visitor.excuse("status of 404")
    page, asked = await on_air(visitor, gm), []

    async def serve(route):
        asked.append((route.request.url, route.request.headers.get("referer")))
        picture = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
        status = 200 if route.request.url.endswith("jak.svg") else 404
        await route.fulfill(
            status=status, body=picture if status == 200 else "", content_type="image/svg+xml"
        )

    await page.route("https://pictures.example/*", serve)
    async with page.expect_response("**/gone.svg"):
        gm.do("phil.edit_character", character="ace", portrait="https://pictures.example/gone.svg")
    gm.do(
        "phil.edit_character", character="jak", portrait="https://pictures.example/jak.svg", colour="#ffff00"
    )
    await expect(card(page, "jak").locator("img")).to_be_visible()
    await expect(card(page, "jak").locator("img")).to_have_css("border-color", "rgb(255, 255, 0)")
    await expect(card(page, "ace").locator("img")).to_have_count(0)
    await expect(card(page, "ace").locator(".crest")).to_have_text("A")
    assert {referrer for _, referrer in asked} <= {None, ""}
    asked.clear()
    gm.do("damage", character="jak", amount=1)
    await expect(health(page, "jak")).to_have_text("64/65")
    assert asked == []


@pytest.mark.parametrize("system", ["phil", "rip", "any"])
async def test_a_random_game_never_garbles_the_screen(visitor, server, system):
    gm = random_game(server, system)
    page = await on_air(visitor, gm)
    screens = await page.evaluate(
        """async ([token, id]) => {
          const {Rollbook} = await import("/client.js");
          const {loadReel} = await import("/web/shared/reel.js");
          const {draw} = await import("/web/overlay/widgets.js");
          const {moments} = await loadReel(new Rollbook({token}).session(id, "spectator"), 0, 250);
          return moments.map((moment) => {
            draw({state: moment.state, spotlight: [], roll: {...moment, beat: "outcome"}, awards: moment});
            return document.body.innerHTML;
          });
        }""",
        [gm.token, gm.session],
    )
    assert len(screens) > 50
    assert [screen for screen in screens if re.search(GARBLED, screen)] == []
