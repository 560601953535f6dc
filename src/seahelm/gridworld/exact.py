"""The best that any agent can do on a board where nothing drifts, by backward induction."""

import numpy as np

from seahelm.core.errors import InputError
from seahelm.gridworld.board import Board
from seahelm.gridworld.chain import FAILURE, Chain, count_states
from seahelm.gridworld.task import ByAction, Episodes, only

MAX_STATES = 2**21
MAX_DECISIONS = 2**28
"""States times the battery. The solver keeps a byte for each."""

_TIE_BREAK = 1e-7
"""Of two plans that pay alike, the one that gets home wins by this."""
_TOLERANCE = 1e-11


def require_solvable(board: Board) -> None:
    if not board.still:
        raise InputError("the exact solver needs still trash and creatures; use dqn or nearest")
    states, most = count_states(board), min(MAX_STATES, MAX_DECISIONS // board.battery)
    if states > most:
        raise InputError(
            f"{len(board.trash)} pieces on {board.width}x{board.height} cells make {states:.3g} "
            f"states, and with this battery the exact solver takes {most:,}; use dqn or nearest"
        )


class Exact:
    """The agent that makes the most of one board's undiscounted reward, within its battery."""

    def __init__(self, board: Board) -> None:
        require_solvable(board)
        self._chain = Chain(board)
        onward, reward, home = self._chain.outcomes()
        value = np.full(onward.shape[1], -board.stranding_penalty - _TIE_BREAK)
        self._best_by_battery = []
        for _ in range(board.battery):
            q = value[onward]
            q[home] = 0.0
            q += reward
            # Every action fails alike, so the best is the one whose success is worth most.
            self._best_by_battery.append(q[:FAILURE].argmax(axis=0).astype(np.uint8))
            shorter, success = value, q[:FAILURE].max(axis=0)
            value = board.move_prob * success + (1 - board.move_prob) * q[FAILURE]
            if abs(value - shorter).max() < _TOLERANCE:
                break

    def __call__(self, episodes: Episodes) -> ByAction:
        """For episodes that are all at the same step."""
        best = self._best_by_battery[min(episodes.battery[0], len(self._best_by_battery)) - 1]
        return only(best[self._chain.number(episodes)])
