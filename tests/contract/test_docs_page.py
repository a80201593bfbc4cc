"""The API's page in Chromium, behind a proxy that puts the service under a path prefix."""

import json
import re

from playwright.async_api import expect

from tests.contract.documents import OPERATIONS, SCHEMAS, tags_of
from tests.operations.proxies import free_port, needs, nginx
from tests.pages.scenes import GARBLED, tavern
from tests.servers import ADMIN_TOKEN

PROXY = """
events {}
http { access_log off; server { listen 127.0.0.1:%d; location /games/ { proxy_pass %s/; } } }
"""
# Types each name and presses Enter, and notes the heading, the example and all the text that it leads to.
LOOK_UP = """async (names) => {
  const [search, found] = [document.querySelector("#search"), {}];
  for (const name of names) {
    search.value = name;
    search.dispatchEvent(new Event("input"));
    const moved = new Promise((done) => addEventListener("hashchange", done, {once: true}));
    search.form.requestSubmit();
    await moved;
    const text = (part) => document.querySelector(`#topic ${part}`)?.textContent;
    found[name] = {title: text("h2"), example: text("textarea"), all: text("article")};
  }
  return found;
}"""


async def look_up(page, phrase, title):
    await page.get_by_label("Find").fill(phrase)
    await page.keyboard.press("Enter")
    await expect(page.locator("article h2")).to_have_text(title)


async def send(page, status, verb="Send"):
    await page.get_by_role("button", name=verb).dblclick()
    await expect(page.get_by_role("status").locator("b")).to_contain_text(str(status))
    return await page.get_by_label("The reply").text_content()


async def test_every_command_and_route_is_found_by_its_name_and_a_command_has_its_example(server, visitor):
    page = await visitor.open(f"{server.url}/docs")
    await expect(page.locator("article")).to_be_visible()
    commands = {tag for game in ("Rip", "Phil", "Any") for tag in tags_of(f"{game}Command")}
    found = await page.evaluate(LOOK_UP, [*commands, *OPERATIONS])

    examples = [example for schema in SCHEMAS.values() for example in schema.get("examples", ())]
    for tag in commands:
        example = json.loads(found[tag]["example"])
        assert (found[tag]["title"], example["type"], example in examples) == (tag, tag, True)
    for name, operation in OPERATIONS.items():
        assert found[name]["title"] == f"{operation['method']} {operation['path']}"
    assert [name for name in found if re.search(GARBLED.replace(r"\bnull\b|", ""), found[name]["all"])] == []

    await look_up(page, "rolled", "rolled")
    await page.locator("summary", has_text="Breakdown").click()
    await expect(page.locator("details dt", has_text="canonical")).to_be_visible()


@needs("nginx")
async def test_the_page_needs_no_other_host_and_runs_what_it_shows(server, phil, visitor, tmp_path):
    visitor.excuse("status of 400")
    port, fetched = free_port(), []
    prefix = f"http://127.0.0.1:{port}/games/"
    tavern(phil)
    with nginx(tmp_path, PROXY % (port, server.url)):
        page = await visitor.open("about:blank")
        page.on("request", lambda request: fetched.append(request.url))
        await page.goto(prefix + "docs#phil.attack")
        await page.get_by_role("button", name="Send").click()
        await expect(page.get_by_role("status")).to_contain_text("First give the session")
        await page.get_by_label("Session", exact=True).fill(phil.session)
        await page.get_by_label("Token", exact=True).fill(phil.token)
        await send(page, 200, "Preview")
        assert phil.state()["seq"] == 6
        assert json.loads(await send(page, 201))["command"]["attacker"] == "jak"
        assert phil.token not in await page.locator("article").text_content()
        assert await visitor.barriers(page) == []
        await page.get_by_label("Body").fill("{")
        assert json.loads(await send(page, 400))["code"] == "malformed_json"
        assert phil.state()["seq"] == 7

        await look_up(page, "get character", "GET /v1/sessions/{session}/characters/{character}")
        await page.get_by_label("character", exact=True).fill("ace")
        await page.get_by_text("Optional parameters").click()
        await page.get_by_label("at", exact=True).fill("3")
        assert json.loads(await send(page, 200)) == phil.get("/characters/ace", at=3)

        await look_up(page, "export", "GET /v1/sessions/{session}/export")
        (tmp_path / "export.jsonl").write_text(await send(page, 200))
        await look_up(page, "import", "POST /v1/imports")
        await page.get_by_label("Token", exact=True).fill(ADMIN_TOKEN)
        await page.get_by_label("Body").set_input_files(tmp_path / "export.jsonl")
        assert "gm_token" in json.loads(await send(page, 201))

    assert [url for url in fetched if not url.startswith(prefix)] == []
