"""A learner's whole state, saved so that a killed run carries on as if it had not been."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import jax
from msgspec import Struct

from seahelm.core.errors import InputError
from seahelm.formats.atomic import write_atomically
from seahelm.formats.tensors import TensorFormat, encode_tensors, read_tensors

FORMAT = TensorFormat("checkpoint", version=2, max_bytes=32 * 2**30)

_STORED_NAMES = {"inputs": "situation"}
"""Fields of a learner's state that the file knows by another name."""
_UNDER_WAY = "episodes.", "situation."

Curve: TypeAlias = list[dict[str, int | float]]
"""The figures of each round so far."""


class _CheckpointHeader(Struct):
    curve: Curve


def write_checkpoint(path: Path, state: Any, curve: Curve) -> None:
    write_atomically(path, encode_tensors(FORMAT, _named(state), _CheckpointHeader(curve)))


def read_checkpoint(path: Path, like: Any, fresh: Callable[[], Any]) -> tuple[Any, Curve]:
    """`like` gives the structure, shapes and types that the state must have.

    Episodes that were under way in another version's simulator cannot go on in this one. They are
    replaced by those of a `fresh` state, and all that was learned is kept.
    """
    arrays, header = read_tensors(FORMAT, path, _CheckpointHeader)
    wanted = _named(like)
    for name, leaf in wanted.items():
        stored = arrays.get(name)
        if stored is not None and (stored.shape, stored.dtype) == (leaf.shape, leaf.dtype):
            continue
        if not name.startswith(_UNDER_WAY):
            raise InputError(f"{path}: the checkpoint does not fit these settings, at {name}")
        arrays |= {key: new for key, new in _named(fresh()).items() if key.startswith(_UNDER_WAY)}
    return jax.tree.unflatten(jax.tree.structure(like), map(arrays.get, wanted)), header.curve


def _named(state: Any) -> dict[str, Any]:
    return {_stored_name(path): leaf for path, leaf in jax.tree.leaves_with_path(state)}


def _stored_name(path: tuple[Any, ...]) -> str:
    fields = (jax.tree_util.keystr((key,), simple=True) for key in path)
    return ".".join(_STORED_NAMES.get(field, field) for field in fields)
