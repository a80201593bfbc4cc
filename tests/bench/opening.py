"""Opening the table in Chromium over a phone's link, until it can be played."""

import shutil
from itertools import cycle, islice
from statistics import median

from playwright.async_api import async_playwright

from tests.bench.fights import ATTACKS, GAMES, OPENINGS, TROLL, staged
from tests.bench.report import table
from tests.pages.scenes import link
from tests.pages.slow_link import SlowLink
from tests.servers import Server, new_database

ROUND_TRIP, RATE = 0.15, 1_600_000
RUNS = 5
COMBATANTS, ACTIONS = 12, 40
# The seconds that each visit must take at most, and the goal.
VISITS = {"First": (1.5, 1.2), "Again": (0.8, 0.7), "Again, with no connection left": (0.8, 0.7)}

# Notes when the page has first been painted live, with its cards, moves and log.
STOPWATCH = """window.usable = new Promise((done) => {
  const parts = ["#connection[data-live]", ".card", "#stage .choices button", "#log .entry"];
  new MutationObserver((_, observer) => {
    if (!parts.every((part) => document.querySelector(part))) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)));
  }).observe(document, {subtree: true, childList: true, attributes: true});
})"""
REQUESTS = "1 + performance.getEntriesByType('resource').filter((each) => each.transferSize).length"


def full_table(server, game):
    """The GM's seat at a fight of twelve, half of whom are player characters, with a full page of log."""
    gm = staged(server, game)
    hero = OPENINGS[game][0]
    foe = next(command for command in OPENINGS[game] if command.get("id") == TROLL["id"])
    for number, sheet in enumerate(islice(cycle([hero, foe]), COMBATANTS - 2)):
        gm.do(sheet, id=f"extra-{number}", name=f"{sheet['name']} of the Ninth Company, number {number}")
    for attack in islice(cycle(ATTACKS[game]), ACTIONS):
        gm.do(attack)
    if gm.state()["encounter"]:
        gm.do("end_encounter")
    gm.do("start_encounter", characters=list(gm.state()["characters"]))
    return gm


async def visit(context, slow, url):
    """The seconds, requests and kilobytes that a new tab takes."""
    page, before = await context.new_page(), slow.carried["down"]
    await page.goto(url, wait_until="commit")
    seconds = await (await page.wait_for_function("() => window.usable")).json_value()
    figures = seconds, await page.evaluate(REQUESTS), (slow.carried["down"] - before) / 1000
    await page.wait_for_load_state("networkidle")
    await page.close()
    return figures


async def visits(browser, seat):
    """The figures of each of the `VISITS`, in a new browser profile."""
    async with (
        SlowLink(seat.server.port, ROUND_TRIP, RATE) as slow,
        await browser.new_context(viewport={"width": 390, "height": 844}) as context,
    ):
        await context.add_init_script(STOPWATCH)
        url = link("table", slow.to(seat))
        figures = [await visit(context, slow, url) for _ in range(2)]
        slow.hang_up()
        return [*figures, await visit(context, slow, url)]


async def measure(cluster):
    rows, installed = [], shutil.which("chromium") or shutil.which("google-chrome")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=installed, args=["--no-proxy-server"]) as browser,
    ):
        with Server(new_database(cluster)) as server:
            for game in GAMES:
                gm = full_table(server, game)
                for who, seat in {"GM": gm, "player": gm.invite("player", OPENINGS[game][0]["id"])}.items():
                    runs = [await visits(browser, seat) for _ in range(RUNS)]
                    for (name, limits), figures in zip(VISITS.items(), zip(*runs, strict=True), strict=True):
                        seconds, requests, size = map(median, zip(*figures, strict=True))
                        verdict = "" if seconds <= limits[0] else "Missed"
                        rows.append([f"`{game}`, {who}", name, seconds, *limits, requests, size, verdict])
    table(
        f"Opening the table, on {ROUND_TRIP * 1000:.0f} ms and {RATE / 1e6} Mbit/s",
        ["Seat", "Visit", "Seconds", "Must", "Goal", "Requests", "kB", ""],
        rows,
    )
