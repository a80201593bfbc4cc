"""The `rollbook` command, run as an operator runs it."""

import os
import subprocess
import time

from tests.servers import ADMIN_TOKEN, ROLLBOOK


def run(*arguments, timeout=120, **settings):
    settings = {"admin_token": ADMIN_TOKEN, **settings}
    environment = os.environ | {f"ROLLBOOK_{name.upper()}": str(value) for name, value in settings.items()}
    command = [ROLLBOOK, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=timeout)


def succeeds(*arguments, **settings):
    done = run(*arguments, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fails(*arguments, **settings):
    """The one line that it gives up with."""
    done = run(*arguments, **settings)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    (line,) = done.stderr.splitlines()
    assert line.startswith("rollbook: ")
    return line


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found
