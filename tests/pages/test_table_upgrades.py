"""The table opens from the browser's cache, and must not outlive an upgrade there."""

import shutil
import sys

from playwright.async_api import expect

from rollbook.api.pages import WEB
from tests.pages.tabletop import button, sit
from tests.servers import ROLLBOOK, Server

SERVING = """
import pathlib, runpy, rollbook.api.pages
rollbook.api.pages.WEB = pathlib.Path({web!r})
runpy.run_path({program!r}, run_name="__main__")"""


async def test_a_table_that_the_browser_kept_gives_way_to_the_next_releases(visitor, database, tmp_path):
    toolbar = shutil.copytree(WEB, tmp_path / "web") / "table/toolbar.js"
    toolbar.write_text(toolbar.read_text().replace('"Recap"', '"The old recap"'))
    server = Server(database)
    server.program = [sys.executable, "-c", SERVING.format(web=str(tmp_path / "web"), program=ROLLBOOK)]
    with server:
        table = await sit(visitor, server.session("any"))
        await expect(button(table, "The old recap")).to_be_visible()
        address, context = table.url, table.context
        await table.close()

        server.stop()
        server.program = [ROLLBOOK]
        server.start()
        table = await context.new_page()
        await table.goto(address, wait_until="commit")
        await expect(button(table, "Recap")).to_be_visible()
        await table.close()
