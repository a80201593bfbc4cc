"""Reading stored data without the limits of a request.

A type's bounds say what a client may send. What the rules have built from accepted commands may pass them,
and a later version may tighten them, so they never bind what is stored. Its shape still does.
"""

from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
from msgspec import ValidationError, inspect

PLAIN = {inspect.StrType: str, inspect.IntType: int, inspect.FloatType: float, inspect.BoolType: bool}


class StoredDecoder[T]:
    """A JSON decoder for stored data. Only data that is past a bound takes the slow way."""

    def __init__(self, kind: Any) -> None:
        self._kind = kind
        self._decode = msgspec.json.Decoder(kind).decode

    def decode(self, json: bytes | str | msgspec.Raw) -> T:
        try:
            decoded: T = self._decode(json)
        except ValidationError:
            decoded = convert_stored(msgspec.json.decode(json), self._kind)
        return decoded


def convert_stored(value: object, kind: Any) -> Any:
    """`msgspec.convert`, but with no bounds on lengths, numbers or patterns."""
    try:
        return msgspec.convert(value, kind)
    except ValidationError:
        with suppress(ValidationError):
            return _build(value, _shape_of(kind))
        raise


@cache
def _shape_of(kind: Any) -> inspect.Type:
    return inspect.type_info(kind)


def _build(value: Any, shape: inspect.Type) -> Any:
    match shape, value:
        case inspect.Metadata(type=inner), _:
            return _build(value, inner)
        case inspect.UnionType(types=choices), _:
            for choice in choices:
                with suppress(ValidationError):
                    return _build(value, choice)
        case inspect.StructType() as struct, dict() if value.get(struct.tag_field) == struct.tag:
            return _build_struct(value, struct)
        case inspect.VarTupleType(item_type=item), list() | tuple():
            return tuple(_build(each, item) for each in value)
        case inspect.TupleType(item_types=items), list() | tuple() if len(value) == len(items):
            return tuple(map(_build, value, items, strict=True))
        case inspect.DictType(key_type=key, value_type=item), dict():
            return {_build(name, key): _build(each, item) for name, each in value.items()}
        case inspect.EnumType(cls=enum), _:
            return msgspec.convert(value, enum)
        case inspect.LiteralType(values=values), _ if value in values:
            return value
        case (inspect.AnyType(), _) | (inspect.NoneType(), None):
            return value
        case _ if type(shape) in PLAIN:
            return msgspec.convert(value, PLAIN[type(shape)])
    raise ValidationError


def _build_struct(value: dict[str, Any], struct: inspect.StructType) -> Any:
    with suppress(ValidationError):
        return msgspec.convert(value, struct.cls)
    fields = {field.encode_name: field for field in struct.fields}
    given = [(fields.get(name), item) for name, item in value.items() if name != struct.tag_field]
    if all(field for field, _ in given):
        with suppress(TypeError, ValueError):
            return struct.cls(**{field.name: _build(item, field.type) for field, item in given if field})
    raise ValidationError
