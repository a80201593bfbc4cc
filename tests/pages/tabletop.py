"""The table page, worked as a person works it."""

import re

from playwright.async_api import expect

from tests.pages.scenes import health, link

DIE_PROMPTS = "status of 422.*/actions"
"""The service asks for each physical die by refusing the move without it."""
REFUSED_PREVIEWS = "status of 4(09|22).*/previews"
"""A half-filled form is previewed, and so is a move that play has just overtaken."""


async def sit(visitor, seat, width=1400, height=900, **options):
    page = await visitor.open(link("table", seat), width, height, **options)
    await ready(page)
    return page


async def overlay_of(visitor, gm):
    return await visitor.open(
        link("overlay", gm.invite("spectator"), pace=20, widgets="party,foes,order,rolls")
    )


async def both_show(pages, character, figures):
    for page in pages:
        await expect(health(page, character)).to_have_text(figures)


async def ready(page):
    await expect(page.locator("#connection")).to_have_text("Live")
    await expect(page.locator("#log h2")).to_be_visible()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def field(within, label):
    """A select's label would match by the text of its options too, so this goes by the caption."""
    return within.locator(f'label:has(> span:text-is("{label}")) > :is(input, select, textarea)').first


def top_dialog(page):
    return page.locator("dialog").last


def entry(page, seq):
    return page.locator(f'.entry[data-key="{seq}"]')


async def dialogs_close(page):
    """The feed may show an action before the reply has closed its dialog."""
    await expect(page.locator("dialog")).to_have_count(0)


async def submit(page, verb):
    await button(top_dialog(page), verb).click()
    await dialogs_close(page)


async def open_command(page, title):
    await button(page, "Commands").click()
    await page.locator(f'.palette button:has(b:text-is("{title}"))').click()
    return page.get_by_role("dialog", name=title)


async def add_to(form, name, *words):
    """One more entry in a list, with a word for each of its first fields."""
    await button(form, f"Add to {name}").click()
    for word in words:
        await form.page.keyboard.type(word)
        await form.page.keyboard.press("Tab")


async def pick(form, opener, name):
    """Take something from the catalogue, or begin one's own if it has none of that name. Returns its row."""
    await button(form, opener).click()
    await form.page.keyboard.type(f"{name}\n")
    return form.get_by_role("group", name=name, exact=True).last


async def fill(form, **values):
    """Type into the fields with these captions, where `to_hit` stands for "To hit"."""
    for name, value in values.items():
        await field(form, name if name.isupper() else name.replace("_", " ").capitalize()).fill(str(value))


async def add_item(form, name, /, **values):
    """One more entry in a list of objects. Returns the entry."""
    await button(form, f"Add to {name}").click()
    item = form.get_by_role("group", name=name, exact=True).locator(".item").last
    await fill(item, **values)
    return item


async def pick_move(page, move):
    """Opens the move's group, if it is in one: "Cast Frenzy" is under "Cast"."""
    stage = page.locator("#stage")
    group = button(stage, re.split("[: ]", move)[0]).and_(stage.locator('[aria-expanded="false"]'))
    own = stage.get_by_role("button", name=re.compile(rf"^{re.escape(move)}( |$)"))
    await own.or_(group).first.wait_for()
    if await group.count():
        await group.click()
    await own.click()


async def aim(page, attacker, move, target=None):
    await page.locator(f'.card[data-key="{attacker}"]').click()
    await expect(page.locator(f'.card[data-key="{attacker}"]')).to_have_attribute("aria-pressed", "true")
    await pick_move(page, move)
    if target:
        await page.locator(f'.target[data-key="{target}"]').click()


async def enter(page, *faces):
    """Answer the first prompt for a die with all the faces."""
    await page.get_by_label("Face", exact=True).fill(" ".join(map(str, faces)))
    await page.keyboard.press("Enter")
    await dialogs_close(page)


async def throw(page, *faces):
    """Answer each prompt for a die. Returns the prompts."""
    prompts = []
    for count, face in enumerate(faces, 1):
        await expect(top_dialog(page).locator(".die")).to_have_count(count)
        prompts.append(await page.locator(".wanted").text_content())
        await page.keyboard.type(f"{face}\n")
    await dialogs_close(page)
    return prompts
