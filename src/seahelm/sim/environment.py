"""What a learner needs of a task."""

from typing import Annotated, NamedTuple, Protocol, TypeVar

import jax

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


def restart_finished(
    environment: Environment[State], state: State, outcome: Outcome, key: jax.Array
) -> State:
    """The state with a fresh episode in place of each that has ended."""
    ended = outcome.terminated | outcome.truncated

    def restarted() -> State:
        return choose(ended, environment.reset(key, len(ended)), state)

    result: State = jax.lax.cond(ended.any(), restarted, lambda: state)
    return result
