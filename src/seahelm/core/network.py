"""Forward passes of the networks that policies and critics are made of.

Batch axes come first here, as `@` wants them.
"""

from typing import Annotated, NamedTuple, TypeAlias

from seahelm.core.arrays import Array, Scalar, namespace

Inputs: TypeAlias = Annotated[Array, "*batch input"]
History: TypeAlias = Annotated[Array, "*batch step observation_and_action"]
"""Oldest first, with zeros for steps before the start. It has no steps if there is no LSTM."""


class Layer(NamedTuple):
    weights: Annotated[Array, "input output"]
    bias: Annotated[Array, "output"]

    def __call__(self, inputs: Inputs) -> Annotated[Array, "*batch output"]:
        return inputs @ self.weights + self.bias


class Network(NamedTuple):
    """A perceptron over the present inputs, and any `lstm`'s digest of the history."""

    layers: tuple[Layer, ...]
    lstm: Layer | None = None


def forward(network: Network, inputs: Inputs, history: History = None) -> Array:
    xp = namespace(inputs)
    if network.lstm is not None:
        inputs = xp.concat([inputs, digest(network.lstm, history)], axis=-1)
    for layer in network.layers[:-1]:
        inputs = xp.maximum(layer(inputs), 0.0)
    return network.layers[-1](inputs)


def act(actor: Network, observation: Inputs, history: History = None) -> Scalar:
    """The action, from -1 to 1, that an actor takes when it is not exploring."""
    return namespace(observation).tanh(forward(actor, observation, history)[..., 0])


def digest(gates: Layer, history: History) -> Annotated[Array, "*batch unit"]:
    """An LSTM's last output. Its gates are in the order input, forget, cell, output."""
    xp, units = namespace(history), len(gates.bias) // 4
    output = cell = xp.zeros((*history.shape[:-2], units), dtype=history.dtype)
    for step in xp.unstack(history, axis=-2):
        admit, keep, news, emit = xp.split(gates(xp.concat([step, output], axis=-1)), 4, axis=-1)
        cell = _sigmoid(keep) * cell + _sigmoid(admit) * xp.tanh(news)
        output = _sigmoid(emit) * xp.tanh(cell)
    return output


def blank_history(observation: Inputs, steps: int) -> History:
    *batch, features = observation.shape
    return namespace(observation).zeros((*batch, steps, features + 1), dtype=observation.dtype)


def remember(history: History, observation: Inputs, action: Scalar) -> History:
    xp = namespace(observation)
    latest = xp.concat([observation, action[..., None]], axis=-1)
    return xp.concat([history, latest[..., None, :]], axis=-2)[..., 1:, :]


def _sigmoid(values: Array) -> Array:
    return (1 + namespace(values).tanh(values / 2)) / 2
