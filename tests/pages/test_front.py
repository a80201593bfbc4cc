"""The front page."""

from playwright.async_api import expect

from tests.pages.scenes import BLOW, MARKUP, health, tavern
from tests.pages.tabletop import button, field, ready, sit
from tests.servers import ADMIN_TOKEN, Server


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
    await expect(page.locator("#clock")).to_contain_text("Phil's RP System")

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
    await expect(page.locator("h1")).to_have_text("The copy")
    await expect(health(page, "ace")).to_have_text("52/65")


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
