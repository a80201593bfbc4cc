"""The API's page in Chromium, behind a proxy that puts the service under a path prefix."""

import json

from playwright.async_api import expect

from tests.contract.documents import OPERATIONS
from tests.operations.proxies import free_port, needs, nginx

PROXY = """
events {}
http { access_log off; server { listen 127.0.0.1:%d; location /games/ { proxy_pass %s/; } } }
"""


@needs("nginx")
async def test_the_page_needs_no_other_host_and_sends_a_roll(server, phil, visitor, tmp_path):
    port, fetched = free_port(), []
    prefix = f"http://127.0.0.1:{port}/games/"
    with nginx(tmp_path, PROXY % (port, server.url)):
        page = await visitor.open("about:blank")
        page.on("request", lambda request: fetched.append(request.url))
        # Swagger UI is slow to unfold the union of all commands.
        page.set_default_timeout(120_000)
        await page.goto(prefix + "docs")
        await expect(page.locator(".opblock")).to_have_count(len(OPERATIONS))

        await page.get_by_role("button", name="Authorize", exact=True).first.click()
        await page.locator(".auth-container input").first.fill(phil.token)
        await page.get_by_role("button", name="Apply credentials").first.click()
        await page.locator(".close-modal").click()

        await page.get_by_text("Post action", exact=True).click()
        await page.get_by_role("button", name="Try it out").click()
        await page.get_by_placeholder("session").fill(phil.session)
        async with page.expect_response(f"{prefix}v1/sessions/{phil.session}/actions") as sent:
            await page.get_by_role("button", name="Execute").click()
        action = json.loads(await (await sent.value).text())

    assert action["text"].startswith("Rolled 2d6+3")
    assert [url for url in fetched if not url.startswith((prefix, "data:"))] == []
