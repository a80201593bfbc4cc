"""The overlay, stepped beat by beat and measured, and a full table to put on it."""

from playwright.async_api import expect

from tests.pages.scenes import link

KNIGHT = "Sir Reginald Featherstonehaugh the Unready, Third Baronet of Much Wenlock and Warden of the Marches"
SKELETON = "Skeleton Warrior of the Forgotten Crypt"
SKELETONS = [f"skeleton-{number}" for number in range(1, 11)]
PURPOSE = "To keep his footing on the burning rope bridge while carrying the unconscious ambassador"
FLASK = {"name": "Flask", "to_hit": "1d20", "against": "ac", "damage": "2d6", "critical_faces": [20]}
SHEETS = {
    "any": {"hp": 20, "values": {"ac": 12}, "attacks": [FLASK]},
    "phil": {"stat_line": {"hp": 40, "at": 10, "pa": 6, "initiative": 5}, "mana": 60},
    "rip": {"skills": {"melee": 4}, "abilities": {"mana": 4}, "weapons": ["Sword"]},
}

# At a pace of 0.001 each beat takes minutes. This holds those timers, so that a test can end the latest.
HOLD_BEATS = """{
  const real = setTimeout;
  window.setTimeout = (run, delay) => (delay > 500_000 ? void (window.endBeat = run) : real(run, delay));
}"""

FAULTS = """() => {
  for (const animation of document.getAnimations()) animation.finish();
  const all = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((it) => it.getClientRects().length);
  const box = (it) => it.getBoundingClientRect();
  const within = (a, b) =>
    a.left >= b.left - 1 && a.top >= b.top - 1 && a.right <= b.right + 1 && a.bottom <= b.bottom + 1;
  const apart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
  const [panels, faults] = [all("section > *"), []];
  const note = (fault, it) => faults.push(`${fault}: ${it.className} "${it.textContent}"`);
  for (const [index, panel] of panels.entries()) {
    if (!within(box(panel), new DOMRect(0, 0, innerWidth, innerHeight))) note("off the screen", panel);
    for (const other of panels.slice(index + 1)) if (!apart(box(panel), box(other))) note("covered", other);
    for (const part of all(".name, .crest, .die, .total, .verdict, .purpose, .fate, .figures", panel)) {
      if (!within(box(part), box(panel))) note("spilt", part);
    }
  }
  const isCut = (it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 4;
  for (const purpose of all(".purpose").filter(isCut)) note("cut", purpose);
  for (const stem of all(".stem").filter(isCut)) {
    if (stem.clientWidth < 5 * parseFloat(getComputedStyle(stem).fontSize)) note("cut to a stub", stem);
  }
  return faults;
}"""


def full_table(gm, game):
    """Twelve in a fight: Zed, a knight with a name of 100 characters, and ten closed skeletons."""
    add = {"type": f"{game}.add_character", **SHEETS[game]}
    gm.do(add, id="zed", name="Zed")
    gm.do(add, id="knight", name=KNIGHT)
    gm.do(add, id="skeleton", name=SKELETON, npc=True, copies=10)
    gm.do("start_encounter", characters=["zed", "knight", *SKELETONS])
    return gm


async def stepped(visitor, seat, width=800, height=600, **settings):
    """An overlay that stays on each beat until `end_beat`."""
    page = await visitor.open("about:blank", width, height)
    await page.add_init_script(HOLD_BEATS)
    await page.goto(link("overlay", seat, pace=0.001, **settings))
    await page.locator(".card").first.wait_for()
    return page


async def end_beat(page):
    await page.evaluate("endBeat()")


async def play_out(page, action):
    """Take an announced action through its dice and its outcome, and leave it on show."""
    await expect(page.locator(f'.throw[data-key="{action["seq"]}"]')).to_have_attribute("data-beat", "dice")
    for _ in ("dice", "outcome", "settling"):
        await end_beat(page)


async def restyle(page, css):
    """Add a style as obs-browser adds a source's Custom CSS, and wait until the page has seen it."""
    await page.evaluate(
        """(css) => new Promise((loaded) => {
          const obsCSS = document.createElement("style");
          obsCSS.onload = () => loaded();
          obsCSS.appendChild(document.createTextNode(css));
          document.querySelector("head").appendChild(obsCSS);
        })""",
        css,
    )


async def layout_faults(page):
    """Whatever is off the screen, covered, out of its panel, or cut too short to read."""
    return await page.evaluate(FAULTS)
