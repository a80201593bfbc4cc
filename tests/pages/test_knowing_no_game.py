"""The pages know no game. The words that they may not use come from the registered games themselves."""

import re
from inspect import get_annotations
from pathlib import Path

import pytest
from msgspec import Struct

import rollbook.api.app
from rollbook.games import GAMES

WEB = Path(rollbook.__file__).parent / "web"
FILES = sorted(path for path in WEB.rglob("*") if path.suffix in {".js", ".ts", ".html", ".css"})

ORDINARY = {
    # The browser's own.
    *("size", "status", "step", "style"),
    # The API's, in its addresses and in the replies that no struct declares.
    *("action", "templates", "to"),
    # The pages' own.
    *("extra", "move", "on", "primary", "wait"),
}
"""Words that a game happens to share with something else."""

COMMENT = re.compile(r"/\*.*?\*/|(?<!:)//[^\n]*", re.DOTALL)
CLASSES = re.compile(r"""\bclass: [^,}]*|byId\("\w+"\)""")
USES = [
    re.compile(r"(?<!\.)\.([a-z_]+)\b(?!\()"),  # sheet.level
    re.compile(r"""["`](?:\$\{[^}]*\})?\.?([a-z_]+)["`]"""),  # "level"
    re.compile(r"(?:\{|,(?=[^()[\]{}]*\}))\s+([a-z_]+)(?=\s*[,:=}])"),  # { name, level }
]


def subclasses(kind):
    for child in kind.__subclasses__():
        yield child
        yield from subclasses(child)


def words_of(kinds):
    """The fields that these structs declare, and their tags without a game's prefix."""
    tags = {str(kind.__struct_config__.tag).rpartition(".")[2] for kind in kinds}
    return tags.union(*map(get_annotations, kinds))


def particular_words():
    """Whatever a game's package declares, and nothing else in Rollbook does."""
    packages = tuple(f"{type(system).__module__.rpartition('.')[0]}." for system in GAMES.values())
    kinds = set(subclasses(Struct))
    own = {kind for kind in kinds if kind.__module__.startswith(packages)}
    # A form is declared among the shared commands, and filled with a game's fields.
    shared = {k for k in kinds - own if k.__module__.startswith("rollbook") and not getattr(k, "blanks", ())}
    return words_of(own) - words_of(shared)


def words_used(script):
    """Those that a script reads or writes as a field, or has as a whole string."""
    code = CLASSES.sub("", COMMENT.sub("", script))
    return {word for use in USES for word in use.findall(code)}


def test_no_script_uses_a_field_a_command_or_an_event_of_one_game():
    forbidden = particular_words() - ORDINARY
    used = {path.relative_to(WEB): words_used(path.read_text()) for path in FILES if path.suffix == ".js"}
    assert len(used) > 40
    assert {str(path): words & forbidden for path, words in used.items() if words & forbidden} == {}


@pytest.mark.parametrize("system", GAMES.values(), ids=GAMES)
def test_no_file_names_a_game(system):
    name = re.escape(system.name)
    # An everyday word names a game only in quotes, or before a tag. An input's `step` may be "any".
    word = rf"""(?<!step: )["'`]{name}["'`]|\b{name}\.\w""" if system.name == "any" else rf"(?i:\b{name}\b)"
    naming = re.compile(f"{word}|{re.escape(system.title)}")
    assert [path.name for path in FILES if naming.search(path.read_text())] == []


@pytest.mark.parametrize(
    "script",
    [
        "state.waiting_attacks.length",
        "const { name, stat_line } = sheet;",
        "({ tp_due = 0 }) => tp_due",
        'type.endsWith(".levelled_up")',
        "send({ type: `${game.name}.next_step` })",
    ],
)
def test_each_way_of_knowing_a_game_is_noticed(script):
    assert words_used(script) & particular_words()
