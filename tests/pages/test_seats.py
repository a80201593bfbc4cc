"""Which token and which view the table and the replay open with."""

import pytest
from playwright.async_api import expect

from tests.pages.scenes import card, health, link, tavern
from tests.pages.tabletop import button, field, sit, top_dialog
from tests.rules.phil import book

LURKER = book.GARY | {"id": "lurker", "name": "Lurker", "hidden": True}


async def view_as(page, name):
    async with page.expect_event("load"):
        await field(page, "View as").select_option(label=name)
    await expect(field(page, "View as").locator(":checked")).to_have_text(name)


@pytest.mark.parametrize(("kind", "place"), [("table", "action"), ("replay", "at")])
async def test_a_link_copied_under_view_as_opens_in_each_readers_own_view(visitor, phil, kind, place):
    visitor.excuse("status of 40[1349]")
    tavern(phil).do(LURKER)
    ann, bob = phil.invite("player", "jak", name="Ann"), phil.invite("player", "ace", name="Bob")
    bob.do("roll", dice="1d77", character="ace", visibility="private")
    gms = await visitor.open(link(kind, phil, **{place: 8}))
    copied = []
    for name in ("Audience", "Ann"):
        await view_as(gms, name)
        copied.append(gms.url)

    # Bob's own link has Ann's view added to it, which his token may not take.
    bobs = await visitor.open(link(kind, bob, **{"as": ann.token_id}))
    await expect(bobs.locator("main")).to_contain_text("1d77")
    for address in copied:
        tab = await bobs.context.new_page()
        await tab.goto(address)
        await expect(tab.locator("main")).to_contain_text("1d77")
        assert "as=" not in tab.url
        assert f"{place}=8" in tab.url

    # A wrong token is explained, and costs Bob nothing.
    await bobs.goto(link(kind, bob, token="wrong"))
    await button(bobs, "Open it with the seat that you had").click()
    await expect(bobs.locator("main")).to_contain_text("1d77")

    # The GM's page may be on a stream: neither a revoked view nor a link without one shows the secrets.
    phil.request("DELETE", f"/tokens/{ann.token_id}")
    await gms.reload()
    await expect(field(gms, "View as")).to_have_value("spectator")
    await gms.goto("about:blank")
    await gms.goto(f"{phil.server.url}/{kind}/{phil.session}")
    await expect(health(gms, "ace")).to_have_text("65/65")
    await expect(card(gms, "lurker")).to_have_count(0)
    await view_as(gms, "GM")
    await expect(card(gms, "lurker")).to_be_visible()


async def test_view_as_offers_each_new_link(visitor, phil):
    table = await sit(visitor, tavern(phil))
    await button(table, "Links").click()
    links = top_dialog(table)
    await field(links, "Name").fill("Ann")
    await button(links, "Make link").click()
    views = field(table, "View as").locator("option")
    await expect(views).to_have_text(["GM", "Audience", "Ann"])

    await field(links, "For").select_option("A stream overlay")
    await field(links, "Name").fill("OBS")
    for box in await links.get_by_role("group", name="Shows").get_by_role("checkbox").all():
        await box.uncheck()
    await button(links, "Make link").click()
    assert (await links.get_by_label("Link for OBS").input_value()).endswith("&widgets=none")

    await button(links, "Close").click()
    phil.invite("player", name="Bob")
    await field(table, "View as").hover()
    await expect(views).to_have_text(["GM", "Audience", "Ann", "Bob"])
