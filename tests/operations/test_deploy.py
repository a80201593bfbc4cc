"""The files in deploy/, as far as they go without a container engine."""

import json
import os
import re
import ssl
import subprocess
import sys
from copy import copy

import httpx
import pytest

from rollbook.settings import Settings
from tests.operations.proxies import ROOT, free_port, needs, nginx
from tests.servers import Server

DEPLOY = ROOT / "deploy"
SECRETS = {"POSTGRES_PASSWORD": "one secret", "ROLLBOOK_ADMIN_TOKEN": "another"}
ROLL = {"type": "roll", "dice": "1d20"}


def compose(secrets):
    command = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(
        command, cwd=DEPLOY, env={"PATH": os.environ["PATH"], **secrets}, capture_output=True, text=True
    )


@needs("docker-compose")
def test_compose_publishes_only_the_proxy_and_runs_the_replicas_that_it_expects():
    done = compose(SECRETS)
    assert done.returncode == 0, done.stderr
    services = json.loads(done.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    replicas = re.findall(r"server ([\w-]+):8000", (DEPLOY / "nginx.conf").read_text())
    assert replicas == [name for name, service in services.items() if "build" in service]


@needs("docker-compose")
@pytest.mark.parametrize("secret", SECRETS)
def test_compose_has_no_default_for_a_secret(secret):
    done = compose(SECRETS | {secret: ""})
    assert done.returncode != 0 and secret in done.stderr


def test_the_images_health_check_tells_a_ready_service_from_none(server):
    python, *arguments = json.loads(
        re.search(r"HEALTHCHECK .*\n +CMD (.*)", (DEPLOY / "Dockerfile").read_text())[1]
    )
    assert python == "python"
    for port, status in ((server.port, 0), (0, 1)):
        done = subprocess.run(
            [sys.executable, *arguments], env={"ROLLBOOK_PORT": str(port)}, capture_output=True
        )
        assert done.returncode == status


def certificate(folder):
    folder.mkdir()
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


@needs("nginx")
@needs("openssl")
def test_the_proxy_ends_tls_and_outlives_either_replica(database, tmp_path):
    trust, port = certificate(tmp_path / "tls"), free_port()
    with Server(database) as first, Server(database) as second:
        configuration = (
            (DEPLOY / "nginx.conf")
            .read_text()
            .replace("listen 443", f"listen 127.0.0.1:{port}")
            .replace("rollbook-1:8000", f"127.0.0.1:{first.port}")
            .replace("rollbook-2:8000", f"127.0.0.1:{second.port}")
        )
        front = copy(first)
        front.url = f"https://127.0.0.1:{port}"
        front.http = httpx.Client(base_url=front.url, verify=trust, trust_env=False, timeout=60)
        with nginx(tmp_path, configuration), front.http:
            gm = front.session("rip")
            assert front.http.get("/metrics").status_code == 404

            # The threaded websocket client now and then hangs in its handshake over TLS 1.3.
            older = ssl.create_default_context(cafile=tmp_path / "tls/fullchain.pem")
            older.maximum_version = ssl.TLSVersion.TLSv1_2

            def play():
                with gm.socket(ssl=older) as socket:
                    socket.send(json.dumps({"token": gm.token}))
                    seq = json.loads(socket.recv(10))["seq"]
                    played = gm.do(ROLL)
                    assert json.loads(socket.recv(10))["actions"] == [played]
                return seq

            first.stop()
            assert play() == 0
            first.start()
            second.stop()
            assert play() == 1


def test_the_manual_lists_every_setting_with_its_default():
    manual = (ROOT / "docs/operations.md").read_text()
    listed = dict(re.findall(r"^\| `ROLLBOOK_(\w+)` \|[^|]*\| (?:`(.*?)` )?\|", manual, re.MULTILINE))
    defaults = {name.upper(): field.default for name, field in Settings.model_fields.items()}
    assert listed == {name: "" if value is None else str(value).lower() for name, value in defaults.items()}
