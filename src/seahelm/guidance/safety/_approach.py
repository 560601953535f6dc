"""Coming within reach of a place beside a wall, by waypoints that the screen will pass.

A vehicle may near a wall only with a clear circle to turn away on, so it cannot go straight in. It
takes the clear circle that lies nearest to the place, follows the tangent to it that runs along
the wall, and makes one short turn round it.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from seahelm.core.arrays import Mask, Points
from seahelm.core.shapes import segments
from seahelm.guidance.safety._hazards import shortfall
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._paths import predict
from seahelm.guidance.safety._shore import Shore

Allowed: TypeAlias = Callable[[Points], Mask]
"""Where the vehicle may be sent, beyond what safety asks."""

SLACK_M = 0.3
"""Room beyond the clearance, so that noise in the next fix does not make a waypoint unsafe."""

_SEEDS = np.arange(48) + 0.5
_DISC = np.sqrt(_SEEDS / len(_SEEDS)) * np.exp(1j * math.pi * (3 - math.sqrt(5)) * _SEEDS)
_ZOOMS = (1.0, 0.3, 0.1, 0.03)
_SHORTEST_LEG_M, _SHORTEST_LEG_SDS = 0.6, 4.0
_NOW_WEIGHT = 0.3  # of a waypoint's own distance from the goal, against that after one more turn
_DETOUR_COST = 0.1  # metres from the goal, for each metre to the start of a tangent
_GAIN_M = 0.2
_NEAR_ENOUGH = 0.75  # of the reach: what is to spare beyond that is kept from the wall
_OFFING_M, _OFFING_WEIGHT = 4.0, 0.3
_LAST_TURNS_RAD = np.radians(np.arange(-90, 91, 11.25))
_LAST_RUNS = np.array([[0.1], [0.5]])  # turn radii, after the turn
_NEXT_TURNS_RAD = np.radians([[0], [15], [30], [45]])
_COMPASS = np.exp(1j * np.radians(np.arange(0, 360, 5)))

# Along the tangent, in turn radii: the waypoint's lead, the least in which to join, and all of it.
_LEAD, _JOINING, _RUN_IN = 2.5, 5.0, 8.0
_CLOSING = 0.4  # the slope at which it is joined


def approach_m(
    motion: Motion,
    shore: Shore,
    clearance_m: float,
    goal_m: complex,
    reach_m: float,
    allowed: Allowed,
) -> complex | None:
    """The next waypoint. It leads away for another try where this pass will come no nearer.

    None if there is no room to turn anywhere near.
    """
    here_m, radius_m = motion.position_m, motion.turning_room_m + clearance_m + SLACK_M

    def clear_m(from_m: complex, centres_m: Points) -> Points:
        """The centres that have room for the circle, and are in sight."""
        has_room = shore.clearance_m(centres_m, 2 * radius_m) >= radius_m
        centres_m = centres_m[has_room & allowed(centres_m)]
        return centres_m[shore.is_beyond(segments(from_m, centres_m), 0.0)]

    centre_m = goal_m
    for zoom in _ZOOMS:
        tried_m = clear_m(here_m, centre_m + np.append(0, zoom * (2 * radius_m + reach_m) * _DISC))
        if not tried_m.size:
            return None
        centre_m = complex(tried_m[np.abs(tried_m - goal_m).argmin()])
    gates_m = clear_m(centre_m, centre_m + _JOINING * motion.turn_radius_m * _COMPASS)
    if not gates_m.size:
        return centre_m if abs(centre_m - here_m) > motion.turning_room_m else None
    # A tangent is parallel to the line from a gate to the centre, which has room all along it.
    courses = np.exp(1j * np.angle(centre_m - gates_m))
    wallward = 1j * courses * np.where(((goal_m - centre_m) / courses).imag < 0, -1, 1)
    ends_m = centre_m + motion.turning_room_m * wallward
    best = np.argmin(np.abs(ends_m - goal_m) + _DETOUR_COST * np.abs(gates_m - here_m))
    end_m, course, seaward = complex(ends_m[best]), complex(courses[best]), -complex(wallward[best])
    beside_m, enough_m = (goal_m - end_m) / seaward, _NEAR_ENOUGH * reach_m
    if abs(beside_m.imag) < enough_m:
        spare_m = beside_m.real + math.sqrt(enough_m**2 - beside_m.imag**2)
        end_m += min(max(spare_m, 0.0), motion.turning_room_m) * seaward
    if abs(end_m - here_m) < _JOINING * motion.turn_radius_m:
        runs_m = _LAST_RUNS * motion.turn_radius_m * motion.heading * np.exp(1j * _LAST_TURNS_RAD)
        turned_m = motion.after_turn_m(_LAST_TURNS_RAD, motion.wide_radius_m) + runs_m
        tried_m = np.append(
            turned_m, [end_m + motion.turn_radius_m * _DISC, goal_m + reach_m * _DISC]
        )
        tried_m = tried_m[np.abs(tried_m - goal_m) < abs(here_m - goal_m) - _GAIN_M]
        tried_m = tried_m[allowed(tried_m) & _is_sure(motion, tried_m)]
        near_m = _best_safe_m(motion, shore, clearance_m, goal_m, enough_m, centre_m, tried_m)
        is_last = abs(end_m - here_m) < (_LEAD + 0.5) * motion.turn_radius_m
        if near_m is not None and (is_last or abs(near_m - goal_m) < reach_m):
            return near_m
        if is_last:
            return centre_m - _RUN_IN * motion.turn_radius_m * course
    joining_m = _joining_m(motion, end_m, course, seaward)
    return joining_m if allowed(np.array(joining_m)) else centre_m


def _is_sure(motion: Motion, waypoints_m: Points) -> Mask:
    """Error in the fix may put a near waypoint inside the turning circle, or on the other side.

    The vehicle then loops round it towards the wall, for as long as the next fix takes to come.
    """
    legs_m = (waypoints_m - motion.position_m) / motion.heading
    needed_m = max(_SHORTEST_LEG_SDS * motion.fix_sd_m, motion.reaction_m - motion.turn_radius_m)
    shortest_m = max(_SHORTEST_LEG_M, min(needed_m, motion.wide_radius_m))
    is_astern = (legs_m.real < 0) & (np.abs(legs_m.imag) < motion.wide_radius_m)
    return (np.abs(legs_m) > shortest_m) & ~is_astern


def _joining_m(motion: Motion, end_m: complex, course: complex, seaward: complex) -> complex:
    """A waypoint that leads onto a line before its end, if need be by going back."""
    radius_m, room_m = motion.turn_radius_m, motion.turning_room_m
    to_end_m = end_m - motion.position_m
    left_m, off_m = (to_end_m / course).real, max(-(to_end_m / seaward).real, 0.0)
    needed_m = min((off_m - radius_m / 2) / _CLOSING, _JOINING * radius_m)
    is_leaving = (motion.heading / course).real < 0 and left_m < _RUN_IN * radius_m
    if is_leaving or left_m < needed_m:
        return end_m - (_RUN_IN + _LEAD) * radius_m * course + room_m * seaward
    back_m = max(left_m - max(_LEAD * radius_m, off_m), needed_m - radius_m, 0.0)
    return end_m - back_m * course + min(_CLOSING * off_m, room_m, _CLOSING * back_m) * seaward


def _best_safe_m(
    motion: Motion,
    shore: Shore,
    clearance_m: float,
    goal_m: complex,
    enough_m: float,
    centre_m: complex,
    waypoints_m: Points,
) -> complex | None:
    """The safe waypoint from which a short turn towards the centre passes nearest to the goal.

    Of those within `enough_m` of it, that furthest from the wall.
    """
    waypoints_m = waypoints_m[shore.clearance_m(waypoints_m, 2 * clearance_m) > clearance_m]
    if not waypoints_m.size:
        return None
    paths = predict(motion, waypoints_m)
    lacking = shortfall(motion, paths, shore, clearance_m + SLACK_M)
    is_safe = np.maximum(*lacking) < SLACK_M
    arrival = paths.arrivals[0]
    side = np.sign(((centre_m - waypoints_m) / arrival).imag)
    turns_m = 1j * side * motion.wide_radius_m * (1 - np.exp(1j * side * _NEXT_TURNS_RAD))
    misses_m = np.maximum(np.abs(waypoints_m + arrival * turns_m - goal_m), enough_m)
    costs_m = misses_m.min(axis=0) + _NOW_WEIGHT * misses_m[0] + lacking.total_m
    costs_m -= (
        _OFFING_WEIGHT * (misses_m[0] == enough_m) * shore.clearance_m(waypoints_m, _OFFING_M)
    )
    return complex(waypoints_m[is_safe][costs_m[is_safe].argmin()]) if is_safe.any() else None
