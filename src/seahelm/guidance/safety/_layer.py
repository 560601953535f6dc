"""The one gate for waypoints: it screens them in the water, and leads a vehicle back into it."""

import cmath
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from shapely import shortest_line

from seahelm.core.arrays import Vector
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import RunWarning
from seahelm.core.shapes import places, vertices
from seahelm.core.water import open_water, project
from seahelm.guidance.safety import _warnings as warnings
from seahelm.guidance.safety._approach import Allowed, approach_m
from seahelm.guidance.safety._giving_way import Margin
from seahelm.guidance.safety._hazards import KeepOut, Traffic
from seahelm.guidance.safety._motion import Motion, Situation
from seahelm.guidance.safety._recovery import Recovery
from seahelm.guidance.safety._screen import FIX_ERROR_M, Screen

NO_SAFE_WAY = "no way ahead is safe"

_SMALLEST_RADIUS_M = 2.0  # a vehicle that pivots still needs waypoints beyond the noise in its fix
_PIVOTING_RADIUS_M = 1.0
_BERTH_ROOM = 4.0  # turn radii, beyond the zones' margin
_TURNED_BACK_RAD = math.radians(45)


def closest_approach_m(turn_radius_m: float) -> float:
    """How near to a wall the layer lets a vehicle pass."""
    return Screen(None, max(turn_radius_m, _SMALLEST_RADIUS_M)).clearance_m


class SafetyLayer:
    """Screens waypoints against a chart and against traffic. It keeps no state between calls.

    `zone_margin_m` is kept from the keep-out zones, except round any of `berths_m` that lies within
    it. `margin_m` is kept from fence, land and zones alike by a vehicle that gives way to traffic.
    One that `pivots` can turn on the spot when at rest; with a turn radius under 1 m, at any time.
    """

    def __init__(
        self,
        chart: Chart,
        frame: LocalFrame,
        speed_mps: float,
        turn_radius_m: float,
        zone_margin_m: float = 0.0,
        *,
        margin_m: float = 0.0,
        pivots: bool = False,
        berths_m: Sequence[complex] = (),
    ) -> None:
        self._chart, self._frame, self._speed_mps = chart, frame, speed_mps
        self._radius_m = max(turn_radius_m, _SMALLEST_RADIUS_M)
        self._pivots, self._always_pivots = pivots, turn_radius_m < _PIVOTING_RADIUS_M
        self._margin_m, self._berths_m = margin_m, tuple(berths_m)
        charted = bool(chart.fence or chart.land or chart.keep_out)
        self._water = open_water(chart, frame, zone_margin_m)
        self._without_margin = self._screen = Screen(
            self._water if charted else None, self._radius_m
        )
        if chart.keep_out and zone_margin_m:
            whole = open_water(chart, frame)
            for berth in places(np.array(berths_m, complex)):
                if whole.contains(berth) and not self._water.contains(berth):
                    room = berth.buffer(zone_margin_m + _BERTH_ROOM * self._radius_m)
                    self._water = self._water.union(whole.intersection(room))
            self._screen = Screen(self._water, self._radius_m)
            self._without_margin = Screen(whole, self._radius_m)

    def contains(self, position_m: Vector) -> bool:
        """Whether a position is inside the fence, off the land, and clear of the zones' margin."""
        return self._contains(complex(*position_m))

    def in_sight(self, position_m: Vector, destination_m: Vector) -> bool:
        """Whether the straight line between two places is all in the water.

        A waypoint a short way ahead does not say whether a bay is the destination or is in the way.
        For a destination that is out of sight, screen the destination itself.
        """
        line_m = np.array([complex(*position_m), complex(*destination_m)])
        return not self._screen.shore or self._screen.shore.contains_line(line_m)

    def screen(
        self, situation: Situation, wanted_m: Vector, keep_out: KeepOut | Traffic | None = None
    ) -> Vector | None:
        """`wanted_m` itself if it is safe, else the nearest safe waypoint, else None: hold.

        A vehicle that is out of the water gets its way back, whatever was wanted.
        """
        motion, goal_m = self._motion(situation), complex(*wanted_m)
        if not all(map(cmath.isfinite, (goal_m, *motion))) or self._is_aground(situation):
            return None
        waypoint_m = self._waypoint_m(motion, goal_m, keep_out)
        if situation.homeward and _is_turned_back(motion, goal_m, waypoint_m):
            waypoint_m = self._through_margin_m(motion, goal_m, keep_out) or waypoint_m
        will_pivot = self._pivots and not motion.can_pivot
        if waypoint_m is None and situation.homeward and not will_pivot:
            waypoint_m = self._turn_through_zone_m(motion, keep_out)
        if waypoint_m is None:
            return None
        return wanted_m if waypoint_m == goal_m else np.array([waypoint_m.real, waypoint_m.imag])

    def approach_m(
        self, situation: Situation, goal_m: complex, reach_m: float, allowed: Allowed
    ) -> complex | None:
        """The next waypoint towards water within `reach_m` of a place by a wall, if it has room."""
        if not (shore := self._screen.shore):
            return goal_m
        motion, clearance_m = self._motion(situation), self._screen.clearance_m
        return approach_m(motion, shore, clearance_m, goal_m, reach_m, allowed)

    def trouble(self, situation: Situation) -> RunWarning | None:
        """What keeps a vehicle from its mission, other than traffic, if anything does."""
        motion = self._motion(situation)
        if not all(map(cmath.isfinite, motion)):
            return warnings.NOT_FINITE
        if self._is_aground(situation):
            return warnings.AGROUND
        here_m = motion.position_m
        ahead_m = here_m + motion.lead_m * motion.heading
        holds = self._waypoint_m(motion, ahead_m, None) is None
        pivoted = motion._replace(can_pivot=True)
        if holds and self._waypoint_m(pivoted, ahead_m, None) is not None:
            return None if self._pivots else warnings.CANNOT_TURN  # which it will, once at rest
        if self._contains(here_m):
            return warnings.NO_SAFE_WAY if holds else None
        if self._recovery.is_ashore(here_m):
            return warnings.ashore(holds)
        outside_m = self._recovery.outside_m(here_m)
        return warnings.outside(outside_m, holds) if outside_m else warnings.in_zone(holds)

    @cached_property
    def _recovery(self) -> Recovery:
        return Recovery(self._chart, self._frame, self._water, self._radius_m)

    @property
    def _margin(self) -> Margin | None:
        shore = self._without_margin.shore
        return Margin(shore, self._margin_m) if shore and self._margin_m else None

    def _motion(self, situation: Situation) -> Motion:
        can_pivot = self._always_pivots or (self._pivots and situation.at_rest)
        motion = Motion.of(situation, self._speed_mps, self._radius_m, can_pivot)
        offsets_m = [each_m - motion.position_m for each_m in self._berths_m if situation.homeward]
        return motion._replace(to_berth_m=min(offsets_m, key=abs, default=0j))

    def _contains(self, point_m: complex) -> bool:
        return not self._screen.shore or bool(self._screen.shore.contains(point_m))

    def _is_aground(self, situation: Situation) -> bool:
        """Not merely charted ashore. To drive on would dig it in, or break its propeller."""
        here_m = complex(*situation.pose.position_m)
        return situation.stalled and not self._contains(here_m) and self._recovery.is_ashore(here_m)

    def _waypoint_m(
        self, motion: Motion, goal_m: complex, traffic: KeepOut | Traffic | None
    ) -> complex | None:
        if not self._contains(motion.position_m):
            return self._way_back_m(motion, goal_m, traffic)
        waypoint_m = self._screen.waypoint_m(motion, goal_m, traffic, self._margin)
        if waypoint_m is not None or self._without_margin is self._screen:
            return waypoint_m
        if self._screen.alternative_m(motion, motion.heading) is not None:
            return None  # it is waiting for traffic
        # A zone's margin is no wall: a vehicle that faces it may turn through it.
        return self._without_margin.alternative_m(motion, -motion.heading, traffic)

    def _through_margin_m(
        self, motion: Motion, goal_m: complex, traffic: KeepOut | Traffic | None
    ) -> complex | None:
        """The way home runs along the edge of a zone's margin, with no room outside it to turn."""
        screen, shore = self._without_margin, self._without_margin.shore
        if screen is self._screen or not (shore and shore.contains(motion.position_m)):
            return None
        return screen.waypoint_m(motion, goal_m, traffic, self._margin)

    def _turn_through_zone_m(
        self, motion: Motion, traffic: KeepOut | Traffic | None
    ) -> complex | None:
        """An area may be closed so near ahead that there is no room to turn outside it."""
        zones, here = project(self._chart.keep_out, self._frame), places(motion.position_m)
        if zones.is_empty or zones.distance(here) > 2 * motion.turning_room_m:
            return None
        if self._waypoint_m(motion, motion.position_m + motion.lead_m * motion.heading, None):
            return None  # it is waiting for traffic
        if zones.contains(here):  # one zone, and it may face another
            if self._recovery.is_ashore(motion.position_m):
                return None
            return self._recovery.waypoint_m(motion, traffic, through_zones=True)
        water = open_water(Chart(self._chart.fence, self._chart.land), self._frame)
        away = motion.position_m - vertices(shortest_line(zones, here))[0]
        return Screen(water, self._radius_m).alternative_m(motion, away, traffic)

    def _way_back_m(
        self, motion: Motion, goal_m: complex, traffic: KeepOut | Traffic | None
    ) -> complex | None:
        recovery = self._recovery
        if recovery.is_ashore(motion.position_m):
            afloat = recovery.refloated(motion)
            return None if afloat is None else self._waypoint_m(afloat, goal_m, traffic)
        # The fence may be a wall, and a fix that is barely outside it no more than noise.
        if 0 < recovery.outside_m(motion.position_m) < FIX_ERROR_M and not motion.can_pivot:
            return self._screen.waypoint_m(motion, goal_m, traffic)
        return recovery.waypoint_m(motion, traffic)


def _is_turned_back(motion: Motion, goal_m: complex, waypoint_m: complex | None) -> bool:
    if waypoint_m is None:
        return True
    turn = (waypoint_m - motion.position_m) * (goal_m - motion.position_m).conjugate()
    return abs(cmath.phase(turn)) > _TURNED_BACK_RAD
