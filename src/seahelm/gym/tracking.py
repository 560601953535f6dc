"""The compiled tracking tasks, for Gymnasium."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jax
import numpy as np
from gymnasium.spaces import Box

from seahelm.core.arrays import Array, Mask, Scalar, choose
from seahelm.core.errors import InputError
from seahelm.core.plane import length
from seahelm.gym.adapters import METADATA, BatchEnv, Info, SingleEnv
from seahelm.gym.drawing import EpisodeFrame, draw
from seahelm.learn.environment import Outcome
from seahelm.learn.speedups import compiled
from seahelm.sim.rollout import TrackingEnvironment
from seahelm.sim.scenario import EnvState, Scenario
from seahelm.sim.training import TrackingTraining

OBSERVATION_LIMIT = 1e4


class TrackingVectorEnv(BatchEnv):
    """`scenario` is as for `seahelm train`. `info["error_m"]` is the estimate's error."""

    metadata = METADATA | {"render_fps": 20}

    def __init__(
        self,
        num_envs: int = 1,
        scenario: str = "default",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        chosen = TrackingTraining.read(str(scenario)).scenario
        seen = Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (len(chosen.observation_spec.features),))
        super().__init__(num_envs, (seen, Box(-1.0, 1.0, (1,))), render_mode, max_episode_steps)
        self._reset, self._step = _compile(chosen, num_envs)
        self._trails: list[list[EpisodeFrame]] = [[] for _ in range(num_envs)]

    def _start(self, which: Mask) -> None:
        self._key = jax.random.key(int(self.np_random.integers(2**31)))
        if which.all():
            self._state = None
        self._restart(which)

    def _restart(self, which: Mask) -> None:
        self._state, self._key, self._seen = self._reset(self._state, self._key, which)
        for number in np.flatnonzero(which):
            self._trails[number].clear()
        self._record(which)

    def _advance(self, actions: Array) -> Outcome:
        if not np.isfinite(actions).all():
            raise InputError("an action is not a finite number")
        actions = actions.astype(np.float32)
        self._state, self._key, self._seen, outcome = self._step(self._state, self._key, actions)
        self._record(np.ones(self.num_envs, bool))
        return Outcome(*outcome)

    def _observe(self) -> tuple[Array, Info]:
        observation, error_m = map(np.array, self._seen)
        return observation, {"error_m": error_m}

    def _frame(self, number: int) -> Array:
        return draw(self._trails[number])

    def _record(self, which: Mask) -> None:
        if self.render_mode:
            now: Any = self._state
            world, belief = jax.device_get((now.world, now.view.belief))
            places_m = world.vehicle.position_m, world.target.position_m, belief.position_m
            for number in np.flatnonzero(which):
                fields = (field[..., number] for field in (*places_m, belief.covariance[:2, :2]))
                self._trails[number].append(EpisodeFrame(*fields))


class TrackingEnv(SingleEnv):
    batched, metadata = TrackingVectorEnv, TrackingVectorEnv.metadata


@cache
def _compile(scenario: Scenario, size: int) -> tuple[Callable[..., Any], ...]:
    """Cached, so that a learner that makes many copies of one environment compiles it once."""
    environment = TrackingEnvironment.for_training(scenario)

    def seen(state: EnvState) -> tuple[Array, Scalar]:
        observation = environment.observe(state).clip(-OBSERVATION_LIMIT, OBSERVATION_LIMIT)
        return observation, length(state.error_m)

    def reset(state: EnvState | None, key: jax.Array, which: Mask) -> tuple[Any, ...]:
        key, reset_key = jax.random.split(key)
        fresh = environment.reset(reset_key, size)
        state = fresh if state is None else choose(which, fresh, state)
        return state, key, seen(state)

    def step(state: EnvState, key: jax.Array, action: Scalar) -> tuple[Any, ...]:
        key, step_key = jax.random.split(key)
        state, outcome = environment.step(state, action.clip(-1, 1), step_key)
        return state, key, seen(state), outcome

    return compiled(reset), compiled(step)
