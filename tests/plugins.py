"""The game of docs/games.md, as its reader would have it."""

import re
import subprocess
import sys
from pathlib import Path

TUTORIAL = (Path(__file__).parents[1] / "docs" / "games.md").read_text(encoding="utf-8")
(PROJECT,), SOURCE = (re.findall(rf"```{kind}\n(.*?)```", TUTORIAL, re.DOTALL) for kind in ("toml", "python"))
SOURCE = "\n\n".join(SOURCE)


def install_tutorial(folder):
    """Build and install the package in a folder of its own, which is returned for `PYTHONPATH`."""
    (folder / "pyproject.toml").write_text(PROJECT)
    (folder / "rollbook_brawl.py").write_text(SOURCE)
    uv, site = Path(sys.executable).with_name("uv"), folder / "site"
    subprocess.run([uv, "pip", "install", "--python", sys.executable, "--target", site, folder], check=True)
    return site
