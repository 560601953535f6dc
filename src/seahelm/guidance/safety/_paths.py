"""Where a vehicle will go once it is sent to a waypoint.

An autopilot turns as hard as it can, the shorter way, until it points at the waypoint, and then
keeps pointing at it. A current stretches the turn into a trochoid and bows the leg downstream.
"""

import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import TINY, Array, Points, clamp
from seahelm.guidance.safety._motion import WIDEST_TURN, Motion

# Three vehicles bracket the real one. The first pivots and holds a straight line over the ground,
# the second is as stated, and the third turns wide.
_RADIUS_SCALES = np.array([0.0, 0.95, WIDEST_TURN])
_FEELS_CURRENT = np.array([0.0, 1.0, 1.0])
_VEHICLES = np.arange(len(_RADIUS_SCALES))[:, None]
_TURNING = [2, 1]  # the two that cannot pivot, the wider first

_TURNED_RAD = np.linspace(0, 1.75 * math.pi, 29)
_SIDES = np.array([1, -1])  # port, starboard
_SIGNED_TURNS_RAD = _SIDES[:, None] * _TURNED_RAD
_ASTERN_RAD = math.radians(170)  # past this bearing, noise decides which way the autopilot turns

_ARRIVED_M = 2.0  # an autopilot stops steering about this near to its waypoint
_LEG_POINTS = 8
# Each sample answers for half a spacing either way, so the first is that far along and no further.
_LEG_LEFT = np.append(1 - (np.arange(_LEG_POINTS) + 0.5) / _LEG_POINTS, 0)
_BOW = -_LEG_LEFT * np.log(_LEG_LEFT + TINY)  # a pursuit curve, to first order in the current


class PathSamples(NamedTuple):
    """Points along part of a track, how far off each may be, and the distance between them."""

    points_m: Points
    error_m: Array
    spacing_m: Array


class PredictedPaths(NamedTuple):
    """The ways to several waypoints. Those that turn to the same side share their turn."""

    waypoints_m: Points
    turns: PathSamples  # vehicle, side, step
    legs: PathSamples  # vehicle, waypoint, step
    side: Array  # waypoint
    turn_steps: Array  # vehicle, waypoint: where the leg leaves the turn
    predictable: Array  # waypoint: neither dead astern nor inside the turning circle
    arrivals: Points  # case, waypoint: headings that it may end on, the wide turn's first

    def worst(self, on_turns: Array, on_legs: Array) -> Array:
        """For each waypoint, the greatest of values given at every point of turns and legs."""
        so_far = np.maximum.accumulate(on_turns, axis=-1)
        turning = so_far[_VEHICLES, self.side, self.turn_steps]
        return np.maximum(turning, on_legs.max(axis=-1)).max(axis=0)

    def ways_m(self, waypoint: int) -> list[Points]:
        """Each vehicle's whole way to one waypoint."""
        turns_m, legs_m = self.turns.points_m[:, self.side[waypoint]], self.legs.points_m
        return [
            np.concatenate([turns_m[vehicle, : steps + 1], legs_m[vehicle, waypoint]])
            for vehicle, steps in enumerate(self.turn_steps[:, waypoint])
        ]


def reach_m(motion: Motion, waypoint_m: complex) -> float:
    """A bound on how far from the vehicle the way to a waypoint, and a turn there, can lead."""
    return 1.5 * abs(waypoint_m - motion.position_m) + 4 * motion.turning_room_m


def corridor_m(motion: Motion, waypoint_m: complex) -> float | None:
    """The same from the straight line to a waypoint, if that is well ahead in a weak current."""
    ahead_m = (waypoint_m - motion.position_m) / motion.heading
    drift = abs(motion.drift) + motion.drift_error
    if drift > 0.5 or ahead_m.real < max(2 * abs(ahead_m.imag), 3 * motion.wide_radius_m):
        return None
    # The leg bows by at most 1/e of its length, times the drift and the dwell.
    return 2.5 * motion.turning_room_m + (0.55 * drift + 1 / _LEG_POINTS) * abs(ahead_m)


def predict(motion: Motion, waypoints_m: Points) -> PredictedPaths:
    radii_m = motion.turn_radius_m * _RADIUS_SCALES[:, None, None]
    turns = PathSamples(
        motion.after_turn_m(_SIGNED_TURNS_RAD, radii_m),
        error_m=motion.drift_error * radii_m * _TURNED_RAD,
        spacing_m=radii_m * _TURNED_RAD[1],
    )

    bearing_rad = np.angle((waypoints_m - motion.position_m) / motion.heading)
    side = (bearing_rad < 0).astype(int)
    to_bow_frame = (motion.heading * np.exp(1j * _SIGNED_TURNS_RAD)).conj()
    seen_m = (waypoints_m[:, None] - turns.points_m[:, side]) * to_bow_frame[side]
    lined_up = (_SIDES[side, None] * seen_m.imag <= 0) & (seen_m.real > 0)
    turn_steps = lined_up.argmax(axis=-1)
    # An autopilot that steers over the ground sees the bearing less its crab angle.
    side_is_sure = np.abs(bearing_rad) < _ASTERN_RAD - min(abs(motion.drift), 1)
    predictable = side_is_sure & lined_up.any(axis=-1).all(axis=0)

    legs_m = waypoints_m - turns.points_m[_VEHICLES, side, turn_steps]
    legs = _pursue(motion, waypoints_m, legs_m, turns.error_m[_VEHICLES, 0, turn_steps])
    arrivals = _arrivals(motion, to_bow_frame[side, turn_steps[_TURNING]].conj(), legs_m[_TURNING])
    return PredictedPaths(waypoints_m, turns, legs, side, turn_steps, predictable, arrivals)


def _arrivals(motion: Motion, bows: Points, legs_m: Points) -> Points:
    """Along each leg, and as far up the current as pursuit may turn it before the next call."""
    # The turn is sampled, so it overshoots, and a very short leg may then point anywhere.
    courses = bows * np.exp(1j * clamp(np.angle(legs_m / bows), -_TURNED_RAD[1], _TURNED_RAD[1]))
    lengths_m = np.maximum(np.abs(legs_m), _ARRIVED_M)
    closing = np.log(lengths_m / np.maximum(lengths_m - motion.reaction_m, _ARRIVED_M))
    up_current_rad = clamp(-(motion.drift / courses).imag * closing, -math.pi / 2, math.pi / 2)
    return np.concatenate([courses, courses * np.exp(1j * up_current_rad)])


def _pursue(
    motion: Motion, waypoints_m: Points, legs_m: Points, first_error_m: Array
) -> PathSamples:
    lengths_m = np.abs(legs_m)
    drift = motion.drift * _FEELS_CURRENT[:, None] * legs_m.conj() / (lengths_m + TINY)
    # Against the current the leg takes longer, and bows further.
    dwell = np.maximum(1 + drift.real, 0.1) ** -0.5
    along_and_across = _LEG_LEFT - 1j * (drift.imag * dwell)[..., None] * _BOW
    bow_error_m = motion.drift_error * dwell * lengths_m
    return PathSamples(
        waypoints_m[:, None] - legs_m[..., None] * along_and_across,
        error_m=first_error_m[..., None] * _LEG_LEFT + bow_error_m[..., None] * _BOW,
        spacing_m=lengths_m[..., None] / _LEG_POINTS,
    )
