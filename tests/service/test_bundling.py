"""A page's sources are served joined, compressed and named by content, and mean what they meant apart."""

import re
import subprocess
from urllib.parse import urljoin

import pytest

from rollbook.api.bundling.modules import Unsupported
from rollbook.api.bundling.pages import bundle_page
from rollbook.api.bundling.scripts import join_modules
from rollbook.api.pages import WEB

PLAIN = {"Accept-Encoding": "identity"}
PAGE = b"""<link rel="stylesheet" href="../web/p/a.css">
<script type="module" src="../web/p/main.js"></script></head>
"""
SOURCES = {
    "p/index.html": PAGE,
    "p/a.css": b"a { top: 0 }",
    "p/main.js": b"",
    "p/b.js": b"export const b = 1;",
}
MODULES = {
    "p/main.js": r"""
        import { even as isEven } from "./even.js";
        import * as texts from "../texts.js";
        import "./odd.js";
        const own = await Promise.resolve("main");
        function hoisted() {
          return // A line break ends the statement.
          1;
        }
        console.log(own, isEven(4), isEven(3), hoisted(), texts.own, texts.all, new texts.Box().size);
        console.log(import.meta.url.split("/").slice(-3), own /* a */ in/* b */{ main: 1 }, 1 + + "2");
    """,
    "p/even.js": """
        import { odd } from "./odd.js";
        console.log("even runs");
        export function even(n) { return n === 0 || odd(n - 1); }
    """,
    "p/odd.js": """
        import { even } from "./even.js";
        console.log("odd runs");
        export const odd = (n) => n !== 0 && even(n - 1);
    """,
    "texts.js": r"""
        export const own = "é  ( // not a comment", all = [
          `a , ${ `( ${ 1 } ; \` ` /* gone */ }
             indented ${"}"} \n , `,
          / , \/\/ [/*] /.source,
          'export const x = import("y") ; ',
        ];
        export class Box { size = 2 / 1 / 2; }
    """,
}


def test_joined_modules_do_what_they_did_apart(tmp_path):
    sources = {name: text.encode() for name, text in MODULES.items()}
    files = {f"web/{name}": source for name, source in sources.items()}
    files |= {
        "bundles/p.js": join_modules(["p/main.js"], sources).encode(),
        "package.json": b'{"type":"module"}',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    apart, joined = (
        subprocess.check_output(["node", tmp_path / entry], text=True)
        for entry in ("web/p/main.js", "bundles/p.js")
    )
    assert apart.startswith("odd runs\neven runs\nmain true false undefined é  ( // not a comment")
    assert joined == apart


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("main.js", "export let count = 0;"),
        ("main.js", "export default function f() {}"),
        ("main.js", 'export { b } from "./b.js";'),
        ("main.js", "export const { a } = {};"),
        ("main.js", 'import b from "./b.js";'),
        ("main.js", 'import { c } from "./b.js";'),
        ("main.js", 'import { b } from "./missing.js";'),
        ("main.js", 'import { b } from "b";'),
        ("main.js", 'const later = () => import("./b.js");'),
        ("main.js", 'import.meta.resolve("./b.js");'),
        ("main.js", "var shared = 1;"),
        ("main.js", "const = ;"),
        ("a.css", '@import "b.css";'),
        ("a.css", 'a { background: url("b.svg") }'),
        ("index.html", '<script src="../web/p/b.js"></script>'),
    ],
)
def test_what_would_change_its_meaning_is_refused_with_its_place(name, source):
    with pytest.raises(Unsupported, match=f"web/p/{name}, line 2,"):
        bundle_page("p", SOURCES | {f"p/{name}": f"\n{source}".encode()})


def test_a_changed_source_gets_a_new_address_and_the_rest_keep_theirs():
    before, after = bundle_page("p", SOURCES), bundle_page("p", SOURCES | {"p/main.js": b"alert(1);"})
    assert [name[-3:] for name in before.keys() ^ after.keys()] == [".js", ".js"]
    assert before["index.html"] != after["index.html"]


def test_every_page_of_web_can_be_bundled():
    sources = {path.relative_to(WEB).as_posix(): path.read_bytes() for path in WEB.rglob("*.*")}
    for page in WEB.glob("*/index.html"):
        assert b"web/" not in bundle_page(page.parent.name, sources)["index.html"]


@pytest.mark.parametrize("page", ["/", "/overlay/any", "/table/any", "/replay/any"])
def test_a_page_can_be_checked_and_its_three_files_need_never_be(server, page):
    html = server.http.get(page)
    assert html.headers["cache-control"].startswith("private" if "table" in page else "no-cache")
    assert server.http.get(page, headers={"If-None-Match": html.headers["etag"]}).status_code == 304
    parts = {urljoin(page, part) for part in re.findall(r'(?:src|href)="([^"]+\.\w+)"', html.text)}
    assert sorted(part.rpartition(".")[2] for part in parts) == ["css", "js", "svg"]
    for part in parts:
        reply, plain = server.http.get(part), server.http.get(part, headers=PLAIN)
        assert "immutable" in reply.headers["cache-control"]
        assert (reply.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
        assert reply.content == plain.content
        # What another release named is never answered with this one's content.
        assert server.http.get(re.sub("[0-9a-f]{16}", "0" * 16, part)).status_code == 404


def test_reads_are_compressed_under_the_same_tag_and_replies_with_a_token_never_are(server, phil):
    phil.do("note", text="The door creaks. " * 100)
    packed = phil.request("GET", "/actions")
    assert packed.headers["content-encoding"] == "gzip"
    assert "Accept-Encoding" in packed.headers["vary"]
    for refusing in ("identity", "gzip;q=0, br"):
        plain = phil.request("GET", "/actions", {"Accept-Encoding": refusing})
        assert "content-encoding" not in plain.headers
        assert (plain.content, plain.headers["etag"]) == (packed.content, packed.headers["etag"])

    characters = [f"{'a' * 30}{number}" for number in range(50)]
    made = phil.request("POST", "/tokens", json={"role": "player", "name": "P", "characters": characters})
    assert "token" in made.json()
    assert len(made.content) > 1400
    for reply in (made, phil.request("GET", "/export")):
        assert "content-encoding" not in reply.headers

    game = server.http.get("/v1/systems/phil")
    assert game.headers["content-encoding"] == "gzip"
    assert server.http.get(game.url, headers={"If-None-Match": game.headers["etag"]}).status_code == 304
