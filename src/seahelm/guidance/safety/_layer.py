"""Pass a waypoint, replace it with the nearest that is safe, or hold."""

import cmath
from functools import cached_property

import numpy as np

from seahelm.core.arrays import Points, Vector
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import RunWarning
from seahelm.core.water import open_water
from seahelm.guidance.safety._candidates import Candidates, candidates_for
from seahelm.guidance.safety._detour import OFFING, detour
from seahelm.guidance.safety._hazards import Hazard, shortfall
from seahelm.guidance.safety._last_resort import least_bad_m
from seahelm.guidance.safety._motion import Motion, Situation
from seahelm.guidance.safety._paths import predict, reach_m
from seahelm.guidance.safety._shore import Shore
from seahelm.planning.roadmap import Roadmap

NO_SAFE_WAY = "no way ahead is safe"

_FIX_MARGIN_M = 1.0
_SMALLEST_RADIUS_M = 2.0  # a vehicle that pivots still needs waypoints beyond the noise in its fix
_SHORTLIST = 20  # one of the cheapest few alternatives is usually safe, which saves time

# In turn radii.
_STEERING_MARGIN = 0.2
_CHART_TOLERANCE = 0.04  # finer detail is smoothed away, at the margin's expense


class SafetyLayer:
    """Screens waypoints against a chart and a stand-off. It keeps no state between calls."""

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
    ) -> None:
        self._speed_mps = speed_mps
        self._radius_m = max(turn_radius_m, _SMALLEST_RADIUS_M)
        self._margin_m = _FIX_MARGIN_M + _STEERING_MARGIN * self._radius_m
        self._charted = bool(chart.fence or chart.land or chart.keep_out)
        water = open_water(chart, frame, zone_margin_m)
        self._shore = Shore(water, _CHART_TOLERANCE * self._radius_m)

    @cached_property
    def _fairway(self) -> Roadmap:
        offing_m = OFFING * self._radius_m
        return Roadmap.inside(self._shore.outline.simplify(offing_m / 10), offing_m)

    def contains(self, position_m: Vector) -> bool:
        """Whether a position is inside the fence and off the land."""
        return not self._charted or bool(self._shore.contains(complex(*position_m)))

    def in_sight(self, position_m: Vector, destination_m: Vector) -> bool:
        """Whether the straight line between two places is all in the water.

        A waypoint a short way ahead does not say whether a bay is the destination or is in the way.
        For a destination that is out of sight, screen the destination itself.
        """
        line_m = np.array([complex(*position_m), complex(*destination_m)])
        return not self._charted or self._shore.contains_line(line_m)

    def screen(
        self, situation: Situation, wanted_m: Vector, keep_out: Hazard | None = None
    ) -> Vector | None:
        """`wanted_m` itself if it is safe, else the nearest safe waypoint, else None: hold."""
        motion, goal_m = Motion.of(situation, self._speed_mps, self._radius_m), complex(*wanted_m)
        if not all(map(cmath.isfinite, (goal_m, *motion))):
            return None
        shore, stand_off = self._hazards_in_reach(motion, goal_m, keep_out)
        course = goal_m - motion.position_m
        if shore and not self.in_sight(situation.pose.position_m, wanted_m):
            course = detour(self._fairway, motion, goal_m, self.contains(wanted_m))
        elif self._first_safe_m(motion, np.array([goal_m]), shore, stand_off) is not None:
            return wanted_m
        waypoint_m = self._alternative_m(motion, course, keep_out)
        return None if waypoint_m is None else np.array([waypoint_m.real, waypoint_m.imag])

    def trouble(self, situation: Situation) -> RunWarning | None:
        """Why the vehicle is out of the water, or has no way ahead wherever it may want to go."""
        if not self.contains(situation.pose.position_m):
            return RunWarning("outside", "The vehicle is outside the charted water.")
        motion = Motion.of(situation, self._speed_mps, self._radius_m)
        if self._alternative_m(motion, motion.heading, None) is None:
            return RunWarning("no-safe-way", "No way ahead is safe. Take over, and move it clear.")
        return None

    def _hazards_in_reach(
        self, motion: Motion, goal_m: complex, keep_out: Hazard | None
    ) -> tuple[Shore | None, Hazard | None]:
        here_m, horizon_m = motion.position_m, reach_m(motion, goal_m) + self._margin_m
        near_shore = self._charted and not self._shore.is_beyond(here_m, horizon_m)
        near_target = keep_out and keep_out.clearance_m(here_m, horizon_m) < horizon_m
        return self._shore if near_shore else None, keep_out if near_target else None

    def _first_safe_m(
        self, motion: Motion, waypoints_m: Points, shore: Shore | None, keep_out: Hazard | None
    ) -> complex | None:
        """The first safe waypoint, if there is one among the first few that are worth a look."""
        hazards = [hazard for hazard in (shore, keep_out) if hazard]
        if not hazards:
            return complex(waypoints_m[0])
        if keep_out:
            waypoints_m = waypoints_m[keep_out.clearance_m(waypoints_m, np.inf) > self._margin_m]
        if not waypoints_m.size:
            return None
        paths = predict(motion, waypoints_m[:_SHORTLIST])
        lacking_m = sum(shortfall(motion, paths, each, self._margin_m).total_m for each in hazards)
        return next(iter(paths.waypoints_m[lacking_m == 0]), None)

    def _alternative_m(
        self, motion: Motion, course: complex, keep_out: Hazard | None
    ) -> complex | None:
        candidates, shore = candidates_for(motion, course), self._shore if self._charted else None
        if shore:
            candidates = candidates.where(
                shore.clearance_m(candidates.waypoints_m, self._margin_m) >= self._margin_m
            )
            if not candidates.waypoints_m.size:
                return None
        safe_m = self._first_safe_m(motion, candidates.waypoints_m, shore, keep_out)
        return (
            self._best_of_all_m(motion, candidates, shore, keep_out) if safe_m is None else safe_m
        )

    def _best_of_all_m(
        self, motion: Motion, candidates: Candidates, shore: Shore | None, keep_out: Hazard | None
    ) -> complex | None:
        paths = predict(motion, candidates.waypoints_m)
        lacking = shortfall(motion, paths, shore, self._margin_m)
        unsafe = lacking.total_m > 0
        if shore and unsafe.all():
            return least_bad_m(motion, paths, lacking, candidates.costs, shore, self._margin_m)
        intrusion_m = shortfall(motion, paths, keep_out, self._margin_m).total_m
        # The last key ranks first: fence and land, then the stand-off, then the pilot's wish.
        return complex(
            candidates.waypoints_m[np.lexsort([candidates.costs, intrusion_m, unsafe])[0]]
        )
