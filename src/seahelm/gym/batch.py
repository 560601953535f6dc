"""A batch of episodes that keeps its own state and takes NumPy arrays, as Gymnasium expects."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from gymnasium.error import ResetNeeded

from seahelm.core.arrays import Array, Mask, Scalar, choose
from seahelm.core.errors import InputError
from seahelm.core.plane import length
from seahelm.gym.drawing import Snapshot, draw
from seahelm.sim.compiling import compiled
from seahelm.sim.environment import Observations, Outcome
from seahelm.sim.scenario import EnvState, Scenario
from seahelm.sim.tracking import TrackingEnvironment

OBSERVATION_LIMIT = 1e4


class Seen(NamedTuple):
    observation: Observations
    error_m: Scalar


class _State(NamedTuple):
    episodes: EnvState
    key: jax.Array


class _Calls(NamedTuple):
    reset: Callable[[jax.Array], tuple[_State, Seen]]
    restart: Callable[[_State, Mask], tuple[_State, Seen]]
    step: Callable[[_State, Scalar], tuple[_State, Seen, Outcome]]


@cache
def _compile(scenario: Scenario, size: int) -> _Calls:
    """Cached, so that a learner that makes many copies of one environment compiles it once."""
    environment = TrackingEnvironment(scenario)

    def seen(episodes: EnvState) -> Seen:
        observation = jnp.clip(environment.observe(episodes), -OBSERVATION_LIMIT, OBSERVATION_LIMIT)
        return Seen(observation, length(episodes.error_m))

    def reset(key: jax.Array) -> tuple[_State, Seen]:
        key, reset_key = jax.random.split(key)
        episodes = environment.reset(reset_key, size)
        return _State(episodes, key), seen(episodes)

    def restart(state: _State, ended: Mask) -> tuple[_State, Seen]:
        fresh, _ = reset(state.key)
        episodes = choose(ended, fresh.episodes, state.episodes)
        return _State(episodes, fresh.key), seen(episodes)

    def step(state: _State, action: Scalar) -> tuple[_State, Seen, Outcome]:
        key, step_key = jax.random.split(state.key)
        episodes, outcome = environment.step(state.episodes, jnp.clip(action, -1, 1), step_key)
        return _State(episodes, key), seen(episodes), outcome

    return _Calls(compiled(reset), compiled(restart), compiled(step))


class Batch:
    def __init__(self, scenario: Scenario, size: int, drawn: bool) -> None:
        self.features = len(scenario.observation_spec.features)
        self._calls, self._drawn = _compile(scenario, size), drawn
        self._state: _State | None = None
        self._trails: list[list[Snapshot]] = [[] for _ in range(size)]

    def reset(self, random: np.random.Generator) -> Seen:
        self._state, seen = self._calls.reset(jax.random.key(int(random.integers(2**31))))
        self._record(self._state.episodes, np.ones(len(self._trails), bool), fresh=True)
        return Seen(*map(np.array, seen))

    def step(self, actions: Array) -> tuple[Seen, Outcome]:
        if self._state is None:
            raise ResetNeeded("call reset before step")
        actions = np.asarray(actions, np.float32).reshape(len(self._trails))
        if not np.isfinite(actions).all():
            raise InputError("an action is not a finite number")
        self._state, seen, outcome = self._calls.step(self._state, actions)
        self._record(self._state.episodes, np.ones(len(actions), bool), fresh=False)
        return Seen(*map(np.array, seen)), Outcome(*map(np.array, outcome))

    def restart(self, ended: Mask) -> Seen:
        """Start some of the episodes afresh."""
        if self._state is None:
            raise ResetNeeded("call reset before restart")
        self._state, seen = self._calls.restart(self._state, ended)
        self._record(self._state.episodes, ended, fresh=True)
        return Seen(*map(np.array, seen))

    def frames(self) -> list[Array]:
        return [draw(trail) for trail in self._trails]

    def _record(self, episodes: EnvState, which: Mask, fresh: bool) -> None:
        if not self._drawn:
            return
        world, belief = episodes.world, episodes.view.belief
        places = world.vehicle.position_m, world.target.position_m, belief.position_m
        fields = [np.array(field) for field in (*places, belief.position_covariance_m2)]
        for number in np.flatnonzero(which):
            if fresh:
                self._trails[number].clear()
            self._trails[number].append(Snapshot(*(field[..., number] for field in fields)))
