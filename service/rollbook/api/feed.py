"""The websocket feed. The token comes in the first frame, since a URL would be logged."""

import asyncio
from contextlib import suppress
from enum import IntEnum
from typing import Annotated, Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from msgspec import Meta, field
from msgspec.json import Decoder

from rollbook import refusals
from rollbook.api.access import KEY, As, authenticate, service_of
from rollbook.api.bodies import parse
from rollbook.api.parameters import check_query
from rollbook.history.revisions import Moment
from rollbook.play.access import Caller
from rollbook.play.cache import LiveSession
from rollbook.play.feed.stream import frames
from rollbook.play.feed.subscribers import Subscriber
from rollbook.play.service import Service
from rollbook_rules.data import Data
from rollbook_rules.refusal import Forbidden, Invalid, Refusal

router = APIRouter()

HELLO_SECONDS = 10
CLOSE_SECONDS = 2
KEPT_FOR_PLAYERS = 100
"""Sockets past a session's limit, so that spectators cannot shut out the players and the GM."""


class Hello(Data):
    """The first frame. To resume, send the seq and the mark that the last frame carried."""

    token: str
    after: Moment | None = None
    mark: str | None = None
    seen_as: Annotated[str, Meta(pattern=KEY + r"(?!\n)")] | None = field(default=None, name="as")
    has_state: Annotated[bool, Meta(description="Leave out the state if nothing has followed `after`.")] = (
        False
    )
    quick_heartbeats: Annotated[
        bool, Meta(description="Send a heartbeat on catching up, and then every 1.5 seconds.")
    ] = False


class Close(IntEnum):
    TRY_AGAIN = 1013
    BAD_HELLO = 4400
    BAD_TOKEN = 4401
    FORBIDDEN = 4403
    NOT_FOUND = 4404
    TOO_SLOW = 4408
    TOO_MANY = 4429


CLOSES: dict[type[Refusal], Close] = {
    refusals.Unauthorized: Close.BAD_TOKEN,
    Forbidden: Close.FORBIDDEN,
    refusals.NotFound: Close.NOT_FOUND,
    refusals.TooMany: Close.TOO_MANY,
    refusals.Unavailable: Close.TRY_AGAIN,
    refusals.Outdated: Close.TRY_AGAIN,
}
CLOSE_REASONS = {
    "revoked": (Close.BAD_TOKEN, "The token has been revoked, or its session erased or restored."),
    "stalled": (Close.TOO_SLOW, "The socket has stopped reading."),
    "outdated": (
        Close.TRY_AGAIN,
        "A newer Rollbook has written to the database: this process needs upgrading.",
    ),
}
HELLO = Decoder(Hello)


@router.websocket("/v1/sessions/{session}/feed")
async def feed(socket: WebSocket, session: str, seen_as: As = None) -> None:
    # A refusal before the accept would reach the client as a bare 403.
    await socket.accept()
    service = service_of(socket)
    service.sockets += 1
    try:
        if service.sockets > (most := service.settings.max_sockets):
            raise refusals.TooMany("too_many_sockets", f"This process holds at most {most:,} sockets.")
        check_query(socket, ["as"])
        hello = await _hello(socket)
        if seen_as and hello.seen_as not in (None, seen_as):
            raise Invalid(
                "invalid_request", "as: The address and the first frame name different views.", "as"
            )
        live, caller = await authenticate(service, hello.token, session, hello.seen_as or seen_as)
        _require_room(service, live, caller)
        subscriber = Subscriber(
            caller.viewer,
            frozenset({caller.token.id, caller.author.id}),
            socket.scope["state"].get("try_send"),
            hello.quick_heartbeats,
        )
        live.subscribers.members.add(subscriber)
        try:
            async with service.reads.acquire(session):
                for token in subscriber.tokens:
                    await live.read(token)
            code, reason = await _stream(socket, live, subscriber, hello)
        finally:
            live.subscribers.members.remove(subscriber)
    except WebSocketDisconnect:
        return
    except TimeoutError:
        code, reason = Close.TOO_SLOW, f"The first frame is due within {HELLO_SECONDS} seconds."
    except Refusal as refusal:
        code, reason = CLOSES.get(type(refusal), Close.BAD_HELLO), refusal.detail
    finally:
        service.sockets -= 1
    # A close frame has room for 123 bytes, and a stalled reader would hold it up for ever.
    with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
        await asyncio.wait_for(
            socket.close(code, reason.encode()[:123].decode(errors="ignore")), CLOSE_SECONDS
        )


def _require_room(service: Service, live: LiveSession, caller: Caller) -> None:
    most = service.settings.max_session_sockets + (KEPT_FOR_PLAYERS if caller.actor else 0)
    if len(live.subscribers.members) >= most:
        raise refusals.TooMany("too_many_sockets", f"A session has at most {most:,} sockets.")


async def _hello(socket: WebSocket) -> Hello:
    message = await asyncio.wait_for(_receive(socket), HELLO_SECONDS)
    return await parse(message.get("bytes") or (message.get("text") or "").encode(), HELLO)


async def _receive(socket: WebSocket) -> Any:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message


async def _stream(
    socket: WebSocket, live: LiveSession, subscriber: Subscriber, hello: Hello
) -> tuple[Close, str]:
    async def send() -> None:
        async for frame in frames(live, subscriber, hello.after, hello.mark, hello.has_state):
            if not subscriber.closed.done():
                await socket.send({"type": "websocket.send", "text": frame.decode()})

    async def listen() -> None:
        while True:
            await _receive(socket)
            # Later frames mean nothing, but each counts against the token's rate.
            await service_of(socket).identify(hello.token)

    tasks = [asyncio.create_task(send()), asyncio.create_task(listen())]
    waits: list[asyncio.Future[Any]] = [*tasks, subscriber.closed]
    try:
        done, _ = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    for error in [finished.exception() for finished in done]:
        if error:
            raise error
    return CLOSE_REASONS[subscriber.closed.result()]
