"""The Python client, against a real server and a line that fails."""

import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import pytest

from rollbook.client import FeedRefused, Problem, Rollbook
from tests.rules.phil.book import ACE
from tests.servers import ADMIN_TOKEN, Server

ROLL = {"type": "roll", "dice": "2d6+3"}
WOUND = {"type": "damage", "character": "ace", "amount": 5, "reason": "A trap"}


class Line:
    """A relay to the server. It cuts the connection at each of the next `lose` replies, or goes `mute`."""

    def __init__(self, port):
        self.port, self.lose, self.mute = port, 0, False

    async def relay(self, reader, writer):
        replies, upstream = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(self.pump(reader, upstream, False), self.pump(replies, writer, True))

    async def pump(self, source, sink, is_reply):
        with suppress(OSError):
            while data := await source.read(65536):
                if is_reply and self.lose:
                    self.lose -= 1
                    break
                if not self.mute:
                    sink.write(data)
        sink.close()


@asynccontextmanager
async def over_a_line(server, **settings):
    line = Line(server.port)
    async with await asyncio.start_server(line.relay, "127.0.0.1") as listener:
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        async with Rollbook(url, ADMIN_TOKEN, **settings) as rollbook:
            yield line, rollbook


@pytest.fixture
async def rollbook(server):
    async with Rollbook(server.url, ADMIN_TOKEN) as client:
        yield client


async def new_table(rollbook):
    founded = await rollbook.create_session("A test", "phil")
    return rollbook.session(founded["id"], founded["gm_token"])


async def next_action(feed):
    return await asyncio.wait_for(anext(feed), 30)


async def seqs(table, **query):
    return [action["seq"] async for action in table.actions(**query)]


def test_the_client_imports_nothing_of_the_server():
    script = "import sys, rollbook.client; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name.split(".")[1] for name in modules if name.startswith("rollbook.")}
    assert ours == {"client"}
    assert not {"rollbook_rules", "fastapi", "sqlalchemy", "asyncpg", "pydantic"} & set(modules)


async def test_a_bot_acts_and_sees_as_a_player(rollbook):
    table = await new_table(rollbook)
    await table.act(ACE)
    player = await table.create_token("player", "Player", ["jak"])
    bot = rollbook.session(table.id, table.token, seen_as=player["id"])
    async with bot.watch() as feed:
        assert (await bot.act(ROLL))["actor"] == {"name": "Player", "role": "player", "via": "GM"}
        await next_action(feed)
        assert feed.state == await bot.state()
    assert "hp" not in feed.state["characters"]["ace"]


async def test_the_log_is_read_across_pages_either_way(rollbook):
    table = await new_table(rollbook)
    for _ in range(5):
        await table.act(ROLL)
    assert await seqs(table, limit=2) == [1, 2, 3, 4, 5]
    assert await seqs(table, limit=2, order="newest") == [5, 4, 3, 2, 1]


async def test_a_session_can_be_forked_and_exported_and_imported(rollbook):
    table = await new_table(rollbook)
    await table.act(ACE)
    await table.act(WOUND)
    copies = await table.fork(at=1), await rollbook.import_session(table.export(), "A copy")
    fork, imported = (rollbook.session(copy["id"], copy["gm_token"]) for copy in copies)
    assert (await fork.state(), await imported.state()) == (await table.state(at=1), await table.state())
    assert (await imported.get("/recap")).startswith("A copy")


async def test_a_request_past_the_rate_limit_waits_its_turn(database):
    with Server(database, requests_per_second=1, burst_seconds=1) as server:
        async with Rollbook(server.url, ADMIN_TOKEN) as rollbook:
            table = await new_table(rollbook)
            assert [(await table.act(ROLL))["seq"] for _ in range(3)] == [1, 2, 3]
        assert "too_many_requests" in server.output()


async def test_a_refusal_carries_its_problem(rollbook):
    table = await new_table(rollbook)
    with pytest.raises(Problem) as refusal:
        await table.act(ROLL | {"faces": [4]})
    assert (refusal.value.status, refusal.value.code) == (422, "face_needed")
    assert refusal.value.body["errors"][0]["field"] == "faces"


async def test_a_command_can_name_the_head_that_it_expects(rollbook):
    table = await new_table(rollbook)
    state = await table.state()
    await table.act(ROLL, head=state)
    with pytest.raises(Problem) as refusal:
        await table.act(ROLL, head=state)
    assert refusal.value.status == 412


async def test_a_command_whose_replies_are_lost_takes_effect_once(server):
    async with over_a_line(server) as (line, rollbook):
        table = await new_table(rollbook)
        line.lose = 2
        assert (await table.act(ROLL))["seq"] == 1
        assert (line.lose, await seqs(table)) == (0, [1])


async def test_a_post_without_a_key_is_never_sent_twice(server):
    async with over_a_line(server) as (line, rollbook):
        table = await new_table(rollbook)
        line.lose = 1
        with pytest.raises(Problem) as failure:
            await table.create_token("spectator", "Stream")
        assert (failure.value.status, failure.value.code) == (0, "unreachable")
        assert [token["name"] for token in (await table.get("/tokens"))["tokens"]] == ["GM", "Stream"]


async def test_commands_and_the_feed_outlast_a_killed_server(database):
    with Server(database) as server:
        async with Rollbook(server.url, ADMIN_TOKEN, attempts=30) as rollbook:
            table, statuses = await new_table(rollbook), []
            async with table.watch(on_status=statuses.append) as feed:
                await table.act(ACE)
                assert (await next_action(feed))["seq"] == 1
                server.kill()
                await asyncio.gather(table.act(WOUND), asyncio.to_thread(server.start))
                await table.act(WOUND)
                assert [(await next_action(feed))["seq"] for _ in range(2)] == [2, 3]
                assert feed.state == await table.state()
            assert (feed.state["characters"]["ace"]["hp"], statuses) == (55, [True, False, True])


async def test_a_silent_socket_is_replaced(server):
    async with over_a_line(server) as (line, rollbook), Rollbook(server.url) as direct:
        table = await new_table(rollbook)

        def mend(live):
            line.mute = False

        async with table.watch(silence=1, on_status=mend) as feed:
            line.mute = True
            await direct.session(table.id, table.token).act(ROLL)
            assert (await next_action(feed))["seq"] == 1


async def test_a_feed_goes_on_from_an_action_and_loses_nothing_to_a_timeout(rollbook):
    table = await new_table(rollbook)
    first = await table.act(ACE)
    await table.act({"type": "remove_character", "character": "ace"})
    async with table.watch(first) as feed:
        assert list(feed.state["characters"]) == ["ace"]
        assert (await next_action(feed))["seq"] == 2
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(feed), 0.05)
        await table.act({"type": "undo"})
        assert (await next_action(feed))["seq"] == 3
        assert feed.state == await table.state()


async def test_a_cursor_from_another_history_resets_the_mirror(rollbook):
    table, resets = await new_table(rollbook), []
    await table.act(ACE)
    async with table.watch({"seq": 1, "mark": "elsewhere"}, on_reset=resets.append) as feed:
        assert resets == [feed.state] == [await table.state()]


async def test_a_revoked_token_ends_the_feed(rollbook):
    table = await new_table(rollbook)
    stream = await table.create_token("spectator", "Stream")
    async with rollbook.session(table.id, stream["token"]).watch() as feed:
        await table.request("DELETE", f"/tokens/{stream['id']}")
        with pytest.raises(FeedRefused) as refusal:
            await next_action(feed)
    assert refusal.value.code == 4401


async def test_closing_a_feed_ends_the_loop_that_reads_it(rollbook):
    async with (await new_table(rollbook)).watch() as feed:
        reading = asyncio.ensure_future(anext(feed, "ended"))
        await asyncio.sleep(0)
    assert await asyncio.wait_for(reading, 30) == "ended"
