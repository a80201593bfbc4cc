"""Real Chromium. A console error, an uncaught error or a native dialog on any page fails the test."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"

expect.set_options(timeout=20_000)


class Visitor:
    """Each page that it opens has a browser profile of its own."""

    def __init__(self, browser):
        self.browser = browser
        self.complaints = []
        self.excuses = []

    async def open(self, url, width=1280, height=800, **options):
        """`options` are those of Playwright's `new_context`."""
        context = await self.browser.new_context(viewport={"width": width, "height": height}, **options)
        context.on("console", self._on_console)
        context.on("weberror", lambda fault: self.complaints.append(fault.error.stack or str(fault.error)))
        context.on("dialog", self._on_dialog)
        page = await context.new_page()
        await page.goto(url)
        return page

    def excuse(self, *patterns):
        """Chromium itself logs each refused request and lost socket. A test that causes one says so."""
        self.excuses += patterns

    def excuse_outage(self):
        self.excuse("net::ERR_", "WebSocket connection to .* failed", "status of 503")

    async def barriers(self, page):
        """What axe-core finds wrong with a page as it stands."""
        await page.evaluate(AXE.read_text())
        found = await page.evaluate("axe.run(document, {preload: false}).then((run) => run.violations)")
        return [f"{rule['id']}: {node['html']}" for rule in found for node in rule["nodes"]]

    def unexcused(self):
        return [said for said in self.complaints if not any(re.search(each, said) for each in self.excuses)]

    def _on_console(self, message):
        if message.type == "error":
            self.complaints.append(f"{message.text} ({message.location['url']})")

    async def _on_dialog(self, dialog):
        self.complaints.append(f"A dialog opened: {dialog.message}")
        await dialog.dismiss()


@pytest.fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        installed = shutil.which("chromium") or shutil.which("google-chrome")
        async with await playwright.chromium.launch(
            executable_path=installed, args=["--no-proxy-server"]
        ) as launched:
            yield launched


@pytest.fixture
async def visitor(browser):
    visitor = Visitor(browser)
    yield visitor
    unexcused = visitor.unexcused()
    for context in browser.contexts:
        await context.close()
    assert unexcused == []
