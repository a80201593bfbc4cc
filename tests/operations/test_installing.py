"""The program as a user installs it: in an environment of its own, far from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import servers
from tests.operations.proxies import ROOT
from tests.servers import Server

UV = Path(sys.executable).with_name("uv")


def call(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    """Built by way of a source distribution, which must therefore hold everything."""
    call(UV, "build", "--python", sys.executable, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree's files, so that uncommitted changes are tested too."""
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "Everything"]):
        call("git", *arguments, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_program_migrates_plays_and_serves_its_pages(package, database, tmp_path, monkeypatch):
    home = tmp_path / "environment"
    call(UV, "venv", "--python", sys.executable, home)
    install = [UV, "pip", "install", "--python", home / "bin/python", "--constraints", "requirements.lock"]
    call(*install, package(tmp_path / "source"))
    assert call(home / "bin/python", "-c", "import rollbook; print(rollbook.__file__)", cwd=home).startswith(
        str(home)
    )

    monkeypatch.chdir(home)
    monkeypatch.setattr(servers, "ROLLBOOK", str(home / "bin/rollbook"))
    with Server(database) as server:
        for system in ("rip", "phil"):
            assert server.session(system).do("roll", dice="2d6+3", faces=[4, 5])["events"][0]["total"] == 12
        for page in ("/client.js", "/overlay/any", "/docs", "/openapi.json"):
            assert server.http.get(page).status_code == 200
