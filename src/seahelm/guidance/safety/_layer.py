"""Pass a waypoint, replace it with the nearest that is safe, or hold."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Vector
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.motion import Pose
from seahelm.core.plane import wrap
from seahelm.guidance.safety._detour import Fairway
from seahelm.guidance.safety._hazards import Shortfall, shortfall, turning_room_m
from seahelm.guidance.safety._shore import Points, Shore
from seahelm.guidance.safety._tracks import WIDEST_TURN, Motion, Tracks, predict
from seahelm.guidance.safety._water import open_water

FIX_MARGIN_M = 1.0
SPEED_DOUBT = 0.15
CURRENT_SDS = 2.0

# In turn radii.
_STEERING_MARGIN = 0.2
_CHART_TOLERANCE = 0.04
_COASTING = 0.5
_OFFING = 1.8
_LOOK_BEHIND_LAND = 30.0
_SMALLEST_RADIUS_M = 2.0

_FAN_RAD = np.radians(np.arange(-210, 211, 15))
_TURN_COST = 0.4
_SHORT_RUN_COST = 0.1


class KeepOut(NamedTuple):
    """The stand-off circle round the target."""

    centre_m: Vector
    radius_m: float


class Situation(NamedTuple):
    """`current_mps` is an estimate. `reaction_s` is the expected time until the next call."""

    pose: Pose
    current_mps: Vector
    current_sd_mps: float
    reaction_s: float


class SafetyLayer:
    """Screens waypoints against a chart and a stand-off. It keeps no state between calls."""

    def __init__(
        self, chart: Chart, frame: LocalFrame, speed_mps: float, turn_radius_m: float
    ) -> None:
        self._speed_mps = speed_mps
        self._radius_m = max(turn_radius_m, _SMALLEST_RADIUS_M)
        self._margin_m = FIX_MARGIN_M + _STEERING_MARGIN * self._radius_m
        self._charted = bool(chart.fence or chart.land)
        self._shore = Shore(open_water(chart, frame), _CHART_TOLERANCE * self._radius_m)
        self._fairway = Fairway(self._shore.outline, _OFFING * self._radius_m)

    def contains(self, position_m: Vector) -> bool:
        """Whether a position is inside the fence and off the land."""
        return not self._charted or bool(self._shore.contains(complex(*position_m)))

    def screen(
        self, situation: Situation, wanted_m: Vector, keep_out: KeepOut | None = None
    ) -> Vector | None:
        """`wanted_m` itself if it is safe, else the nearest safe waypoint, else None: hold."""
        motion, goal_m = self._motion(situation), complex(*wanted_m)
        here_m = motion.position_m
        if not all(map(cmath.isfinite, (goal_m, *motion))):
            return None
        reach_m = 1.5 * abs(goal_m - here_m) + 4 * turning_room_m(motion) + self._margin_m
        near_shore = self._charted and not self._shore.is_beyond(here_m, reach_m)
        if keep_out and abs(complex(*keep_out.centre_m) - here_m) > keep_out.radius_m + reach_m:
            keep_out = None
        if not near_shore and not keep_out:
            return wanted_m

        tracks = predict(motion, np.array([goal_m]))
        if not (self._aground(motion, tracks).total_m + self._intrusion(motion, tracks, keep_out)):
            return wanted_m
        blind_m = (1 + SPEED_DOUBT + abs(motion.drift)) * self._speed_mps * situation.reaction_s
        waypoints_m, costs = self._fan(motion, goal_m, blind_m)
        tracks = predict(motion, waypoints_m)
        aground = self._aground(motion, tracks)
        safe = aground.total_m == 0
        if safe.any():
            best = np.lexsort([costs, self._intrusion(motion, tracks, keep_out), ~safe])[0]
        else:
            best = np.argmin(aground.total_m + 0.05 * self._margin_m * costs)
            if not self._beats_holding(motion, tracks, aground, best, blind_m):
                return None
        return np.array([waypoints_m[best].real, waypoints_m[best].imag])

    def _motion(self, situation: Situation) -> Motion:
        drift = complex(*situation.current_mps) / self._speed_mps
        doubt = CURRENT_SDS * situation.current_sd_mps / self._speed_mps + SPEED_DOUBT * abs(drift)
        position_m, yaw_rad = situation.pose
        return Motion(complex(*position_m), cmath.exp(1j * yaw_rad), self._radius_m, drift, doubt)

    def _clearance_m(self, points_m: Points, up_to_m: float) -> Array:
        if not self._charted:
            return np.full(points_m.shape, np.inf)
        return self._shore.clearance_m(points_m, up_to_m)

    def _aground(self, motion: Motion, tracks: Tracks) -> Shortfall:
        return shortfall(motion, tracks, self._clearance_m, self._margin_m)

    def _intrusion(self, motion: Motion, tracks: Tracks, keep_out: KeepOut | None) -> Array:
        if keep_out is None:
            return np.zeros(tracks.side.shape)
        centre_m = complex(*keep_out.centre_m)
        return shortfall(
            motion,
            tracks,
            lambda p, _: np.abs(p - centre_m) - keep_out.radius_m,
            self._margin_m / 2,
        ).total_m

    def _fan(self, motion: Motion, goal_m: complex, blind_m: float) -> tuple[Points, Array]:
        here_m = motion.position_m
        course = goal_m - here_m
        if self._charted and not self._shore.contains_line(np.array([here_m, goal_m])):
            course = self._fairway.course(
                here_m, motion.heading, goal_m, _LOOK_BEHIND_LAND * self._radius_m
            )
        wanted_rad = cmath.phase(course / motion.heading)
        turns_rad = _FAN_RAD + math.remainder(wanted_rad, _FAN_RAD[1] - _FAN_RAD[0])
        runs_m = blind_m + self._radius_m * np.array([[3.0], [1.5], [0.6]])
        after_m = motion.after_turn_m(turns_rad, WIDEST_TURN * self._radius_m)
        waypoints_m = after_m + runs_m * motion.heading * np.exp(1j * turns_rad)
        costs = np.abs(wrap(turns_rad - wanted_rad)) + _TURN_COST * np.abs(turns_rad)
        return waypoints_m.ravel(), (costs + _SHORT_RUN_COST * np.arange(3)[:, None]).ravel()

    def _beats_holding(
        self, motion: Motion, tracks: Tracks, aground: Shortfall, best: int, blind_m: float
    ) -> bool:
        for way_m in tracks.ways_m(best):
            clearance_m = self._shore.clearance_m(way_m, 2 * self._margin_m)
            back = np.argmax(clearance_m > 0)
            if clearance_m[-1] < self._margin_m / 2 or clearance_m.min() < -self._margin_m:
                return False
            if back and (
                clearance_m.min() < clearance_m[0]
                or abs(way_m[back] - way_m[0]) > 5 * self._margin_m
            ):
                return False
            if back < len(way_m) - 1 and not self._shore.contains_line(way_m[back:]):
                return False
        if aground.on_the_way_m[best] < self._margin_m:
            return True
        coast_m = _COASTING * self._radius_m
        return self._can_stop(motion, coast_m + blind_m) or not self._can_stop(motion, coast_m)

    def _can_stop(self, motion: Motion, distance_m: float) -> bool:
        run_m = np.linspace(0, distance_m, 8)
        points_m = motion.position_m + run_m * (motion.heading + motion.drift)
        clearance_m = self._shore.clearance_m(points_m, 2 * distance_m)
        return bool((clearance_m > motion.drift_doubt * run_m).all())
