"""The neural Q-function. The same forward pass trains under JAX and plays under NumPy."""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Scalar, namespace
from seahelm.gridworld.distances import moves
from seahelm.gridworld.features import grid_features
from seahelm.gridworld.task import ACTIONS, PICK_UP_REWARD, REAL_FIELDS, ByAction, Episodes, only
from seahelm.pilots.network import Layer

_SAFE_MOVES = 20
"""With this many to spare no one step can strand it, and the chance's estimate is only noise."""


class QEstimate(NamedTuple):
    """Q in two parts, so that a rare, large penalty does not drown the cost of a step."""

    gain: ByAction
    """The discounted reward to come, stranding aside."""
    stranding_logit: ByAction

    @property
    def stranding(self) -> ByAction:
        return (1 + namespace(self.gain).tanh(self.stranding_logit / 2)) / 2

    def q(self, stranding_penalty: Scalar | float) -> ByAction:
        return self.gain - stranding_penalty * self.stranding


class QNetwork(NamedTuple):
    """`piece` reads each piece alone. `head` reads their maximum and sum, and the robot's view."""

    piece: tuple[Layer, ...]
    head: tuple[Layer, ...]

    def estimate(self, episodes: Episodes, action: Scalar | None = None) -> QEstimate:
        """For every action, or for the one given."""
        xp = namespace(episodes.robot)
        every = xp.broadcast_to(
            xp.arange(len(ACTIONS))[:, None], (len(ACTIONS), len(episodes.battery))
        )
        pieces, seen, robot = grid_features(episodes, every if action is None else action[None])
        read = xp.maximum(_perceptron(self.piece, pieces), 0.0) * seen
        # Unrolled, as XLA runs a `max` or a `sum` over the slots ten times slower.
        peaks, terms = (xp.unstack(half, axis=1) for half in xp.split(read, 2))
        pooled = xp.concat([reduce(xp.maximum, peaks), reduce(xp.add, terms) / 4, robot])
        gain, stranding_logit = _perceptron(self.head, pooled)
        # Scaled so that outputs of about 1 suffice, and offset so that stranding starts unlikely.
        return QEstimate(PICK_UP_REWARD * gain, 4 * stranding_logit - 4)


@dataclass(frozen=True)
class NetworkAgent:
    """It weighs stranding as it did in training, whatever penalty a board sets.

    The network sees only what is near, so the view from each of two cells can favour the other.
    Each of the `visits` to a cell therefore takes `revisit_cost` off the Q of going there again.
    """

    network: QNetwork
    stranding_penalty: float
    revisit_cost: float = 2.0

    def __call__(self, episodes: Episodes, visits: ByAction = 0) -> ByAction:
        single = episodes._replace(
            **{name: getattr(episodes, name).astype(np.float32) for name in REAL_FIELDS}
        )
        spare = episodes.battery * episodes.move_prob - moves(episodes.robot, episodes.end)
        q = self.network.estimate(single).q(self.stranding_penalty * (spare < _SAFE_MOVES))
        return only((q - self.revisit_cost * visits).argmax(axis=0))


def _perceptron(layers: tuple[Layer, ...], inputs: Array) -> Array:
    """Features come first here, which keeps the pooling vectorised along the batch."""
    xp, values = namespace(inputs), inputs.reshape(len(inputs), -1)
    for number, (weights, bias) in enumerate(layers):
        values = weights.T @ (xp.maximum(values, 0.0) if number else values) + bias[:, None]
    return values.reshape(-1, *inputs.shape[1:])
