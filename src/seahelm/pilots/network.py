"""Forward passes of the networks that policies and critics are made of.

Batch axes come first in what goes in and out. Between the layers the batch comes last, which XLA
vectorises better than a few dozen units.
"""

import math
from typing import Annotated, NamedTuple, TypeAlias

from seahelm.core.arrays import Array, Scalar, namespace
from seahelm.core.speedups import materialise

Inputs: TypeAlias = Annotated[Array, "*batch input"]
Columns: TypeAlias = Annotated[Array, "unit batch"]
History: TypeAlias = Annotated[Array, "*batch step observation_and_action"]
"""Oldest first, with zeros for steps before the start. It has no steps if there is no LSTM."""


class Layer(NamedTuple):
    weights: Annotated[Array, "input output"]
    bias: Annotated[Array, "output"]

    def __call__(self, inputs: Columns) -> Columns:
        # As a product, the bias's gradient is vectorised. As a broadcast, it is not.
        ones = namespace(inputs).ones_like(inputs[:1])
        return self.weights.T @ inputs + self.bias[:, None] @ ones


class Network(NamedTuple):
    """A perceptron over the present inputs, and any `lstm`'s output for the history."""

    layers: tuple[Layer, ...]
    lstm: Layer | None = None


def forward(network: Network, inputs: Inputs, history: History = None) -> Array:
    xp = namespace(inputs)
    columns = materialise(_columns(inputs))
    if network.lstm is not None:
        columns = xp.concat([columns, _columns(lstm_output(network.lstm, history))])
    for layer in network.layers[:-1]:
        sums = layer(columns)
        columns = xp.where(sums <= 0, 0.0, sums)  # its gradient costs less than a maximum's
    return _rows(materialise(network.layers[-1](columns)), inputs.shape[:-1])


def act(actor: Network, observation: Inputs, history: History = None) -> Scalar:
    """The action, from -1 to 1, that an actor takes when it is not exploring."""
    return namespace(observation).tanh(forward(actor, observation, history)[..., 0])


def lstm_output(gates: Layer, history: History) -> Annotated[Array, "*batch unit"]:
    """An LSTM's last output. Its gates are in the order input, forget, cell, output."""
    xp, units = namespace(history), len(gates.bias) // 4
    batch = history.shape[:-2]
    output = cell = xp.zeros((units, math.prod(batch)), dtype=history.dtype)
    for step in xp.unstack(history, axis=-2):
        sums = gates(xp.concat([_columns(step), output]))
        input_gate, forget_gate, candidate, output_gate = xp.split(sums, 4)
        cell = _sigmoid(forget_gate) * cell + _sigmoid(input_gate) * xp.tanh(candidate)
        output = _sigmoid(output_gate) * xp.tanh(cell)
    return _rows(output, batch)


def blank_history(observation: Inputs, steps: int) -> History:
    *batch, features = observation.shape
    return namespace(observation).zeros((*batch, steps, features + 1), dtype=observation.dtype)


def remember(history: History, observation: Inputs, action: Scalar) -> History:
    xp = namespace(observation)
    latest = xp.concat([observation, action[..., None]], axis=-1)
    return xp.concat([history, latest[..., None, :]], axis=-2)[..., 1:, :]


def _columns(rows: Inputs) -> Columns:
    return rows.reshape(-1, rows.shape[-1]).T


def _rows(columns: Columns, batch: tuple[int, ...]) -> Annotated[Array, "*batch unit"]:
    return columns.T.reshape(*batch, len(columns))


def _sigmoid(values: Array) -> Array:
    return (1 + namespace(values).tanh(values / 2)) / 2
