"""What the content security policy lets a page load and run."""

import pytest
from playwright.async_api import Error, expect

from tests.pages.scenes import MARKUP, card, link, tavern

PICTURE = "https://pictures.example/jak.svg"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
LOAD = """async (src) => {
  const image = Object.assign(new Image(), {src});
  await image.decode();
  return image.width;
}"""
# The two scripts with which obs-browser has added a source's Custom CSS.
OBS = """(css) => {
  const obsCSS = document.createElement("style");
  %s;
  document.querySelector("head").appendChild(obsCSS);
}"""
OLDER_OBS = OBS % "obsCSS.innerHTML = css"
NEWER_OBS = OBS % "obsCSS.appendChild(document.createTextNode(css))"


async def test_the_overlay_takes_a_style_as_obs_adds_it_and_still_parses_no_markup(visitor, phil):
    page = await visitor.open(link("overlay", tavern(phil)))
    await page.route(PICTURE, lambda route: route.fulfill(body=SVG, content_type="image/svg+xml"))
    await page.route(
        "https://fonts.example/*",
        lambda route: route.fulfill(body=".card { word-spacing: 3px }", content_type="text/css"),
    )
    jak = card(page, "jak")
    await page.evaluate(NEWER_OBS, "@import url(https://fonts.example/a.css); .card { letter-spacing: 2px }")
    await expect(jak).to_have_css("letter-spacing", "2px")
    await expect(jak).to_have_css("word-spacing", "3px")
    await page.evaluate(OLDER_OBS, "#party > * { --motto: '<3'; font-family: '<b>' }")
    await expect(page.locator("#party > *").first).to_have_css("font-family", '"<b>"')
    assert [await page.evaluate(LOAD, src) for src in (PICTURE, f"data:image/svg+xml,{SVG}")] == [7, 7]

    await jak.evaluate("(card, markup) => { card.innerHTML = markup }", MARKUP)
    await expect(jak.locator("*")).to_have_count(0)
    visitor.excuse("TrustedScript")
    with pytest.raises(Error, match="TrustedScript"):
        await page.evaluate("document.createElement('script').text = 'alert(1)'")


async def test_other_pages_take_portraits_and_no_inline_style(visitor, server):
    visitor.excuse("inline style")
    page = await visitor.open(server.url)
    await page.route(PICTURE, lambda route: route.fulfill(body=SVG, content_type="image/svg+xml"))
    assert await page.evaluate(LOAD, PICTURE) == 7
    await page.evaluate(NEWER_OBS, "h1 { letter-spacing: 9px }")
    await expect(page.locator("h1")).not_to_have_css("letter-spacing", "9px")
