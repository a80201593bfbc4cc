"""The log holds one page, however long the session."""

from playwright.async_api import expect

from tests.bench.seeding import chatter, stored
from tests.pages.scenes import link
from tests.pages.tabletop import button, entry, ready, sit
from tests.servers import Seat

PAGE = 30
LONG = 100_000
COST = """() => {
  const asked = performance.getEntriesByType("resource").filter((each) => each.initiatorType === "fetch");
  const bytes = asked.reduce((sum, {decodedBodySize}) => sum + decodedBodySize, 0);
  return {bytes, elements: document.querySelectorAll("*").length};
}"""


async def session_of(server, length):
    founded = await stored(server.database, chatter(length))
    return Seat(server, founded.id, founded.gm_token)


async def test_a_session_of_100_000_actions_costs_the_page_no_more_than_a_short_one(visitor, server):
    costs = []
    for length in (2 * PAGE, LONG):
        gm = await session_of(server, length)
        table = await sit(visitor, gm)
        await expect(entry(table, length)).to_be_visible()
        await expect(table.locator("#stage .commit")).to_be_visible()
        costs.append(await table.evaluate(COST))
    short, long = costs
    assert long["bytes"] < 1.05 * short["bytes"]
    assert long["elements"] < 1.05 * short["elements"]

    for _ in range(2 * PAGE):
        gm.do("note", text="And on.")
    await expect(entry(table, LONG + 2 * PAGE)).to_be_visible()
    await expect(table.locator(".entry")).to_have_count(PAGE)


async def test_a_permanent_link_opens_the_log_at_its_action(visitor, server):
    gm = await session_of(server, 100)
    table = await sit(visitor, gm)
    await table.get_by_role("link", name="Older").click()
    address = await table.get_by_role("link", name="Link to action #50").get_attribute("href")
    assert address == f"{server.url}/table/{gm.session}#action=50"

    player = await visitor.open(link("table", gm.invite("player")))
    await ready(player)
    await player.goto(address)
    await player.reload()
    await expect(player.locator(".entry[aria-current]")).to_have_attribute("data-key", "50")
    gm.do("note", text="Meanwhile.")
    await expect(player.locator("#spoken")).to_contain_text("Meanwhile.")
    await expect(entry(player, 101)).to_have_count(0)
    await button(player, "Back to the newest").click()
    await expect(player.locator(".entry").first).to_contain_text("Meanwhile.")
