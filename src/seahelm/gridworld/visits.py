"""Where the robot has been since it last picked something up."""

from typing import NamedTuple

import numpy as np

from seahelm.gridworld.task import ACTIONS, ByAction, Episodes, Places, StepResult, heading, same

LENGTH = 48

_NOWHERE = -2
"""No action leads there, not even into a wall."""


class VisitHistory(NamedTuple):
    """The cells of the latest moves, oldest first."""

    cells: Places

    @classmethod
    def blank(cls, batch: int) -> "VisitHistory":
        return cls(np.full((2, LENGTH, batch), _NOWHERE))

    def after(self, episodes: Episodes, effect: StepResult) -> "VisitHistory":
        longer = np.concatenate([self.cells[:, 1:], episodes.robot[:, None]], axis=1)
        cells = np.where(effect.failed, self.cells, longer)
        return VisitHistory(np.where(effect.collected > 0, _NOWHERE, cells))

    def visits(self, episodes: Episodes) -> ByAction:
        """To the cell that each action leads to."""
        arrival = episodes.robot[:, None] + heading(np.arange(len(ACTIONS))[:, None])
        return same(self.cells[:, :, None], arrival[:, None]).sum(axis=0)
