"""Plain data to bytes and back, exactly: numbers, text, containers, records and NumPy's arrays.

Reading imports nothing. A record's class is looked for among the modules that are loaded already,
and must be a NamedTuple or a msgspec Struct with the same fields as when it was written.
"""

import sys
from functools import reduce
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

_AS_THEY_ARE = (type(None), bool, float, str, bytes)
_CONTAINERS: dict[str, type] = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}


def encode_state(state: object) -> bytes:
    """Raises `TypeError` for anything but plain data."""
    return msgspec.msgpack.encode(_encoded(state))


def decode_state(content: bytes) -> Any:
    """Raises `ValueError` for anything that `encode_state` could not have written here."""
    try:
        return _decoded(msgspec.msgpack.decode(content))
    except (TypeError, LookupError, AttributeError, RecursionError) as error:
        raise ValueError(f"the state is damaged: {error!r}") from None


def _encoded(value: Any) -> Any:
    kind = type(value)
    if kind in _AS_THEY_ARE:
        return value
    if kind is int:  # MessagePack's own stop at 64 bits
        return ["int", str(value)]
    if kind is complex:
        return ["complex", value.real, value.imag]
    if kind in _CONTAINERS.values():
        return [kind.__name__, *map(_encoded, value)]
    if kind is dict:
        return ["dict", *map(_encoded, value.items())]
    if isinstance(value, np.generic):
        return ["scalar", _encoded(np.asarray(value))]
    if kind is np.ndarray and value.dtype.kind in "biufcSU":
        # The order in memory is kept, because it decides how a product is rounded.
        order = "F" if np.isfortran(value) else "C"
        return ["array", value.dtype.str, value.shape, order, value.tobytes(order)]
    if (names := _field_names(kind)) is not None and _loaded(_name(kind)) is kind:
        return ["record", _name(kind), {name: _encoded(getattr(value, name)) for name in names}]
    raise TypeError(f"{_name(kind)} is not plain data")


def _decoded(node: Any) -> Any:
    match node:
        case ["int", str(digits)]:
            return int(digits)
        case ["complex", real, imaginary]:
            return complex(real, imaginary)
        case ["dict", *items]:
            return dict(map(_decoded, items))
        case ["scalar", array]:
            return _decoded(array)[()]
        case ["array", str(dtype), shape, order, bytes(content)]:
            return np.frombuffer(content, dtype).reshape(shape, order=order).copy(order)
        case ["record", str(name), dict(fields)]:
            return _record(name, {key: _decoded(value) for key, value in fields.items()})
        case [container, *items]:
            return _CONTAINERS[container](map(_decoded, items))
    return node


def _record(name: str, fields: dict[str, Any]) -> Any:
    kind = _loaded(name)
    if _field_names(kind) != tuple(fields):
        raise ValueError(f"{name} is not a record with the fields {', '.join(fields)}")
    return kind(**fields) if issubclass(kind, Struct) else tuple.__new__(kind, fields.values())


def _field_names(kind: Any) -> tuple[str, ...] | None:
    if isinstance(kind, type) and issubclass(kind, Struct):
        return kind.__struct_fields__
    is_tuple = isinstance(kind, type) and issubclass(kind, tuple)
    return getattr(kind, "_fields", None) if is_tuple else None


def _name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def _loaded(name: str) -> Any:
    """Through `__dict__`, since `getattr` can make a lazy module import."""
    module, _, path = name.partition(":")
    owner = sys.modules.get(module)
    return reduce(lambda at, part: getattr(at, "__dict__", {}).get(part), path.split("."), owner)
