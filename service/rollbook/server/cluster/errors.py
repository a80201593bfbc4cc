"""The private cluster's one error, and the conversion of other failures to it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

ERROR_LINE = re.compile(r"\b(?:FATAL|PANIC|error):\s+(.+)")


class ClusterError(Exception):
    """The cluster cannot be used. The message is one line that names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(line.strip() for line in message.splitlines()))


def cause_in(output: str) -> str:
    """Pick the line that explains a failure out of a program's output."""
    if message := ERROR_LINE.search(output):
        return message[1]
    lines = output.strip().splitlines()
    return lines[-1] if lines else "it gave no reason"


@contextmanager
def as_cluster_error(failure: str) -> Iterator[None]:
    """Report the system's refusals (a full disk, a missing permission) as a `ClusterError`."""
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise ClusterError(f"{failure}: {error.strerror or error}{where}") from error
