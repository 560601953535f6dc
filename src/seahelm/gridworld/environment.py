"""Batches of the sea roomba's episodes, as pure functions of a key."""

import jax
import jax.numpy as jnp

from seahelm.core.arrays import Array, Mask, Scalar
from seahelm.gridworld.scenario import GridScenario
from seahelm.gridworld.task import ByAction, Episodes, pick


def reset(scenario: GridScenario, key: jax.Array, batch: int, crowded: Mask = False) -> Episodes:
    return scenario.sample(jax.random.uniform(key, (scenario.draws, batch)), crowded)


def rollout_draws(scenario: GridScenario, key: jax.Array, steps: int, first: Episodes) -> Array:
    """For each step, two rows for `explore` and then those for `task.step`.

    A whole rollout's at once cost a fraction of what they would one step at a time.
    """
    rows, batch = first.draws
    return jax.random.uniform(key, (steps, 2 + (1 if scenario.still else rows), batch))


def explore(q: ByAction, exploration: Scalar | float, draws: Array) -> tuple[Scalar, Mask]:
    """An epsilon-greedy action, with ties broken at random, and whether it is a greedy one."""
    best = q == q.max(axis=0)
    action = pick(best | (draws[0] < exploration), draws[1])
    return action, at_action(best, action)


def at_action(values: ByAction, action: Scalar) -> Scalar:
    return jnp.where(
        action < 2,
        jnp.where(action == 0, values[0], values[1]),
        jnp.where(action == 2, values[2], values[3]),
    )
