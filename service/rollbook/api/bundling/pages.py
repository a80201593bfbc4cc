"""A page as it is served: its HTML, pointed at one script and one style sheet that are named by content."""

import re
from collections.abc import Iterable, Mapping
from hashlib import sha256

from rollbook.api.bundling.modules import Unsupported
from rollbook.api.bundling.scripts import join_modules

SCRIPT = re.compile(r'<script type="module" src="(?:\.\./)?web/(?P<name>[^"]+)"></script>')
STYLE = re.compile(r'<link rel="stylesheet" href="(?:\.\./)?web/(?P<name>[^"]+)">')
PICTURE = re.compile(r'(?<=["/])web/([^"]+\.svg)(?=")')
LEFT_OVER = re.compile(r'"(?:\.\./)?web/')

CSS_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
CSS_SPACE = re.compile(rf"({CSS_STRING})|/\*.*?\*/|(?<=\n)\s+", re.DOTALL)
CSS_ADDRESS = re.compile(r"""@import|\burl\((?!["']?(?:data:|https:|#))""")


def bundle_page(page: str, sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """The `index.html` of this folder of web/, and the files that it loads from bundles/, by their names.

    Raises `Unsupported`.
    """
    files: dict[str, bytes] = {}

    def add(content: bytes, suffix: str) -> str:
        name = f"{page}.{sha256(content).hexdigest()[:16]}.{suffix}"
        files[name] = content
        return f"bundles/{name}"

    html, tags = sources[f"{page}/index.html"].decode(), ""
    # The script is the larger, so it goes first and gets the connection that is already open.
    for pattern, join, suffix in ((SCRIPT, join_modules, "js"), (STYLE, _join_styles, "css")):
        if named := list(pattern.finditer(html)):
            address = add(join([tag["name"] for tag in named], sources).encode(), suffix)
            tags += named[0][0].replace(f"web/{named[0]['name']}", address)
            html = pattern.sub("", html)
    html = html.replace("</head>", f"{tags}</head>")
    html = PICTURE.sub(lambda found: add(sources[found[1]], "svg"), html)
    if found := LEFT_OVER.search(html):
        raise _refusal(f"{page}/index.html", found, "Write this tag as the others are.")
    return files | {"index.html": html.encode()}


def _join_styles(names: Iterable[str], sources: Mapping[str, bytes]) -> str:
    sheets = {name: sources[name].decode() for name in names}
    for name, css in sheets.items():
        if found := CSS_ADDRESS.search(css):
            raise _refusal(name, found, "A relative address would lead elsewhere. Link it from the HTML.")
    return "".join(CSS_SPACE.sub(r"\1", css) for css in sheets.values())


def _refusal(name: str, found: re.Match[str], advice: str) -> Unsupported:
    return Unsupported(name, found.string.count("\n", 0, found.start()) + 1, advice)
