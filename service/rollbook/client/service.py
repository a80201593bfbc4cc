"""The service, as one token reaches it."""

from typing import Any, Self, Unpack, cast

from rollbook.client.arguments import Fields
from rollbook.client.session import Session
from rollbook.client.shapes import CreatedSession
from rollbook.client.transport import Call, Transport, Upload, value_of


class Rollbook:
    """A connection to the service. It tries a request `attempts` times, each for `timeout` seconds."""

    def __init__(self, url: str, token: str | None = None, *, attempts: int = 8, timeout: float = 30) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"Rollbook's address starts with http:// or https://, unlike {url!r}.")
        self.token = token
        self._transport = Transport(url, attempts, timeout)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._transport.http.aclose()

    async def request(self, method: str, path: str, **call: Unpack[Call]) -> Any:
        """Any route, such as `/v1/systems`. The reply is parsed if it is JSON, and is text otherwise."""
        return value_of(await self._transport.send(self.token, method, path, call))

    async def create_session(
        self, name: str, system: str, house_rules: Fields | None = None
    ) -> CreatedSession:
        """Start a session. This takes the admin token."""
        body = {"name": name, "system": system, "house_rules": house_rules}
        return cast(CreatedSession, await self.request("POST", "/v1/sessions", body=body))

    async def import_session(self, export: Upload, name: str | None = None) -> CreatedSession:
        """Make a session from an export. This takes the admin token."""
        return cast(
            CreatedSession, await self.request("POST", "/v1/imports", upload=export, query={"name": name})
        )

    def session(self, id: str, token: str | None = None, *, seen_as: str | None = None) -> Session:
        """One session, in one view.

        `token` replaces the client's own. `seen_as` is a role or, for a GM's bot, a player's token id.
        """
        return Session(self._transport, id, token or self.token, seen_as)
