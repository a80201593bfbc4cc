"""The walk-through in the docs, run by a real shell."""

import os
import re
import subprocess
from pathlib import Path

from tests.servers import ADMIN_TOKEN

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))


def test_the_walkthrough_prints_what_it_says(server):
    variables = os.environ | {"URL": server.url, "ADMIN": ADMIN_TOKEN, "no_proxy": "127.0.0.1"}
    run = subprocess.run(["bash", "-ec", blocks("sh")], env=variables, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == (blocks("text"), "")
