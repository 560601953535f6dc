"""Following a way round the land, by a waypoint that stays a little ahead on it.

Some autopilots point at their waypoint and some hold the line to it. Led along a line like this,
both crab into a current, and so make the time that the planner counted on.
"""

import cmath
from itertools import pairwise
from typing import NamedTuple

from seahelm.guidance.safety import WIDEST_TURN
from seahelm.planning.waterway import Waterway

_REDRAW_S = 60.0
RENEW_SHARE = 0.7
"""A waypoint is renewed when this much of the lead is left, before the autopilot brakes for it."""


class Path(NamedTuple):
    """`corners_m` begins where the present leg does. The goal moves, and is not among them."""

    corners_m: tuple[complex, ...]
    drawn_s: float
    aim_m: complex | None = None


def follow(
    path: Path | None,
    waterway: Waterway,
    here_m: complex,
    goal_m: complex,
    lead_m: float,
    clock_s: float,
) -> Path | None:
    """The path with its aim brought up to date, or None if there is no way."""
    if path is None or _off_path_m(path, here_m, goal_m) > lead_m:
        path = _drawn(None, waterway, here_m, goal_m, clock_s)
    elif clock_s - path.drawn_s > _REDRAW_S:
        path = _drawn(path, waterway, here_m, goal_m, clock_s)
    if path is None:
        return None
    if len(path.corners_m) == 1 and abs(goal_m - here_m) <= lead_m:
        return path._replace(aim_m=goal_m)

    way_m = [*path.corners_m, goal_m]
    while len(way_m) > 2 and _has_rounded(here_m, way_m, lead_m):
        del way_m[0]
    aim_m = path.aim_m
    if aim_m is None or abs(aim_m - here_m) < RENEW_SHARE * lead_m or _passed(here_m, aim_m, way_m):
        aim_m = along([_foot_m(here_m, *way_m[:2]), *way_m[1:]], lead_m)
    return Path(tuple(way_m[:-1]), path.drawn_s, aim_m)


def within_turn(here_m: complex, yaw_rad: float, aim_m: complex, turn_radius_m: float) -> bool:
    """Whether a boat that turned hard for a place would only circle it."""
    seen_m, radius_m = (aim_m - here_m) / cmath.rect(1, yaw_rad), WIDEST_TURN * turn_radius_m
    return abs(complex(seen_m.real, abs(seen_m.imag) - radius_m)) < radius_m


def _drawn(
    before: Path | None, waterway: Waterway, here_m: complex, goal_m: complex, clock_s: float
) -> Path | None:
    corners_m = waterway.path(here_m, goal_m)
    if corners_m is None:
        return None
    if before and len(before.corners_m) == 1 and len(corners_m) == 2:
        return before._replace(drawn_s=clock_s)  # a new line would undo the crabbing
    return Path(tuple(map(complex, corners_m[:-1])), clock_s)


def _off_path_m(path: Path, here_m: complex, goal_m: complex) -> float:
    return abs(here_m - _foot_m(here_m, *(*path.corners_m, goal_m)[:2]))


def _has_rounded(here_m: complex, way_m: list[complex], lead_m: float) -> bool:
    start_m, corner_m, next_m = way_m[:3]
    off_this_m = abs(here_m - _foot_m(here_m, start_m, corner_m))
    off_next_m = abs(here_m - _foot_m(here_m, corner_m, next_m))
    return off_next_m <= off_this_m + 1e-6 and abs(here_m - corner_m) < 2 * lead_m


def _passed(here_m: complex, aim_m: complex, way_m: list[complex]) -> bool:
    return ((aim_m - here_m) * (way_m[1] - way_m[0]).conjugate()).real < 0


def _foot_m(here_m: complex, start_m: complex, end_m: complex) -> complex:
    """The nearest point of a leg."""
    share = ((here_m - start_m) / (end_m - start_m)).real if end_m != start_m else 0.0
    return start_m + min(max(share, 0.0), 1.0) * (end_m - start_m)


def along(way_m: list[complex], distance_m: float) -> complex:
    for start_m, end_m in pairwise(way_m):
        length_m = abs(end_m - start_m)
        if distance_m < length_m:
            return start_m + distance_m / length_m * (end_m - start_m)
        distance_m -= length_m
    return way_m[-1]
