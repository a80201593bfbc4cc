"""Why a command was not accepted, in words that its sender can act on."""

from collections.abc import Sequence

from rollbook_rules.data import Data


class Fault(Data):
    """One thing wrong with a command."""

    field: str
    detail: str


class Refusal(Exception):
    """A request that was not accepted.

    `code` is stable, for programs. `extra` holds any further members of the reply.
    """

    def __init__(self, code: str, detail: str, **extra: object) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.extra = extra


class Invalid(Refusal):
    """The command makes no sense, whoever sends it."""

    def __init__(self, code: str, detail: str, field: str, **extra: object) -> None:
        super().__init__(code, detail, **{"errors": [Fault(field=field, detail=detail)], **extra})


class Forbidden(Refusal):
    """The sender may not do this."""


class Illegal(Refusal):
    """The rules, or the state of play, stand against it."""


def refuse_faults(code: str, faults: Sequence[Fault], **extra: object) -> None:
    """Refuse with every fault at once, if there is any."""
    if faults:
        detail = " ".join(fault.detail for fault in faults)
        raise Invalid(code, detail, faults[0].field, errors=faults, **extra)
