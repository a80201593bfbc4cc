"""Frozen data, and the bounded values that a client may send."""

from typing import Annotated, Any, dataclass_transform

import msgspec
from msgspec import Meta


class _Conventions(msgspec.StructMeta):
    # msgspec does not inherit `kw_only`, so every subclass would have to repeat it.
    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> Any:
        return super().__new__(cls, name, bases, namespace, **{"kw_only": True, **options})


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(msgspec.field,))
class Data(msgspec.Struct, metaclass=_Conventions, frozen=True, forbid_unknown_fields=True, gc=False):
    pass


# Postgres cannot store NUL, and the other control characters would garble a terminal. `$` alone
# would let a final newline through.
_ID = r"^(?!\.\.?$)[^\x00-\x20\x7f-\xa0/]+$(?!\n)"
_LINE = r"^(?! *$)[^\x00-\x1f\x7f-\x9f]+$(?!\n)"
_LINES = r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]*$"
_HTTPS = r"^https://[^\x00-\x20\x7f-\xa0/?#@\\]+(?:[/?#][^\x00-\x20\x7f-\xa0]*)?$(?!\n)"
_COLOUR = r"^#[0-9a-fA-F]{6}$(?!\n)"

PATTERNS_IN_WORDS = {
    _ID: "an id with no spaces, slashes or control characters, and not just dots",
    _LINE: "one line of text that is not blank and has no control characters",
    _LINES: "text with no control characters",
    _HTTPS: "an address that begins with https://, and has no spaces, user name or password in it",
    _COLOUR: "a colour as #rrggbb, such as #c0392b",
}

LARGEST = 1_000_000
LONGEST_NAME = 100

Key = Annotated[str, Meta(min_length=1, max_length=64, pattern=_ID)]
Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME, pattern=_LINE)]
Id = Annotated[Name, Meta(extra_json_schema={"x-character": True})]
"""The key of a character that is in the session. A name gets as far as the rules, which suggest its key."""
Formula = Annotated[str, Meta(min_length=1, max_length=120, pattern=_LINE)]
"""Dice notation on a sheet, which may hold hundreds."""
Line = Annotated[str, Meta(min_length=1, max_length=500, pattern=_LINE)]
Text = Annotated[str, Meta(min_length=1, max_length=10_000, pattern=_LINES)]
Picture = Annotated[str, Meta(max_length=1000, pattern=_HTTPS, extra_json_schema={"x-input": "picture"})]
"""The address of an image. Browsers load it, and the service never does."""
Colour = Annotated[str, Meta(pattern=_COLOUR, extra_json_schema={"x-input": "colour"})]
Ids = Annotated[tuple[Id, ...], Meta(min_length=1, max_length=500)]

Amount = Annotated[int, Meta(ge=0, le=LARGEST)]
Positive = Annotated[int, Meta(ge=1, le=LARGEST)]
Signed = Annotated[int, Meta(ge=-LARGEST, le=LARGEST)]
