"""The service's own reasons to refuse a request, beside those of the rules."""

from rollbook_rules.refusal import Refusal


class Unauthorized(Refusal):
    """The token is missing, unknown or revoked."""


class NotFound(Refusal):
    """There is no such thing, or none that the caller may know of."""


class Stale(Refusal):
    """The session has moved past the head that the caller named."""


class Malformed(Refusal):
    """The request cannot be read at all."""


class Unsupported(Refusal):
    """The body is not of the media type that the route takes."""


class TooLarge(Refusal):
    """Past a limit of size."""


class TooMany(Refusal):
    """Past a limit of rate or number. It may pass later."""


class Unavailable(Refusal):
    """The database cannot serve the request just now."""


class Outdated(Unavailable):
    """A newer Rollbook has written what this process would have to read."""

    def __init__(self, cause: str) -> None:
        super().__init__("outdated_process", f"{cause}: this process needs upgrading.")


def no_such_session() -> NotFound:
    return NotFound("no_such_session", "There is no such session, or the token is for another.")


class CannotStart(Exception):
    """The service or a command cannot start. The message is one line for the operator."""
