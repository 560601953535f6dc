"""The plain agents: a random walk, and nearest piece first."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from seahelm.core.arrays import Array
from seahelm.gridworld.distances import collectable, margin_sd, moves, moves_avoiding
from seahelm.gridworld.task import ACTIONS, ByAction, Episodes, Place, inside, only, same


def random_agent(episodes: Episodes) -> ByAction:
    return np.ones((len(ACTIONS), len(episodes.battery)), bool)


@dataclass(frozen=True)
class Nearest:
    """Makes for the nearest piece from which it can still get home, and otherwise for home.

    The defaults are the best that `benchmarks/grid_baseline.py` finds.
    """

    reserve_sd: float = 1.5
    """A piece is within reach if the battery covers the trip by this many standard deviations."""
    hurry_sd: float = 2.0
    """With less margin than this to get home, it no longer gives way to creatures."""
    caution: float = 1.0
    """The moves that it will spend to avoid one point of expected collision penalty."""
    outward: float = 0.01
    """A piece seems this much nearer for each move that it lies from the end cell."""
    sight: int = 5
    """Cells to each side in which it plans a way round creatures."""

    def __call__(self, episodes: Episodes) -> ByAction:
        return only(self._cost_by_action(episodes, self._goal(episodes)).argmin(axis=0))

    def _goal(self, episodes: Episodes) -> Place:
        end = episodes.end[:, None]
        there = moves_avoiding(episodes.robot[:, None], episodes.trash, end)
        back = moves(episodes.trash, end)
        margin = margin_sd(there + back, episodes.battery, episodes.move_prob)
        wanted = collectable(episodes) & (margin >= self.reserve_sd)
        nearest = np.where(wanted, there - self.outward * back, np.inf).argmin(axis=0)
        piece = episodes.trash[:, nearest, np.arange(len(nearest))]
        return np.where(wanted.any(axis=0), piece, episodes.end)

    def _cost_by_action(self, episodes: Episodes, goal: Place) -> ByAction:
        """The cheapest way to the goal: exact for the cells in sight, and by distance beyond."""
        sight = self.sight if episodes.present.any() else 1
        offsets = np.mgrid[-sight : sight + 1, -sight : sight + 1][..., None]
        cells = episodes.robot[:, None, None] + offsets
        goal, end, size = (each[:, None, None] for each in (goal, episodes.end, episodes.size))
        arrived = same(cells, goal)
        barred = ~inside(cells, size) | (same(cells, end) & ~arrived)
        margin = margin_sd(
            moves(episodes.robot, episodes.end), episodes.battery, episodes.move_prob
        )
        penalty_weight = self.caution * episodes.collision_penalty * (margin >= self.hurry_sd)
        step_cost = np.where(
            barred, np.inf, 1 + penalty_weight * _collision_chance(episodes, cells, offsets)
        )

        distance = moves_avoiding(cells, goal, end)
        inner, cost = np.s_[1:-1, 1:-1], (step_cost + distance).astype(np.float32)
        # The rim keeps its estimate, and the rest rises from it to the cost of the cheapest path.
        for _ in range(3 * (sight - 1)):
            onward = reduce(np.minimum, _neighbours(cost))
            cost[inner] = step_cost[inner] + np.where(arrived[inner], 0, onward)
        # A tie goes to the move that gains ground.
        return np.array(
            [each[sight - 1, sight - 1] for each in _neighbours(cost + distance / 1000)]
        )


def _collision_chance(episodes: Episodes, cells: Place, offsets: Place) -> Array:
    """In each cell, allowing for the creatures' wandering until the robot can be there."""
    chance, drift = np.zeros(cells.shape[1:]), episodes.creature_drift
    stays = (1 - drift) ** np.maximum(abs(offsets).sum(axis=0) - 1, 0)
    for creature, present in zip(episodes.creatures.swapaxes(0, 1), episodes.present, strict=True):
        apart = moves(cells, creature[:, None, None])
        chance += present * ((apart == 0) * stays + (apart == 1) * drift / 4)
    return chance


def _neighbours(field: Array) -> tuple[Array, ...]:
    """Of each cell but the rim, in the order of the actions."""
    return field[:-2, 1:-1], field[2:, 1:-1], field[1:-1, :-2], field[1:-1, 2:]
