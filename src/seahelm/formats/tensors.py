"""Named arrays with a versioned, checksummed description, as safetensors. Nothing is pickled."""

import hashlib
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np
import safetensors
import safetensors.numpy
from msgspec import Struct

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError

About = TypeVar("About")

# One key, as safetensors writes several in a random order and one seed must give one file.
_KEY = "seahelm"


class TensorFormat(NamedTuple):
    name: str
    version: int
    max_bytes: int


class _Label(Struct):
    format: str
    version: int
    sha256: str = ""
    about: msgspec.Raw = msgspec.Raw(b"null")


def encode_tensors(kind: TensorFormat, arrays: dict[str, Array], about: object) -> bytes:
    # safetensors silently scrambles an array that is not contiguous.
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    text = msgspec.json.encode(about)
    label = _Label(f"seahelm-{kind.name}", kind.version, _digest(arrays, text), msgspec.Raw(text))
    return safetensors.numpy.save(arrays, {_KEY: msgspec.json.encode(label).decode()})


def read_tensors(
    kind: TensorFormat, path: Path, about: type[About]
) -> tuple[dict[str, Array], About]:
    if path.stat().st_size > kind.max_bytes:
        raise InputError(f"{path}: a {kind.name} may be at most {kind.max_bytes // 2**20} MiB")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            label = msgspec.json.decode((file.metadata() or {}).get(_KEY, "{}"), type=_Label)
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
    except (safetensors.SafetensorError, OSError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: damaged, or not a Seahelm {kind.name} ({error})") from None
    if label.format != f"seahelm-{kind.name}":
        raise InputError(f"{path}: this is a {label.format}, not a {kind.name}")
    if not 1 <= label.version <= kind.version:
        raise InputError(
            f"{path}: the {kind.name} has format version {label.version}, "
            f"and this Seahelm reads up to {kind.version}"
        )
    if label.sha256 != _digest(arrays, bytes(label.about)):
        raise InputError(f"{path}: the {kind.name} is damaged (its checksum does not match)")
    try:
        return arrays, msgspec.json.decode(label.about, type=about)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _digest(arrays: dict[str, Array], about: bytes) -> str:
    digest = hashlib.sha256(about)
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()
