"""The sea roomba behind Gymnasium's single and vector interfaces."""

from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from seahelm.core.arrays import Array, Mask, choose
from seahelm.core.errors import InputError
from seahelm.gridworld.picture import draw
from seahelm.gridworld.settings_file import read_scenario
from seahelm.gridworld.task import ACTIONS, Episodes, Observation, step

Info = dict[str, Any]

PLANES = ("robot", "trash", "creatures", "start", "end", "board")

_METADATA = {"render_modes": ["rgb_array"], "render_fps": 4}
_NAMES = np.array([each.name.lower() for each in Observation])


class RoombaVectorEnv(VectorEnv[Array, Array, Array]):
    """All the episodes in one batched step. One that ends is reset by the next step.

    `settings` override the scenario's. An observation is the `PLANES` of the grid, row by row, the
    paper's five observations as one-hot, the share of the battery left, and the chance of moving.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        scenario: str = "a",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be rgb_array or None, not {render_mode!r}")
        self.num_envs, self.render_mode = num_envs, render_mode
        self._scenario = read_scenario(str(scenario), settings)
        self._size = np.array([self._scenario.width[1], self._scenario.height[1]])
        self._episodes: Episodes | None = None
        features = len(PLANES) * int(self._size.prod()) + len(Observation) + 2
        self.single_observation_space = Box(0.0, 1.0, (features,))
        self.single_action_space = Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._episodes, self._ended = self._sample(), np.zeros(self.num_envs, bool)
        return self._observe(self._episodes, np.full(self.num_envs, Observation.START))

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        before, restarts = self._begun(), self._ended
        actions = np.asarray(actions).reshape(self.num_envs)
        if not np.isin(actions, range(len(ACTIONS))).all():
            raise InputError("an action must be 0 (left), 1 (right), 2 (up) or 3 (down)")
        after, effect = step(before, actions.astype(int), self.np_random.random(before.draws))
        self._episodes = choose(restarts, self._sample(), after) if restarts.any() else after
        self._ended = (effect.home | effect.stranded) & ~restarts
        # With no penalty for it, a flat battery is the paper's time limit and no more.
        terminated: Mask = self._ended & (effect.home | (before.stranding_penalty > 0))
        sensed = np.where(restarts, Observation.START, effect.observation)
        observation, info = self._observe(self._episodes, sensed)
        return observation, effect.reward * ~restarts, terminated, self._ended & ~terminated, info

    def render(self) -> tuple[Any, ...] | None:
        if not self.render_mode:
            return None
        each = map(self._begun().select, range(self.num_envs))
        return tuple(
            np.array(draw(one, [one.robot], f"battery {one.battery}", self._size)) for one in each
        )

    def _begun(self) -> Episodes:
        if self._episodes is None:
            raise ResetNeeded("call reset first")
        return self._episodes

    def _sample(self) -> Episodes:
        return self._scenario.sample(self.np_random.random((self._scenario.draws, self.num_envs)))

    def _observe(self, now: Episodes, sensed: Array) -> tuple[Array, Info]:
        planes = np.zeros((self.num_envs, len(PLANES), *self._size[::-1]), np.float32)
        one = np.ones((1, self.num_envs), bool)
        things = (
            (now.robot[:, None], one),
            (now.trash, now.afloat),
            (now.creatures, now.present),
            (now.start[:, None], one),
            (now.end[:, None], one),
        )
        for plane, ((x, y), used) in enumerate(things):
            planes[used.nonzero()[1], plane, y[used], x[used]] = 1
        y, x = np.indices(planes.shape[2:])[..., None]
        planes[:, -1] = np.moveaxis((x < now.size[0]) & (y < now.size[1]), -1, 0)
        battery = np.minimum(now.battery / self._scenario.battery[1], 1)
        parts = planes.reshape(self.num_envs, -1), np.eye(len(Observation))[sensed]
        observation = np.column_stack([*parts, battery, now.move_prob]).astype(np.float32)
        return observation, {"observation": _NAMES[sensed], "_observation": one[0]}


class RoombaEnv(Env[Array, Array]):
    """One episode of `RoombaVectorEnv`. `info["observation"]` names the paper's observation."""

    metadata = _METADATA

    def __init__(
        self, scenario: str = "a", render_mode: str | None = None, **settings: Any
    ) -> None:
        self._batch = RoombaVectorEnv(1, scenario, render_mode, **settings)
        self.render_mode = render_mode
        self.observation_space = self._batch.single_observation_space
        self.action_space = self._batch.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._batch.np_random = self.np_random
        observation, info = self._batch.reset()
        return observation[0], {"observation": str(info["observation"][0])}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self._batch.step(action)
        info = {"observation": str(info["observation"][0])}
        return observation[0], float(reward[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:
        frames = self._batch.render()
        return frames and frames[0]
