"""The formats of a recap. Whatever users typed stays text in each, and on one line."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Format = Literal["text", "markdown", "bbcode"]

UNSEEN = "\N{ZERO WIDTH SPACE}"


class Section(NamedTuple):
    """A heading of a recap, and the lines under it."""

    heading: str
    lines: list[str]


def _text(text: str) -> str:
    # Pasted into a chat, @everyone would ring everyone.
    return " ".join(text.split()).replace("@", f"@{UNSEEN}")


def _markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>#|~&$]|^[-+]", r"\\\g<0>", _text(text))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def _bbcode(text: str) -> str:
    # Forums share no way to escape a bracket, but none finds a tag behind a character that takes no room.
    return re.sub(r"\[(?!\d)", f"[{UNSEEN}", _text(text))


class Markup(NamedTuple):
    """One output format: how it escapes text, and its template for each part of a recap."""

    media_type: str
    escape: Callable[[str], str]
    title: str
    heading: str
    list: str
    item: str

    def write(self, title: str, sections: Iterable[Section]) -> str:
        blocks = [self.title.format(self.escape(title))]
        for heading, lines in sections:
            block = self.heading.format(self.escape(heading))
            if lines:
                block += self.list.format("\n".join(self.item.format(self.escape(line)) for line in lines))
            blocks.append(block)
        return "\n\n".join(blocks) + "\n"


MARKUPS: dict[Format, Markup] = {
    "text": Markup("text/plain", _text, "{}", "{}", "\n{}", "- {}"),
    "markdown": Markup("text/markdown", _markdown, "## {}", "### {}", "\n\n{}", "- {}"),
    "bbcode": Markup(
        "text/plain", _bbcode, "[b][u]{}[/u][/b]", "[b]{}[/b]", "\n[list]\n{}\n[/list]", "[*]{}"
    ),
}
