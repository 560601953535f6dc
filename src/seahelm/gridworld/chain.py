"""A board on which nothing drifts, as a Markov chain over the robot's cell and the pieces left."""

import numpy as np

from seahelm.core.arrays import Array, Scalar
from seahelm.gridworld.board import Board
from seahelm.gridworld.task import ACTIONS, Episodes, begin, step

FAILURE = len(ACTIONS)
"""A failed move, whichever was tried, is the outcome that follows the four actions."""

_CHUNK = 2**15


def count_states(board: Board) -> int:
    return board.width * board.height << len(board.trash)


class Chain:
    """A state's number is the pieces left, as bits, times the cells, plus the robot's cell."""

    def __init__(self, board: Board) -> None:
        self.board, self._first = board, begin([board])
        self._bits = 1 << np.arange(len(board.trash))[:, None]

    @property
    def start(self) -> Array:
        return self.number(self._first)

    def number(self, episodes: Episodes) -> Scalar:
        left, (x, y) = (episodes.afloat * self._bits).sum(axis=0), episodes.robot
        return (left * self.board.height + y) * self.board.width + x

    def episodes(self, states: Scalar, battery: int) -> Episodes:
        left, cell = np.divmod(states, self.board.width * self.board.height)
        copies = (np.broadcast_to(field, (*field.shape[:-1], len(states))) for field in self._first)
        return Episodes(*copies)._replace(
            robot=np.stack(np.divmod(cell, self.board.width)[::-1]),
            afloat=left & self._bits > 0,
            battery=np.full(len(states), battery),
        )

    def outcomes(self) -> tuple[Array, Array, Array]:
        """By outcome and state: the next state, the reward bar stranding, and if it is home."""
        states = np.arange(count_states(self.board))
        shape = (FAILURE + 1, len(states))
        onward, reward, home = np.empty(shape, np.int32), np.empty(shape), np.empty(shape, bool)
        for first in range(0, len(states), _CHUNK):
            part = np.s_[:, first : first + _CHUNK]
            some = states[part[1]]
            outcome = np.repeat(np.arange(FAILURE + 1), len(some))
            before = self.episodes(np.tile(some, FAILURE + 1), battery=2)
            after, effect = step(before, outcome % FAILURE, 1.0 * (outcome == FAILURE)[None])
            onward[part], reward[part], home[part] = (
                each.reshape(FAILURE + 1, -1)
                for each in (self.number(after), effect.reward, effect.home)
            )
        return onward, reward, home
