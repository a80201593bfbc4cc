"""The JavaScript client, from a page on another origin."""

import asyncio
import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.pages.scenes import BLOW, random_game, tavern
from tests.pages.slow_link import SlowLink
from tests.servers import ADMIN_TOKEN, Server

ROLL = {"type": "roll", "dice": "2d6"}
WATCH = """(more) => {
  window.heard = {states: [], seqs: [], statuses: [], ends: [], liveAt: []};
  window.feed = session.watch({
    onState: (state, reset) => heard.states.push([state.seq, reset]),
    onAction: (action) => heard.seqs.push(action.seq),
    onStatus: (live) => heard.statuses.push(live) && live && heard.liveAt.push(feed.state.seq),
    onEnd: (code) => heard.ends.push(code),
    ...more,
  });
}"""


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as host:
        Thread(target=host.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{host.server_port}"
        host.shutdown()


@pytest.fixture
def connect(visitor, elsewhere):
    """A page in which `session` is this seat's."""

    async def connect(seat):
        page = await visitor.open(elsewhere)
        await page.evaluate(
            """async ([url, token, id]) => {
              Object.assign(window, await import(`${url}/client.js`));
              window.session = new Rollbook({token}).session(id);
              window.refusal = (call) => call.catch((it) => [it instanceof Problem, it.status, it.code]);
            }""",
            [seat.server.url, seat.token, seat.session],
        )
        return page

    return connect


async def watch(page, **more):
    await page.evaluate(WATCH, more)
    await told(page, True)


async def told(page, *statuses):
    await page.wait_for_function("(count) => heard.statuses.length >= count", arg=len(statuses))
    assert await page.evaluate("heard.statuses") == list(statuses)


async def caught_up(page, seat):
    state = seat.state()
    await page.wait_for_function("(seq) => feed.state.seq === seq", arg=state["seq"])
    assert await page.evaluate("feed.state") == state


async def test_another_origin_can_create_play_preview_and_read(connect, phil):
    page = await connect(tavern(phil))
    action = await page.evaluate("(command) => session.act(command)", BLOW)
    assert action["changes"]["characters"]["ace"]["hp"] == phil["ace"]["hp"] == 52
    assert await page.evaluate("session.state(6)") == phil.state(at=6)
    assert await page.evaluate("session.actions({limit: 2})") == phil.get("/actions", limit=2)
    assert await page.evaluate("(command) => session.preview(command)", ROLL) == phil.preview(ROLL)
    assert "Jak Snide hits Ace" in await page.evaluate("session.get('/recap')")

    imported = await page.evaluate(
        """async (token) => {
          const admin = new Rollbook({token});
          const made = await admin.createSession({name: "New", system: "rip"});
          const copy = await admin.importSession(new Blob([await session.get("/export")]), "Copy");
          const about = ({id, gm_token}) => new Rollbook({token: gm_token}).session(id).get("");
          return (await Promise.all([made, copy].map(about))).map(({name, seq}) => [name, seq]);
        }""",
        ADMIN_TOKEN,
    )
    assert imported == [["New", 0], ["Copy", 7]]


async def test_a_refusal_is_a_problem_with_its_status_and_code(visitor, connect, phil):
    visitor.excuse("status of 4(12|22)")
    page = await connect(phil)
    head = phil.state()
    phil.do(ROLL)
    stale = await page.evaluate("([roll, head]) => refusal(session.act(roll, {head}))", [ROLL, head])
    assert stale[:2] == [True, 412]
    short = await page.evaluate("(roll) => refusal(session.act({...roll, faces: [4]}))", ROLL)
    assert short == [True, 422, "face_needed"]
    assert len(phil.log()) == 1


async def test_a_command_whose_reply_is_lost_is_sent_again_and_counts_once(visitor, connect, phil):
    visitor.excuse_outage()
    page, keys = await connect(phil), []

    async def lose_two_replies(route):
        keys.append(route.request.headers["idempotency-key"])
        if len(keys) > 2:
            return await route.continue_()
        phil.post(json.loads(route.request.post_data), headers={"Idempotency-Key": keys[-1]})
        return await route.abort("connectionreset")

    await page.route("**/actions", lose_two_replies)
    action = await page.evaluate("(command) => session.act(command)", ROLL)
    assert (len(keys), len({*keys})) == (3, 1)
    assert [logged["events"] for logged in phil.log()] == [action["events"]]


async def test_a_request_that_could_be_doubled_is_not_sent_again(visitor, connect, phil):
    visitor.excuse_outage()
    page, sent = await connect(phil), []
    await page.route("**/forks", lambda route: sent.append(route) or route.abort())
    refusal = await page.evaluate("refusal(session.request('POST', '/forks', {body: {}}))")
    assert (refusal, len(sent)) == ([True, 0, "unreachable"], 1)


async def test_a_command_and_the_feed_both_outlast_a_crash(visitor, connect, database):
    visitor.excuse_outage()
    with Server(database) as server:
        gm = tavern(server.session("phil"))
        page = await connect(gm)
        await watch(page)
        gm.do(BLOW)
        await caught_up(page, gm)
        server.kill()
        await page.evaluate(
            "(roll) => { session.service.attempts = 100; window.sent = session.act(roll) }", ROLL
        )
        server.start()
        gm.do(BLOW)
        await page.evaluate("sent")
        await caught_up(page, gm)
        await told(page, True, False, True)
        assert await page.evaluate("[heard.states, heard.seqs, heard.ends]") == [[[6, False]], [7, 8, 9], []]


@pytest.mark.parametrize("system", ["phil", "rip"])
async def test_the_mirror_equals_the_servers_state(connect, server, system):
    gm = random_game(server, system, 60)
    gm.do("note", text="The end.")
    for seat in (gm, gm.invite("spectator")):
        page = await connect(seat)
        await watch(page, after=0)
        await caught_up(page, seat)
        assert await page.evaluate("heard.seqs") == [action["seq"] for action in seat.log()]


async def test_a_cursor_from_another_history_resets_the_mirror(connect, phil, rip):
    page = await connect(tavern(phil))
    await watch(page, after=1, mark=rip.do(ROLL)["mark"])
    await caught_up(page, phil)
    assert await page.evaluate("heard.states") == [[6, True]]


async def test_a_slow_link_stays_live_and_a_silent_one_is_noticed(visitor, connect, phil):
    visitor.excuse_outage()
    async with SlowLink(phil.server.port, round_trip=0.15, rate=400_000) as link:
        page = await connect(link.to(phil))
        await watch(page)
        # The page itself stands still for longer than its feed may be silent, and hears only heartbeats.
        await page.evaluate("for (const end = Date.now() + 5000; Date.now() < end; );")
        phil.do(ROLL)
        await caught_up(page, phil)
        await told(page, True)

        link.working.clear()
        for _ in range(2):
            phil.do(ROLL)
        await told(page, True, False)
        link.working.set()
        await told(page, True, False, True)
        assert await page.evaluate("[heard.seqs, heard.liveAt]") == [[1, 2, 3], [0, 3]]


async def test_the_browsers_word_of_the_network_and_of_waking_is_acted_on_at_once(visitor, connect, phil):
    visitor.excuse_outage()
    page = await connect(phil)
    # No timer runs, so nothing here is the work of a wait.
    await page.clock.install(time=0)
    await page.clock.pause_at(1)
    statuses = asyncio.Queue()
    await page.expose_function("note", statuses.put_nowait)
    await page.evaluate("window.feed = session.watch({onStatus: note})")
    wake = "document.dispatchEvent(new Event('visibilitychange'))"

    async def hears(*expected):
        async with asyncio.timeout(60):
            assert tuple([await statuses.get() for _ in expected]) == expected

    await hears(True)
    await page.evaluate(wake)
    await page.context.set_offline(True)
    await hears(False)
    await page.context.set_offline(False)
    await hears(True)
    phil.do(ROLL)
    await page.evaluate(f"Date.now = () => 60_000; {wake}")
    await hears(False, True)
    assert (await page.evaluate("feed.state.seq"), statuses.empty()) == (1, True)


async def test_a_feed_goes_on_from_a_state_that_it_is_given(connect, phil):
    page, frames = await connect(tavern(phil).invite("spectator")), []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(json.loads(text)))
    )
    await page.evaluate(f"({WATCH})({{state: session.state()}})")
    await told(page, True)
    assert {frame["type"] for frame in frames} == {"heartbeat"}

    await page.evaluate("feed.close(); window.held = feed.state")
    phil.do("phil.edit_character", character="ace", hidden=True)
    phil.do(ROLL)
    await page.evaluate(f"({WATCH})({{state: held}})")
    await told(page, True)
    assert await page.evaluate("[heard.states, heard.liveAt]") == [[[6, False]], [8]]
    assert await page.evaluate("feed.state") == phil.state(**{"as": "spectator"})

    await page.evaluate(f"feed.close(); ({WATCH})({{state: Promise.reject(new Error())}})")
    await told(page, True)
    assert await page.evaluate("heard.states") == [[8, False]]


async def test_a_revoked_token_ends_the_feed(connect, phil):
    audience = phil.invite("spectator")
    page = await connect(audience)
    await watch(page)
    phil.request("DELETE", f"/tokens/{audience.token_id}")
    await page.wait_for_function("() => heard.ends.length")
    assert await page.evaluate("[heard.ends, heard.statuses]") == [[4401], [True, False]]
