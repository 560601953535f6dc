"""The sea roomba, for Gymnasium."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from seahelm.core.arrays import Array, Mask, choose
from seahelm.core.errors import InputError
from seahelm.gridworld.board_files import read_scenario
from seahelm.gridworld.picture import draw
from seahelm.gridworld.task import ACTIONS, Episodes, Observation, step
from seahelm.gym.adapters import METADATA, BatchEnv, Info, SingleEnv
from seahelm.learn.environment import Outcome

PLANES = ("robot", "trash", "creatures", "start", "end", "board")

_NAMES = np.array([each.name.lower() for each in Observation])


class RoombaVectorEnv(BatchEnv):
    """`settings` override the scenario's. `info["observation"]` names the paper's observation.

    An observation is the `PLANES` of the grid, row by row, the paper's five observations as
    one-hot, the share of the battery left, and the chance of moving.
    """

    metadata = METADATA | {"render_fps": 4}

    def __init__(
        self,
        num_envs: int = 1,
        scenario: str = "a",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        self._scenario = read_scenario(str(scenario), settings)
        self._size = np.array([self._scenario.width[1], self._scenario.height[1]])
        features = len(PLANES) * int(self._size.prod()) + len(Observation) + 2
        spaces = Box(0.0, 1.0, (features,)), Discrete(len(ACTIONS))
        super().__init__(num_envs, spaces, render_mode, max_episode_steps)

    def _start(self, which: Mask) -> None:
        if which.all():
            self._episodes, self._sensed = self._sample(), np.full(len(which), Observation.START)
        else:
            self._restart(which)

    def _restart(self, which: Mask) -> None:
        self._episodes = choose(which, self._sample(), self._episodes)
        self._sensed = np.where(which, Observation.START, self._sensed)

    def _advance(self, actions: Array) -> Outcome:
        if not np.isin(actions, range(len(ACTIONS))).all():
            raise InputError("an action must be 0 (left), 1 (right), 2 (up) or 3 (down)")
        draws = self.np_random.random(self._episodes.draws)
        self._episodes, effect = step(self._episodes, actions.astype(int), draws)
        self._sensed = effect.observation
        # With no penalty for it, a flat battery is the paper's time limit and no more.
        terminated = effect.home | (effect.stranded & (self._episodes.stranding_penalty > 0))
        return Outcome(effect.reward, terminated, effect.stranded & ~terminated)

    def _frame(self, number: int) -> Array:
        one = self._episodes.select(number)
        return np.array(draw(one, [one.robot], f"battery {one.battery}", self._size))

    def _sample(self) -> Episodes:
        return self._scenario.sample(self.np_random.random((self._scenario.draws, self.num_envs)))

    def _observe(self) -> tuple[Array, Info]:
        now, sensed = self._episodes, self._sensed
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
        return observation, {"observation": _NAMES[sensed]}


class RoombaEnv(SingleEnv):
    batched, metadata = RoombaVectorEnv, RoombaVectorEnv.metadata
