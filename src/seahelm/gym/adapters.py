"""Gymnasium's vector and single interfaces, over any task that steps a batch of episodes."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from gymnasium import Env, Space
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from seahelm.core.arrays import Array, Mask
from seahelm.core.errors import InputError
from seahelm.learn.environment import Outcome

Info = dict[str, Any]

METADATA = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}


class BatchEnv(VectorEnv[Array, Array, Array], ABC):
    """All the episodes in one batched step. One that ends is reset by the next step."""

    def __init__(
        self, num_envs: int, render_mode: str | None, observation: Space[Any], action: Space[Any]
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be rgb_array or None, not {render_mode!r}")
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space, self.single_action_space = observation, action
        self.observation_space = batch_space(observation, num_envs)
        self.action_space = batch_space(action, num_envs)
        self._ended: Mask = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._start()
        self._ended = np.zeros(self.num_envs, bool)
        return self._observation_and_info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        self._require_reset()
        outcome = self._advance(np.reshape(actions, self.num_envs))
        if self._ended.any():
            self._restart(self._ended)
        reward, terminated, truncated = (np.asarray(field) * ~self._ended for field in outcome)
        self._ended = terminated | truncated
        observation, info = self._observation_and_info()
        return observation, reward, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        self._require_reset()
        return tuple(map(self._frame, range(self.num_envs))) if self.render_mode else None

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _restart(self, which: Mask) -> None: ...

    @abstractmethod
    def _advance(self, actions: Array) -> Outcome: ...

    @abstractmethod
    def _observe(self) -> tuple[Array, Info]: ...

    @abstractmethod
    def _frame(self, number: int) -> Array: ...

    def _observation_and_info(self) -> tuple[Array, Info]:
        observation, info = self._observe()
        return observation, info | {f"_{name}": np.ones(self.num_envs, bool) for name in info}

    def _require_reset(self) -> None:
        if self._ended is None:
            raise ResetNeeded("call reset first")


class SingleEnv(Env[Array, Array]):
    """A batch of one episode."""

    batched: ClassVar[Any]

    def __init__(self, **settings: Any) -> None:
        self._batch: BatchEnv = self.batched(1, **settings)
        self.render_mode = self._batch.render_mode
        self.observation_space = self._batch.single_observation_space
        self.action_space = self._batch.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._batch.np_random = self.np_random
        observation, info = self._batch.reset()
        return observation[0], _first(info)

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self._batch.step(action)
        return observation[0], reward.item(), terminated.item(), truncated.item(), _first(info)

    def render(self) -> Any:
        frames = self._batch.render()
        return frames and frames[0]


def _first(info: Info) -> Info:
    return {name: values.item() for name, values in info.items() if not name.startswith("_")}
