"""A row for each state that the robot can be in, and the agent that a learned table makes.

The paper counts 25 x 2^23 states. With at most 6 pieces, and none under the robot, 1 in 78 is left.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from math import comb
from operator import or_

import numpy as np

from seahelm.core.arrays import Array, Scalar, namespace, unrolled_sum
from seahelm.core.errors import InputError
from seahelm.gridworld.board import Board, Cell
from seahelm.gridworld.task import ACTIONS, ByAction, Episodes, Place, Slots

MAX_ROWS = 4_000_000


@dataclass(frozen=True)
class TableLayout:
    """What the boards of one table share, and the most pieces and creatures that they hold."""

    width: int
    height: int
    start: Cell
    end: Cell
    pieces: int
    creatures: int

    @property
    def rows(self) -> int:
        on_start, elsewhere = self._trash_sets
        return (on_start + self._open_cells * elsewhere) * self._creature_sets

    def require_small(self) -> None:
        if self.rows > MAX_ROWS:
            many = f"{self.rows:,}" if self.rows < 10**12 else "over a million million"
            raise InputError(
                f"a table for {self} needs {many} rows, and may have {MAX_ROWS:,}; use dqn"
            )

    def holds(self, board: Board) -> bool:
        return (
            (board.width, board.height, board.start, board.end)
            == (self.width, self.height, self.start, self.end)
            and len(board.trash) <= self.pieces
            and len(board.creatures) <= self.creatures
        )

    def row(self, episodes: Episodes) -> Scalar:
        """Pieces that drift into one cell count as one. The end cell has no rows of its own."""
        xp, (on_start, elsewhere) = namespace(episodes.robot), self._trash_sets
        away = (episodes.robot[0] != self.start[0]) | (episodes.robot[1] != self.start[1])
        robot, trash = self._number(episodes.robot), self._number(episodes.trash)
        row = self._rank(trash - (away & (trash > robot)), episodes.afloat, away)
        row += xp.where(away, on_start + robot * elsewhere, 0)
        if not (self.creatures and len(episodes.present)):
            return row * self._creature_sets
        creatures = self._rank(self._number(episodes.creatures), episodes.present, 0)
        return row * self._creature_sets + creatures

    def __str__(self) -> str:
        creatures = f" and {self.creatures} creatures" * bool(self.creatures)
        return (
            f"{self.width}x{self.height} boards from {list(self.start)} to {list(self.end)} "
            f"with up to {self.pieces} pieces{creatures}"
        )

    @property
    def _open_cells(self) -> int:
        return self.width * self.height - 2

    @property
    def _trash_sets(self) -> tuple[int, int]:
        """With the robot on the start, and with it on an open cell, where no piece can be."""
        return _sets(self._open_cells, self.pieces), _sets(self._open_cells - 1, self.pieces)

    @property
    def _creature_sets(self) -> int:
        return _sets(self._open_cells, self.creatures)

    @cached_property
    def _counts(self) -> tuple[Array, Array]:
        """By a set's size: binomials, and how many sets are smaller, for `_rank`."""
        sizes, cells = range(max(self.pieces, self.creatures) + 1), self._open_cells
        return (
            np.array([[comb(n, size) for n in range(cells + 1)] for size in sizes]),
            np.array([[_sets(cells - fewer, size - 1) for fewer in (0, 1)] for size in sizes]),
        )

    def _number(self, places: Place) -> Scalar:
        """Among the open cells: all but the start and the end."""
        cell = places[1] * self.width + places[0]
        start, end = (y * self.width + x for x, y in (self.start, self.end))
        return cell - (cell > start) - (cell > end)

    def _rank(self, numbers: Slots, used: Slots, fewer: Scalar) -> Scalar:
        """A set's place among the sets of the open cells, or of one `fewer`.

        Smaller sets come first. Among its own size, its k-th smallest member c adds C(c, k).
        """
        xp, slot = namespace(numbers), np.arange(len(numbers))[:, None]
        binomials, smaller_sets = (xp.asarray(each.ravel()) for each in self._counts)
        duplicate = reduce(
            or_, (used[n] & (numbers[n] == numbers) & (n < slot) for n in slot[:, 0])
        )
        used = used & ~duplicate
        order = sum(1 * (used[n] & (numbers[n] <= numbers)) for n in slot[:, 0])
        terms = used * binomials[used * (order * (self._open_cells + 1) + numbers)]
        size = unrolled_sum(1 * used, axis=0)
        return smaller_sets[2 * size + fewer] + unrolled_sum(terms, axis=0)


@dataclass(frozen=True)
class TableAgent:
    """Each row of `best` has a bit for each action of the highest Q."""

    layout: TableLayout
    best: Array

    def __call__(self, episodes: Episodes) -> ByAction:
        return self.best[self.layout.row(episodes)] >> np.arange(len(ACTIONS))[:, None] & 1 > 0


def layouts(boards: list[Board]) -> dict[TableLayout, list[int]]:
    """The fewest tables that hold the boards, each with the numbers of its own."""
    groups: dict[tuple[int, int, Cell, Cell], list[int]] = {}
    for number, board in enumerate(boards):
        groups.setdefault((board.width, board.height, board.start, board.end), []).append(number)
    return {
        TableLayout(
            *shape,
            pieces=max(len(boards[number].trash) for number in numbers),
            creatures=max(len(boards[number].creatures) for number in numbers),
        ): numbers
        for shape, numbers in groups.items()
    }


def _sets(cells: int, most: int) -> int:
    return sum(comb(cells, size) for size in range(most + 1))
