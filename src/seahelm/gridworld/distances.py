"""How far things are, and whether the battery will last."""

from seahelm.core.arrays import Scalar, namespace
from seahelm.gridworld.task import Episodes, Place, Slots


def moves(one: Place, other: Place) -> Scalar:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def moves_avoiding(one: Place, other: Place, end: Place) -> Scalar:
    """The end cell stops the episode, so going round it costs two moves if it lies dead between."""
    to_one, to_other = one - end, other - end
    in_row = (to_one[1] == 0) & (to_other[1] == 0) & (to_one[0] * to_other[0] < 0)
    in_column = (to_one[0] == 0) & (to_other[0] == 0) & (to_one[1] * to_other[1] < 0)
    return moves(one, other) + 2 * (in_row | in_column)


def collectable(episodes: Episodes) -> Slots:
    """The pieces afloat, but for those beyond the end cell of a board that is one cell wide."""
    robot, end = episodes.robot[:, None], episodes.end[:, None]
    beyond = moves_avoiding(robot, episodes.trash, end) > moves(robot, episodes.trash)
    return episodes.afloat & ~(beyond & ((episodes.size[0] == 1) | (episodes.size[1] == 1)))


def margin_sd(needed: Scalar, battery: Scalar, move_prob: Scalar) -> Scalar:
    """By how many standard deviations the moves that will succeed exceed those `needed`.

    Their number is binomial. The half is a continuity correction, and the floor keeps sure moves
    finite: they are 10 deviations clear if the battery is just enough.
    """
    expected = battery * move_prob
    spread = namespace(move_prob).sqrt(abs(expected) * (1 - move_prob) + 0.0025)
    return (expected - needed + 0.5) / spread
