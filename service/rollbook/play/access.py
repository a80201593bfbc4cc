"""Access to a session: making tokens, and the caller that a token stands for."""

import hashlib
import secrets
from typing import NamedTuple

from rollbook.history.filtering import SPECTATOR, Viewer
from rollbook.refusals import NotFound
from rollbook.store import tokens
from rollbook.store.database import Database
from rollbook.store.tokens import Grant, Role, Token
from rollbook_rules.engine.messages import Actor
from rollbook_rules.refusal import Forbidden


class Caller(NamedTuple):
    """Who a request acts as (`actor`) and reads as (`viewer`).

    `token` is the one that was sent. `author` is the same, or the player's for whom a bot acts.
    """

    token: Token
    author: Token
    viewer: Viewer
    actor: Actor | None

    @property
    def sender(self) -> str:
        """The owner of the caller's idempotency keys. A bot has a set for each token that it acts as."""
        return self.token.id if self.author is self.token else f"{self.author.id}/{self.token.id}"

    def acting(self) -> Actor:
        if self.actor is None:
            raise Forbidden("read_only", "A spectator's token can only read.")
        return self.actor

    def require_gm(self, what: str) -> None:
        if self.author.role != "gm":
            raise Forbidden("gm_only", f"Only the GM may {what}.")

    def require_gm_view(self, what: str) -> None:
        if not self.viewer.gm:
            raise Forbidden("gm_only", f"Only the GM, in the GM's view, may {what}.")


def caller_of(token: Token, via: Token | None = None) -> Caller:
    actor = None
    if token.role != "spectator":
        actor = Actor(
            name=token.name, role=token.role, characters=token.characters, via=via.name if via else None
        )
    return Caller(via or token, token, Viewer(token.role == "gm", token.id, token.characters), actor)


async def caller_as(database: Database, grant: Grant, view: str) -> Caller:
    """The caller for `?as=`. A role narrows the view, and a token's id lets a GM's bot act as it."""
    own = caller_of(grant.token)
    if view in (grant.token.role, grant.token.id):
        return own
    if view == "spectator" or (view == "player" and own.viewer.gm):
        return own._replace(viewer=SPECTATOR)
    own.require_gm("take another's view")
    token = await tokens.by_id(database, grant.session, view)
    if token is None:
        raise NotFound(
            "unknown_token", "`as` is gm, player, spectator, or the id of one of the session's tokens."
        )
    return caller_of(token, via=grant.token)


def new_token(role: Role, name: str, characters: tuple[str, ...] = ()) -> tuple[Token, str]:
    """A token and its secret, of which only the digest is ever kept."""
    token = Token(id=secrets.token_hex(6), role=role, name=name, characters=characters)
    return token, f"rb_{secrets.token_urlsafe(24)}"


def digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
