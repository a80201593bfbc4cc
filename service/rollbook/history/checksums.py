"""The checksum on each line of an export, which covers the line's content and every line before it."""

from hashlib import sha256
from typing import Any

from msgspec import Raw
from msgspec.json import Decoder, encode

# A number is the same however it is spelled, and many programs write 1.0 as 1.
_content = Decoder(
    float_hook=lambda text: int(number) if (number := float(text)).is_integer() else number
).decode


def check_of(previous: str, data: bytes | Raw) -> str:
    return _chained(previous, encode(_content(data), order="sorted"))


def is_intact(check: str, previous: str, data: Raw, format: int) -> bool:
    if format > 1:
        return check == check_of(previous, data)
    # Format 1 checked the bytes, so a line that another program has saved is spelled again as it was then.
    return check == _chained(previous, data) or check == _chained(previous, encode(_floated(_content(data))))


def _chained(previous: str, data: bytes | Raw) -> str:
    return sha256(previous.encode() + data).hexdigest()[:16]


def _floated(value: Any, holder: str = "") -> Any:
    """The value, with a float in each of the three fields that format 1 wrote as one."""
    if isinstance(value, list):
        return [_floated(item, holder) for item in value]
    if not isinstance(value, dict):
        return value
    floats = {
        "cost": holder in ("skill", "skills") and isinstance(value.get("name"), str),
        "skills_spent": holder == "points",
        "distance": value.get("type") == "rip.shoot",
    }
    return {
        name: float(item) if floats.get(name) and isinstance(item, int) else _floated(item, name)
        for name, item in value.items()
    }
