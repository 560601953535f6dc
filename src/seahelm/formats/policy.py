"""Policy files: a network, the features that it reads, a test vector, and how it was trained."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from seahelm.core.errors import InputError
from seahelm.core.network import Layer, forward
from seahelm.formats.tensors import TensorFormat, encode_tensors, read_tensors

FILE_NAME = "policy.safetensors"
FORMAT = TensorFormat("policy", version=1, max_bytes=64 * 2**20)
SHIPPED = Path(__file__).parents[1] / "policies" / "tracking.safetensors"


class Policy(NamedTuple):
    """`command` trains it again."""

    layers: tuple[Layer, ...]
    features: tuple[str, ...]
    command: str


class _About(Struct):
    features: tuple[str, ...]
    command: str
    layers: int


def encode_policy(policy: Policy) -> bytes:
    layers = [Layer(*(np.asarray(part, np.float32) for part in layer)) for layer in policy.layers]
    arrays = {
        f"layer.{number}.{name}": part
        for number, layer in enumerate(layers)
        for name, part in layer._asdict().items()
    }
    arrays["test.input"] = np.random.default_rng(0).normal(size=(8, len(policy.features)))
    arrays["test.output"] = forward(layers, arrays["test.input"])
    return encode_tensors(FORMAT, arrays, _About(policy.features, policy.command, len(layers)))


def read_policy(path: Path) -> Policy:
    """The policy in double precision, once it has given the right answers to its test vector."""
    arrays, about = read_tensors(FORMAT, path, _About)
    try:
        layers = tuple(
            Layer(*(arrays[f"layer.{number}.{name}"].astype(float) for name in Layer._fields))
            for number in range(about.layers)
        )
        answers = forward(layers, arrays["test.input"])
        sound = np.allclose(answers, arrays["test.output"], atol=1e-6)
    except (LookupError, ValueError):
        sound = False
    if not sound:
        raise InputError(f"{path}: the policy is damaged (it fails its own test vector)")
    return Policy(layers, about.features, about.command)
