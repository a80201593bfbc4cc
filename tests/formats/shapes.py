"""The shape of everything that the log stores: names, types and defaults, without bounds or class names."""

import gzip
import json

import msgspec
from msgspec import NODEFAULT, inspect

from rollbook.history.codec import codec_of
from rollbook.history.log import Version, VisibilityPolicy
from rollbook_rules.engine.secrecy import marks_of
from rollbook_rules.registry import SHIPPED

FILE = "shapes.json.gz"


def shapes():
    """A list of lines for each of `GAME command TYPE`, `GAME event TYPE`, `screen` and `version`."""
    found = {
        "screen": shape_of(VisibilityPolicy),
        "version": shape_of(Version, but=("command", "events", "screen")),
    }
    for game, system in SHIPPED.items():
        for command in inspect.type_info(codec_of(system).any_request).types:
            found[f"{game} command {command.tag}"] = shape_of(command.cls, but=("command",))
        for event in inspect.type_info(codec_of(system).any_event).types:
            kind = getattr(event.cls, "__origin__", event.cls)
            marks = marks_of(kind)
            columns = f"columns: {kind.changes_state=}, {marks.subject=}, {marks.others=}"
            found[f"{game} event {event.tag}"] = [*shape_of(event.cls), columns]
    return found


def shape_of(kind, but=()):
    lines = _lines("$", inspect.type_info(kind), ())
    return sorted(line for line in lines if not line.startswith(tuple(f"$.{name}" for name in but)))


def _lines(path, shape, within):
    match shape:
        case inspect.Metadata():
            yield from _lines(path, shape.type, within)
        case inspect.UnionType():
            for choice in shape.types:
                yield from _lines(path, choice, within)
        case inspect.StructType() if shape.cls in within:
            yield f"{path}: as {len(within) - within.index(shape.cls)} above"
        case inspect.StructType():
            path += f"<{shape.tag}>" if shape.tag and within else ""
            yield f"{path}: {'array' if shape.array_like else 'object'}"
            for field in shape.fields:
                yield from _lines(f"{path}.{field.encode_name}", field.type, (*within, shape.cls))
                default = field.default if field.default_factory is NODEFAULT else field.default_factory()
                if default is not NODEFAULT:
                    yield f"{path}.{field.encode_name} = {msgspec.json.encode(default).decode()}"
        case inspect.CollectionType():
            yield from _lines(f"{path}[]", shape.item_type, within)
        case inspect.TupleType():
            for position, item in enumerate(shape.item_types):
                yield from _lines(f"{path}[{position}]", item, within)
        case inspect.DictType():
            yield from _lines(f"{path}{{key}}", shape.key_type, within)
            yield from _lines(f"{path}{{}}", shape.value_type, within)
        case inspect.LiteralType():
            yield from (f"{path}: {value!r}" for value in shape.values)
        case inspect.EnumType():
            yield from (f"{path}: {member.value!r}" for member in shape.cls)
        case _:
            yield f"{path}: {type(shape).__name__.removesuffix('Type').lower()}"


def write(folder):
    (folder / FILE).write_bytes(gzip.compress(json.dumps(shapes(), indent=0).encode(), mtime=0))


def read(folder):
    return json.loads(gzip.decompress((folder / FILE).read_bytes()))
