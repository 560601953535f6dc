"""The sea roomba's policy files: a table of best actions or a Q-network, and how it was trained."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.formats import policy
from seahelm.formats.tensors import TensorFormat, encode_tensors, read_tensors
from seahelm.gridworld.features import PIECE_FEATURES, ROBOT_FEATURES
from seahelm.gridworld.network import NetworkAgent, QNetwork
from seahelm.gridworld.scenario import SCENARIOS
from seahelm.gridworld.table import TableAgent, TableLayout
from seahelm.gridworld.task import Episodes, begin

FORMAT = TensorFormat("grid-policy", version=1, max_bytes=64 * 2**20)
SHIPPED = policy.SHIPPED.with_name("grid.safetensors")

LearnedAgent: TypeAlias = TableAgent | NetworkAgent

_FEATURES = (*PIECE_FEATURES, *ROBOT_FEATURES)
_TEST_CASES = 4


class _TableHeader(Struct, tag="q-learning"):
    layout: TableLayout


class _NetworkHeader(Struct, tag="dqn"):
    features: tuple[str, ...]
    layers: dict[str, int]
    stranding_penalty: float


class _GridPolicyHeader(Struct):
    agent: _TableHeader | _NetworkHeader
    training: str


def encode_grid_policy(agent: LearnedAgent, training: str) -> bytes:
    """`training` is the whole of the settings that made it, as TOML."""
    if isinstance(agent, TableAgent):
        about = _GridPolicyHeader(_TableHeader(agent.layout), training)
        return encode_tensors(FORMAT, {"best": agent.best}, about)
    piece, head = agent.network
    arrays = policy.layer_arrays("piece", piece) | policy.layer_arrays("head", head)
    # The test vector starts from boards, so it guards the features as well as the weights.
    episodes = begin(SCENARIOS["varied"].boards(_TEST_CASES, seed=0))
    test = episodes._asdict() | {"estimate": np.array(agent.network.estimate(episodes))}
    arrays |= {f"test.{name}": array for name, array in test.items()}
    sizes = {"piece": len(piece), "head": len(head)}
    about = _GridPolicyHeader(_NetworkHeader(_FEATURES, sizes, agent.stranding_penalty), training)
    return encode_tensors(FORMAT, arrays, about)


def read_grid_policy(path: Path) -> LearnedAgent:
    """From a policy file, or a training run's folder."""
    path = path / policy.FILE_NAME if path.is_dir() else path
    arrays, about = read_tensors(FORMAT, path, _GridPolicyHeader)
    try:
        if isinstance(about.agent, _TableHeader):
            return _table(arrays, about.agent)
        return _network(arrays, about.agent)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path}: the policy is damaged ({error})") from None


def _table(arrays: dict[str, Array], about: _TableHeader) -> TableAgent:
    if arrays["best"].shape != (about.layout.rows,):
        raise ValueError("its table does not fit its boards")
    return TableAgent(about.layout, arrays["best"])


def _network(arrays: dict[str, Array], about: _NetworkHeader) -> NetworkAgent:
    parts = (policy.stored_layers(arrays, part, about.layers[part]) for part in QNetwork._fields)
    network = QNetwork(*parts)
    estimate = network.estimate(Episodes(*(arrays[f"test.{name}"] for name in Episodes._fields)))
    if about.features != _FEATURES or not np.allclose(estimate, arrays["test.estimate"], atol=1e-6):
        raise ValueError("it fails its own test vector")
    return NetworkAgent(network, about.stranding_penalty)
