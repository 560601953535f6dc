"""The rules, as one pure step over a batch of episodes, for NumPy and JAX alike."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from seahelm.core.arrays import Array, Mask, Scalar, namespace
from seahelm.gridworld.board import Board, Cell

PICK_UP_REWARD, WALL_REWARD, STEP_REWARD = 10.0, -5.0, -0.1
ACTIONS = ("left", "right", "up", "down")
REAL_FIELDS = (
    "move_prob",
    "trash_drift",
    "creature_drift",
    "collision_penalty",
    "stranding_penalty",
)

Place: TypeAlias = Annotated[Array, "x_y *batch"]
Places: TypeAlias = Annotated[Array, "x_y slot batch"]
Slots: TypeAlias = Annotated[Array, "slot batch"]
ByAction: TypeAlias = Annotated[Array, "action batch"]


class Observation(IntEnum):
    WALL = 0
    WATER = 1
    TRASH = 2
    START = 3
    END = 4


class Episodes(NamedTuple):
    """`afloat` and `present` say which slots hold a piece, and a creature. See `Board`."""

    size: Place
    start: Place
    end: Place
    robot: Place
    battery: Scalar
    trash: Places
    afloat: Slots
    creatures: Places
    present: Slots
    move_prob: Scalar
    trash_drift: Scalar
    creature_drift: Scalar
    collision_penalty: Scalar
    stranding_penalty: Scalar

    @property
    def draws(self) -> tuple[int, int]:
        """The shape of the uniform draws that a step needs, if anything drifts."""
        return 1 + len(self.afloat) + len(self.present), len(self.battery)

    def select(self, which: Array) -> "Episodes":
        return Episodes(*(field[..., which] for field in self))


class StepResult(NamedTuple):
    """An episode is over once it is `home` or `stranded`."""

    reward: Scalar
    observation: Scalar
    collected: Scalar
    collided: Mask
    failed: Mask
    home: Mask
    stranded: Mask


Agent: TypeAlias = Callable[[Episodes], ByAction]
"""Marks the actions that it would take. Where it marks several, each is as likely."""


def begin(boards: Sequence[Board]) -> Episodes:
    def field(name: str) -> Array:
        return np.array([getattr(board, name) for board in boards]).T

    trash, afloat = _slots([board.trash for board in boards])
    creatures, present = _slots([board.creatures for board in boards])
    return Episodes(
        size=np.stack([field("width"), field("height")]),
        robot=field("start"),
        trash=trash,
        afloat=afloat,
        creatures=creatures,
        present=present,
        **{name: field(name) for name in ("start", "end", "battery")},
        **{name: field(name).astype(float) for name in REAL_FIELDS},
    )


def step(episodes: Episodes, action: Scalar, draws: Array) -> tuple[Episodes, StepResult]:
    """The robot moves, and then all else drifts. It meets what is in its cell at either moment.

    The first row of `draws` decides whether the move succeeds. With no other rows, nothing drifts.
    """
    xp, pieces = namespace(action), len(episodes.afloat)
    failed = draws[0] >= episodes.move_prob
    wanted = episodes.robot + heading(action)
    walled = ~failed & ~inside(wanted, episodes.size)
    robot = xp.where(failed | walled, episodes.robot, wanted)

    trash, creatures = episodes.trash, episodes.creatures
    if len(draws) > 1:
        trash = _drift(trash, episodes.trash_drift, draws[1 : 1 + pieces], episodes)
        creatures = _drift(creatures, episodes.creature_drift, draws[1 + pieces :], episodes)
    here = robot[:, None]
    met = episodes.afloat & (same(episodes.trash, here) | same(trash, here))
    struck = episodes.present & (same(episodes.creatures, here) | same(creatures, here))
    collected, collided = met.sum(axis=0), struck.any(axis=0)

    home, battery = same(robot, episodes.end), episodes.battery - 1
    stranded = ~home & (battery <= 0)
    reward = (
        PICK_UP_REWARD * collected
        + xp.where(walled, WALL_REWARD, xp.where(collected > 0, 0.0, STEP_REWARD))
        - episodes.collision_penalty * collided
        - episodes.stranding_penalty * stranded
    )
    observation = xp.where(same(robot, episodes.start), Observation.START, Observation.WATER)
    for sign, seen in (
        (collected > 0, Observation.TRASH),
        (walled, Observation.WALL),
        (home, Observation.END),
    ):
        observation = xp.where(sign, seen, observation)
    after = episodes._replace(
        robot=robot,
        battery=battery,
        trash=trash,
        afloat=episodes.afloat & ~met,
        creatures=creatures,
    )
    return after, StepResult(reward, observation, collected, collided, failed, home, stranded)


def pick(marked: ByAction, draw: Scalar) -> Scalar:
    """One of the marked actions, by a uniform draw."""
    xp = namespace(draw)
    left, right, up, down = xp.unstack(marked.astype(draw.dtype))
    mark = draw * (left + right + up + down)
    return 1 * (mark >= left) + (mark >= left + right) + (mark >= left + right + up)


def only(action: Scalar) -> ByAction:
    """The marks of a deterministic agent."""
    return np.arange(len(ACTIONS))[:, None] == action


def heading(action: Scalar) -> Place:
    sign = 2 * (action & 1) - 1
    return namespace(action).stack([sign * (action < 2), sign * (action >= 2)])


def same(one: Place, other: Place) -> Mask:
    return (one[0] == other[0]) & (one[1] == other[1])


def inside(place: Place, size: Place) -> Mask:
    return (place[0] >= 0) & (place[0] < size[0]) & (place[1] >= 0) & (place[1] < size[1])


def _drift(places: Places, chance: Scalar, draws: Slots, episodes: Episodes) -> Places:
    """A random walk that stays on the board, and out of the start and the end."""
    way = 1 * (draws > chance / 4) + (draws > chance / 2) + (draws > 3 * chance / 4)
    wanted = places + heading(way)
    berth = same(wanted, episodes.start[:, None]) | same(wanted, episodes.end[:, None])
    moves = (draws < chance) & inside(wanted, episodes.size[:, None]) & ~berth
    return namespace(draws).where(moves, wanted, places)


def _slots(lists: list[tuple[Cell, ...]]) -> tuple[Places, Slots]:
    counts = np.array([len(cells) for cells in lists])
    used = np.arange(counts.max())[:, None] < counts
    places = np.zeros((2, *used.shape), int)
    places.T[used.T] = np.reshape([cell for cells in lists for cell in cells], (-1, 2))
    return places, used
