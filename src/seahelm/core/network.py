"""The forward pass of a multilayer perceptron."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from seahelm.core.arrays import Array, namespace


class Layer(NamedTuple):
    weights: Annotated[Array, "input output"]
    bias: Annotated[Array, "output"]


def forward(
    layers: Sequence[Layer], inputs: Annotated[Array, "*batch input"]
) -> Annotated[Array, "*batch output"]:
    """Tanh hidden layers and a linear output. Batch axes come first here, as `@` wants."""
    xp = namespace(inputs)
    for layer in layers[:-1]:
        inputs = xp.tanh(inputs @ layer.weights + layer.bias)
    return inputs @ layers[-1].weights + layers[-1].bias
