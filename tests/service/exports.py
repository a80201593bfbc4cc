"""Exporting and importing, as the tests of several topics do it."""

import json
import subprocess

from rollbook.history.checksums import check_of
from tests.servers import sql


def exported(gm):
    response = gm.request("GET", "/export")
    assert response.status_code == 200, response.text
    return response.content


def imported(server, content, **params):
    return server.founded(server.admin("POST", "/v1/imports", content=content, params=params))


def refused(server, content):
    count = "SELECT (SELECT count(*) FROM sessions) + (SELECT count(*) FROM events)"
    before, response = sql(server.database, count), server.admin("POST", "/v1/imports", content=content)
    assert (response.status_code, response.json()["code"]) == (422, "bad_import"), response.text
    assert sql(server.database, count) == before
    return response.json()


def resaved_by(*command):
    return lambda export: subprocess.run(command, input=export, capture_output=True, check=True).stdout


resaved_by_node = resaved_by(
    "node",
    "-e",
    r"for (const line of fs.readFileSync(0, 'utf8').trim().split('\n'))"
    " console.log(JSON.stringify(JSON.parse(line)))",
)


def forged(export, change):
    """An export that some other program has changed, and given good checks."""
    contents, check, lines = [json.loads(line)["data"] for line in export.splitlines()], "", []
    change(contents)
    for data in map(json.dumps, contents):
        check = check_of(check, data.encode())
        lines.append(f'{{"check": "{check}", "data": {data}}}')
    return "\n".join(lines).encode()
