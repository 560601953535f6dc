"""The compiled tracking tasks behind Gymnasium's single and vector interfaces."""

from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.gym.batch import OBSERVATION_LIMIT, Batch
from seahelm.learn.training import read_training

Info = dict[str, Any]

_METADATA = {"render_modes": ["rgb_array"], "render_fps": 20}


class TrackingEnv(Env[Array, Array]):
    """`scenario` is default, paper or a TOML file. `info["error_m"]` is the estimate's error."""

    metadata = _METADATA

    def __init__(self, scenario: str = "default", render_mode: str | None = None) -> None:
        self._batch = _batch(scenario, 1, render_mode)
        self.render_mode = render_mode
        self.observation_space, self.action_space = _spaces(self._batch)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        seen = self._batch.reset(self.np_random)
        return seen.observation[0], {"error_m": float(seen.error_m[0])}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        seen, (reward, terminated, truncated) = self._batch.step(action)
        info = {"error_m": float(seen.error_m[0])}
        return seen.observation[0], float(reward[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:
        return self._batch.frames()[0] if self.render_mode else None


class TrackingVectorEnv(VectorEnv[Array, Array, Array]):
    """All the episodes in one compiled call. One that ends is reset by the next step."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, scenario: str = "default", render_mode: str | None = None
    ) -> None:
        self._batch = _batch(scenario, num_envs, render_mode)
        self.num_envs, self.render_mode = num_envs, render_mode
        self._ended = np.zeros(num_envs, bool)
        self.single_observation_space, self.single_action_space = _spaces(self._batch)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        seen = self._batch.reset(self.np_random)
        self._ended = np.zeros(self.num_envs, bool)
        return seen.observation, self._info(seen.error_m)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        seen, outcome = self._batch.step(actions)
        if self._ended.any():
            seen = self._batch.restart(self._ended)
        reward, terminated, truncated = (field * ~self._ended for field in outcome)
        self._ended = terminated | truncated
        return seen.observation, reward, terminated, truncated, self._info(seen.error_m)

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._batch.frames()) if self.render_mode else None

    def _info(self, error_m: Array) -> Info:
        return {"error_m": error_m, "_error_m": np.ones(self.num_envs, bool)}


def _batch(scenario: str, size: int, render_mode: str | None) -> Batch:
    if render_mode not in (None, "rgb_array"):
        raise InputError(f"render_mode must be rgb_array or None, not {render_mode!r}")
    return Batch(read_training(str(scenario)).scenario, size, drawn=render_mode is not None)


def _spaces(batch: Batch) -> tuple[Box, Box]:
    return Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (batch.features,)), Box(-1.0, 1.0, (1,))
