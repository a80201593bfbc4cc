"""The front page."""

import asyncio
import secrets

from playwright.async_api import expect

from tests.operations.backing_up import back_up, restore
from tests.pages.scenes import BLOW, MARKUP, health, link, tavern
from tests.pages.tabletop import button, field, ready, sit
from tests.servers import ADMIN_TOKEN, Server, sql
from tests.service.exports import exported


async def test_the_admin_creates_a_session_and_finds_it_again(visitor, server):
    visitor.excuse("status of 401")
    page = await visitor.open(server.url)
    await field(page, "Admin token").fill("a-wrong-token")
    await button(page, "Unlock").click()
    await expect(page.get_by_role("alert")).to_contain_text("token")
    assert await visitor.barriers(page) == []
    await field(page, "Admin token").fill(ADMIN_TOKEN)
    await button(page, "Unlock").click()

    await field(page, "Name").fill(MARKUP)
    await field(page, "Game").select_option("Phil's RP System")
    await button(page, "Create").click()
    await ready(page)
    await expect(page.locator("h1")).to_have_text(MARKUP)
    await expect(page.locator("#game")).to_contain_text("Phil's RP System")

    await page.get_by_role("link", name="Rollbook's front page").click()
    await expect(button(page, "Create")).to_be_visible()
    assert await visitor.barriers(page) == []
    await page.get_by_role("link", name=f"Open {MARKUP}").click()
    await expect(button(page, "Add NPC")).to_be_visible()


async def test_a_session_exported_from_the_table_is_imported_here(visitor, phil, tmp_path):
    visitor.excuse("status of 4(00|22).*/imports")
    tavern(phil).do(BLOW)
    page = await sit(visitor, phil)
    async with page.expect_download() as saving:
        await button(page, "Export").click()
    export, junk = tmp_path / "session.jsonl", tmp_path / "junk.jsonl"
    await (await saving.value).save_as(export)
    junk.write_text("Not an export.\n")

    await page.goto(f"{phil.server.url}/#token={ADMIN_TOKEN}")
    await field(page, "Exported session").set_input_files(junk)
    assert ADMIN_TOKEN not in page.url
    await button(page, "Import").click()
    await expect(page.locator("#import .fault")).to_contain_text("ine 1")

    await field(page, "Exported session").set_input_files(export)
    await field(page, "New name").fill("The copy")
    await button(page, "Import").click()
    await expect(page.locator("h1")).to_have_text("Import The copy")
    await expect(health(page, "ace")).to_have_text("52/65")


async def test_forks_and_imports_are_told_from_their_original_and_from_each_other(visitor, server):
    name = f"The long road to Grimwater {secrets.token_hex(4)}"
    gm = tavern(server.founded(server.admin("POST", "/v1/sessions", json={"name": name, "system": "phil"})))
    forks = [server.founded(gm.request("POST", "/forks", json={"at": 5, "name": name})) for _ in range(2)]
    imported = server.founded(server.admin("POST", "/v1/imports", content=exported(gm)))
    page = await visitor.open("about:blank")
    for seat, tag in zip([gm, *forks, imported], ["", "Fork · ", "Fork 2 · ", "Import · "], strict=True):
        await page.goto(link("replay", seat))
        await expect(page).to_have_title(f"{tag}{name} · Rollbook")
    await page.goto(server.url)
    forked = f"Forked from “{name}” at action 5 on "
    await expect(page.locator("#sessions li")).to_contain_text(
        ["Imported at action 6 on ", forked, forked, "Started on "]
    )
    await expect(page.get_by_role("link", name=f"Open Fork 2 · {name}")).to_be_visible()

    # A player at a fork with another name learns nothing of the original.
    other = server.founded(gm.request("POST", "/forks", json={"at": 5, "name": "What if"}))
    page = await sit(visitor, other.invite("player", "jak"))
    await page.goto(server.url)
    await expect(page.locator("#sessions li")).to_contain_text("Forked at action 5 on ")
    stored = await page.evaluate("JSON.stringify(localStorage)")
    assert name not in stored
    assert gm.session not in stored


async def test_the_admin_opens_a_session_whose_link_is_lost(visitor, database):
    with Server(database) as server:
        tavern(server.session("phil"))
        page = await visitor.open(f"{server.url}/#token={ADMIN_TOKEN}")
        await button(page, "Open as GM: A test").click()
        await expect(health(page, "gary")).to_have_text("70/70")

        await page.goto(server.url)
        await button(page, "Forget A test").click()
        await button(page, "Forget").click()
        await expect(button(page, "Open as GM: A test")).to_be_visible()


async def test_a_session_whose_game_is_missing_says_so(visitor, database):
    visitor.excuse("status of 409")
    with Server(database) as server:
        gm = server.session("phil")
        server.stop()
        sql(database, "UPDATE sessions SET system = 'tiddlywinks'")
        server.start()
        page = await visitor.open(f"{server.url}/#token={ADMIN_TOKEN}")
        await expect(page.locator("#sessions")).to_contain_text("tiddlywinks, which is not installed")
        await page.goto(link("table", gm))
        await expect(page.get_by_role("alert")).to_contain_text("game, tiddlywinks, is not installed")


async def test_a_gm_erases_a_session_and_the_admin_brings_it_back_or_erases_it_forever(visitor, database):
    with Server(database) as server:
        gm = tavern(server.session("phil"))
        page = await sit(visitor, gm)
        await page.goto(server.url)
        await button(page, "Erase A test").click()
        await button(page, "Erase").click()
        await expect(page.locator("#sessions")).to_contain_text("closed to this seat")
        assert gm.request("GET", "/state").status_code == 401

        await field(page, "Admin token").fill(ADMIN_TOKEN)
        await button(page, "Unlock").click()
        await expect(page.locator("#erased")).to_contain_text("kept until")
        assert await visitor.barriers(page) == []
        await button(page, "Bring back A test").click()
        await page.get_by_role("link", name="Open A test").click()
        await expect(health(page, "gary")).to_have_text("70/70")

        await page.goto(server.url)
        for name in ("Erase A test", "Erase", "Erase forever: A test", "Erase forever"):
            await button(page, name).click()
        await expect(page.locator("#erased")).to_be_hidden()
        await expect(page.locator("#sessions")).to_be_hidden()
        assert sql(database, "SELECT FROM sessions") == []


async def test_after_a_restore_the_gm_revokes_one_link_and_lets_the_others_work(visitor, database, tmp_path):
    visitor.excuse("status of 401")
    with Server(database) as server:
        gm = tavern(server.session("phil"))
        sam, leaked = gm.invite("player", name="Sam"), gm.invite("player", name=MARKUP)
        page = await sit(visitor, gm)
        await asyncio.to_thread(back_up, database, tmp_path / "games.zip")
        gm.request("DELETE", "", params={"forever": True})
        await asyncio.to_thread(restore, database, tmp_path / "games.zip")
        await page.reload()
        await expect(page.get_by_role("alert")).to_contain_text("restored from a backup")

        await page.goto(f"{server.url}/#token={ADMIN_TOKEN}")
        await button(page, "Open as GM: A test").click()
        await expect(page.locator("#restored")).to_contain_text(f"Sam (player), {MARKUP} (player)")
        assert await visitor.barriers(page) == []
        for name in ("Revoke some first", f"Revoke {MARKUP}", "Revoke"):
            await button(page, name).click()
        await expect(button(page, f"Revoke {MARKUP}")).to_be_hidden()
        await button(page, "Close").click()
        await expect(page.locator("#restored")).not_to_contain_text(MARKUP)
        await button(page, "Let them work").click()
        await expect(page.locator("#restored")).to_be_hidden()
        assert [seat.request("GET", "/state").status_code for seat in (gm, sam, leaked)] == [200, 200, 401]
