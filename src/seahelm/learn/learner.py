"""What a run needs of a learning algorithm."""

from typing import Annotated, Protocol, TypeAlias, TypeVar

import jax
import jax.numpy as jnp
from msgspec import Meta

from seahelm.core.arrays import Scalar
from seahelm.pilots.network import Network
from seahelm.sim.environment import Outcome

State = TypeVar("State")

Count: TypeAlias = Annotated[int, Meta(ge=1, le=100_000)]
Units: TypeAlias = Annotated[int, Meta(ge=1, le=2048)]
Discount: TypeAlias = Annotated[float, Meta(ge=0, lt=1)]


class Improver(Protocol[State]):
    """Pure functions of a key. `State` holds all that a checkpoint must, as arrays."""

    @property
    def steps_per_round(self) -> int: ...

    def start(self, key: jax.Array) -> State: ...

    def train_round(self, state: State, key: jax.Array) -> tuple[State, dict[str, Scalar]]:
        """One round of acting and learning, and figures to log."""


class Learner(Improver[State], Protocol[State]):
    """One that makes a tracking pilot."""

    @property
    def history_steps(self) -> int:
        """How many steps the actor's LSTM reads, or 0 if it has none."""

    def actor(self, state: State) -> Network: ...


def episode_scalars(outcomes: Outcome) -> dict[str, Scalar]:
    """`return` is a round's reward over the episodes that ended in it, exploration included."""
    ended = jnp.maximum((outcomes.terminated | outcomes.truncated).sum(), 1)
    return {"reward": outcomes.reward.mean(), "return": outcomes.reward.sum() / ended}
