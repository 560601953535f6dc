"""A learner's whole state, saved so that a killed run carries on as if it had not been."""

from pathlib import Path
from typing import Any, TypeAlias

import jax
from msgspec import Struct

from seahelm.core.errors import InputError
from seahelm.formats.atomic import write_atomically
from seahelm.formats.tensors import TensorFormat, encode_tensors, read_tensors

FORMAT = TensorFormat("checkpoint", version=1, max_bytes=32 * 2**30)

_STORED_NAMES = {
    "birth_weight": "elsewhere",
    "coasted_s": "unshaken_s",
    "inputs": "situation",
    "noise_ratio": "revaluation",
    "range_scale": "stretch",
    "target_switch_rate_hz": "target_whim_hz",
}
"""Fields of a learner's state that the file knows by another name."""

Curve: TypeAlias = list[dict[str, int | float]]
"""The figures of each round so far."""


class _CheckpointHeader(Struct):
    curve: Curve


def write_checkpoint(path: Path, state: Any, curve: Curve) -> None:
    write_atomically(path, encode_tensors(FORMAT, _named(state), _CheckpointHeader(curve)))


def read_checkpoint(path: Path, like: Any) -> tuple[Any, Curve]:
    """`like` gives the structure, shapes and types that the state must have."""
    arrays, header = read_tensors(FORMAT, path, _CheckpointHeader)
    wanted = _named(like)
    for name, leaf in wanted.items():
        stored = arrays.get(name)
        if stored is None or (stored.shape, stored.dtype) != (leaf.shape, leaf.dtype):
            raise InputError(f"{path}: the checkpoint does not fit these settings, at {name}")
    return jax.tree.unflatten(jax.tree.structure(like), map(arrays.get, wanted)), header.curve


def _named(state: Any) -> dict[str, Any]:
    return {_stored_name(path): leaf for path, leaf in jax.tree.leaves_with_path(state)}


def _stored_name(path: tuple[Any, ...]) -> str:
    fields = (jax.tree_util.keystr((key,), simple=True) for key in path)
    return ".".join(_STORED_NAMES.get(field, field) for field in fields)
