"""The grid as the network reads it: once for each action, from the cell that the action leads to.

Offsets are `ahead` and `aside` of the action's heading, mirrored to put the end cell on the
positive side. So the eight turns and reflections of a board look alike, and its size never shows.
Every feature levels off, which keeps boards larger than any in training within familiar ranges.
"""

from typing import Annotated, NamedTuple

from seahelm.core.arrays import Array, Scalar, namespace, unrolled_sum
from seahelm.gridworld.distances import collectable, margin_sd, moves, moves_avoiding
from seahelm.gridworld.task import Episodes, Place, heading, inside, same

PIECES_SEEN = 12
"""The nearest, where there are more."""

_AMPLE_STEPS, _AMPLE_MOVES, _AMPLE_SD = 80, 50, 10
"""Any more battery, or any more to spare, looks the same."""

_NEAR_CELLS = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if abs(x) + abs(y) <= 2]

_TRIP = ("ahead", "aside", "distance", "nearness", "there", "closer", "slack", "margin")
PIECE_FEATURES = (*_TRIP, "from_end", "detour", "company")
ROBOT_FEATURES = (
    *(f"end_{name}" for name in _TRIP),
    *("wall", "battery", "move_prob", "trash_drift", "creature_drift", "pieces", "clean"),
    *(f"creature_{ahead}_{aside}" for ahead, aside in _NEAR_CELLS),
)


class GridFeatures(NamedTuple):
    pieces: Annotated[Array, "feature slot action batch"]
    seen: Annotated[Array, "slot 1 batch"]
    robot: Annotated[Array, "feature action batch"]


def grid_features(episodes: Episodes, actions: Annotated[Array, "action batch"]) -> GridFeatures:
    xp, real = namespace(actions), episodes.move_prob.dtype
    trash, seen = _nearest(episodes)
    robot, end, trash = (
        place.astype(real)[..., None, :] for place in (episodes.robot, episodes.end, trash)
    )
    ahead = heading(actions).astype(real)
    wall = ~inside(robot + ahead, episodes.size[:, None])
    arrival = xp.where(wall, robot, robot + ahead)
    aside = xp.stack([-ahead[1], ahead[0]])
    aside = xp.where(_along(end - arrival, aside) < 0, -aside, aside)
    battery = episodes.battery.astype(real) - 1

    def trip(goal: Place, distance: Scalar, before: Scalar, onward: Scalar | float) -> list[Array]:
        """Of going to a goal, and then `onward` moves to the end."""
        offset = [goal[axis] - arrival[axis] for axis in (0, 1)]
        needed = distance + onward
        return [
            _softsign(_along(offset, ahead), 6),
            _softsign(_along(offset, aside), 6),
            _softsign(distance, 10),
            2 / (1 + distance),
            distance == 0,
            before - distance,
            _softsign(xp.minimum(battery * episodes.move_prob - needed, _AMPLE_MOVES), 10),
            _softsign(xp.minimum(margin_sd(needed, battery, episodes.move_prob), _AMPLE_SD), 3),
        ]

    to_end, from_end = moves(arrival, end), moves(trash, end)
    to_trash = moves_avoiding(arrival[:, None], trash, end[:, None])
    apart = moves(trash[:, :, None], trash[:, None])
    company = unrolled_sum(seen[:, None, None] / (1 + apart * apart / 4), axis=0) - 1
    pieces = [
        *trip(trash, to_trash, moves_avoiding(robot[:, None], trash, end[:, None]), from_end),
        _softsign(from_end, 10),
        _softsign(to_trash + from_end - to_end, 6),
        _softsign(company, 2),
    ]

    offset = episodes.creatures.astype(real)[:, :, None] - arrival[:, None]
    window = xp.asarray(_NEAR_CELLS, dtype=real).T[:, :, None, None, None]
    near = same(xp.stack([_along(offset, ahead), _along(offset, aside)])[:, None], window)
    count = seen.sum(axis=0).astype(real)
    own = [
        *trip(end, to_end, moves(robot, end), 0.0),
        wall,
        _softsign(xp.minimum(battery, _AMPLE_STEPS), 30),
        4 * (1 - episodes.move_prob),
        2 * episodes.trash_drift,
        episodes.creature_drift,
        count / 6,
        count == 0,
    ]
    creatures = (near & episodes.present[:, None]).any(axis=1).astype(real)
    return GridFeatures(
        _stack(pieces, real), seen[:, None], xp.concat([_stack(own, real), creatures])
    )


def _nearest(episodes: Episodes) -> tuple[Array, Array]:
    xp, seen = namespace(episodes.robot), collectable(episodes)
    if len(seen) <= PIECES_SEEN:
        return episodes.trash, seen
    distance = xp.where(seen, moves(episodes.robot[:, None], episodes.trash), xp.inf)
    order = xp.argsort(distance, axis=0, stable=True)[:PIECES_SEEN]
    return xp.take_along_axis(episodes.trash, order[None], 1), xp.take_along_axis(seen, order, 0)


def _along(offset: Place, direction: Place) -> Scalar:
    return offset[0] * direction[0] + offset[1] * direction[1]


def _softsign(value: Scalar, scale: float) -> Scalar:
    """From -2 to 2, and 1 at `scale`."""
    return 2 * value / (scale + abs(value))


def _stack(features: list[Array], real: object) -> Array:
    xp = namespace(features[0])
    return xp.stack(xp.broadcast_arrays(*(feature.astype(real) for feature in features)))
