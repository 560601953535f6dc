"""What a learner needs of a task."""

from typing import Annotated, NamedTuple, Protocol, TypeVar

import jax
import jax.numpy as jnp

from seahelm.core.arrays import Array, Mask, Scalar, choose

State = TypeVar("State")
Observations = Annotated[Array, "batch feature"]


class Outcome(NamedTuple):
    """A terminated episode has no future. A truncated one ran out of time, and has."""

    reward: Scalar
    terminated: Mask
    truncated: Mask


class Environment(Protocol[State]):
    """A batch of episodes, as pure functions. Every array of a state has the batch last."""

    @property
    def features(self) -> tuple[str, ...]:
        """The names of what `observe` gives."""

    def reset(self, key: jax.Array, batch: int) -> State: ...

    def step(self, state: State, action: Scalar, key: jax.Array) -> tuple[State, Outcome]: ...

    def observe(self, state: State) -> Observations: ...

    def reveal(self, state: State) -> Observations:
        """Truths that a critic may use while training, and that no pilot ever sees."""


def restart_finished(state: State, outcome: Outcome, spares: State, key: jax.Array) -> State:
    """The state with one of `spares`, a batch of fresh episodes, in place of each that has ended.

    Drawing spares once a round, not once a step, halves the cost where episodes end often.
    """
    ended = outcome.terminated | outcome.truncated

    def restarted() -> State:
        # A random offset, or a start that ends quickly would come round again and again.
        offset = (jax.random.uniform(key) * len(ended)).astype(int)
        return choose(ended, jax.tree.map(lambda part: jnp.roll(part, offset, -1), spares), state)

    result: State = jax.lax.cond(ended.any(), restarted, lambda: state)
    return result
