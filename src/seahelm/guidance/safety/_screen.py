"""Within one stretch of water: pass a waypoint, replace it with the nearest safe one, or hold."""

from functools import cached_property

import numpy as np
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Points
from seahelm.core.shapes import places, segments
from seahelm.guidance.safety._candidates import Candidates, candidates_for
from seahelm.guidance.safety._detour import OFFING, detour
from seahelm.guidance.safety._giving_way import SLACK_M, Margin, way_past
from seahelm.guidance.safety._hazards import Hazard, KeepOut, Traffic, Widened, shortfall
from seahelm.guidance.safety._last_resort import least_bad_m
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._paths import PredictedPaths, corridor_m, predict, reach_m
from seahelm.guidance.safety._pivot import open_heading
from seahelm.guidance.safety._shore import Shore
from seahelm.guidance.safety._stream import ferry_waypoint_m
from seahelm.planning.roadmap import Roadmap

FIX_ERROR_M = 1.0

_SHORTLIST = 20  # one of the cheapest few alternatives is usually safe, which saves time

# In turn radii.
_STEERING_ERROR = 0.2
_CHART_TOLERANCE = 0.04  # finer detail is smoothed away, at the clearance's expense


class Screen:
    """`water` is None where there is no chart. Every way keeps `clearance_m` from each hazard."""

    def __init__(self, water: BaseGeometry | None, turn_radius_m: float) -> None:
        self._radius_m = turn_radius_m
        self.clearance_m = FIX_ERROR_M + _STEERING_ERROR * turn_radius_m
        self.shore = None if water is None else Shore(water, _CHART_TOLERANCE * turn_radius_m)

    def waypoint_m(
        self,
        motion: Motion,
        goal_m: complex,
        traffic: KeepOut | Traffic | None = None,
        margin: Margin | None = None,
    ) -> complex | None:
        """`goal_m` itself if it is safe. A way that `traffic` forces keeps the `margin`."""
        if (ferry_m := self.ferry_m(motion, goal_m - motion.position_m)) is not None:
            return ferry_m
        here_m, shore = motion.position_m, self._shore_in_reach(motion, goal_m)
        horizon_m = reach_m(motion, goal_m) + self.clearance_m
        near = traffic if traffic and traffic.clearance_m(here_m, horizon_m) < horizon_m else None
        course, passes = goal_m - here_m, False
        if shore and not shore.contains_line(np.array([here_m, goal_m])):
            course = detour(self._fairway, motion, goal_m, bool(shore.contains(goal_m)))
        else:
            passes = self._first_safe_m(motion, np.array([goal_m]), shore, near) is not None
        if near and margin:
            # A boat that has been pushed off its route must not cut a corner to regain it.
            cuts_in = margin.is_cut(here_m, goal_m)
            if cuts_in or not (passes or self._is_clear_of(motion, goal_m, near)):
                return self._giving_way_m(motion, goal_m, course, near, margin)
        return goal_m if passes else self.alternative_m(motion, course, traffic)

    def ferry_m(self, motion: Motion, course: complex) -> complex | None:
        return (
            ferry_waypoint_m(motion, course, self.shore, self.clearance_m) if self.shore else None
        )

    def is_safe(self, motion: Motion, goal_m: complex, traffic: Hazard | None) -> bool:
        shore = self._shore_in_reach(motion, goal_m)
        return self._first_safe_m(motion, np.array([goal_m]), shore, traffic) is not None

    def alternative_m(
        self, motion: Motion, course: complex, traffic: Hazard | None = None
    ) -> complex | None:
        """The safe waypoint that is nearest in course; failing any, one after a pivot."""
        waypoint_m = self._nearest_safe_m(motion, course, traffic)
        if waypoint_m is None and motion.can_pivot and self.shore:
            heading = open_heading(motion, self.shore)
            return self._nearest_safe_m(motion._replace(heading=heading), heading, traffic)
        return waypoint_m

    @cached_property
    def _fairway(self) -> Roadmap:
        assert self.shore
        offing_m = OFFING * self._radius_m
        return Roadmap.inside(self.shore.outline.simplify(offing_m / 10), offing_m)

    def _shore_in_reach(self, motion: Motion, goal_m: complex) -> Shore | None:
        here_m = motion.position_m
        if not self.shore or not self.shore.contains(here_m):
            return self.shore
        width_m = corridor_m(motion, goal_m)
        middle = segments(here_m, goal_m) if width_m else places(here_m)
        width_m = (width_m or reach_m(motion, goal_m)) + self.clearance_m
        return None if self.shore.is_beyond(middle, width_m) else self.shore

    def _candidates(self, motion: Motion, course: complex) -> Candidates:
        candidates = candidates_for(motion, course)
        if not self.shore:
            return candidates
        clearance_m = self.shore.clearance_m(candidates.waypoints_m, self.clearance_m)
        return candidates.where(clearance_m >= self.clearance_m)

    def _first_safe_m(
        self, motion: Motion, waypoints_m: Points, shore: Shore | None, traffic: Hazard | None
    ) -> complex | None:
        """The first safe waypoint, if there is one among the first few that are worth a look."""
        hazards = [hazard for hazard in (shore, traffic) if hazard]
        if not hazards:
            return complex(waypoints_m[0])
        if traffic:
            waypoints_m = waypoints_m[traffic.clearance_m(waypoints_m, np.inf) > self.clearance_m]
        if not waypoints_m.size:
            return None
        paths = predict(motion, waypoints_m[:_SHORTLIST])
        lacking_m = sum(self._lacking_m(motion, paths, hazard) for hazard in hazards)
        return next(iter(paths.waypoints_m[lacking_m == 0]), None)

    def _nearest_safe_m(
        self, motion: Motion, course: complex, traffic: Hazard | None
    ) -> complex | None:
        waypoints_m, costs = self._candidates(motion, course)
        if not waypoints_m.size:
            return None
        if (safe_m := self._first_safe_m(motion, waypoints_m, self.shore, traffic)) is not None:
            return safe_m
        paths = predict(motion, waypoints_m)
        lacking = shortfall(motion, paths, self.shore, self.clearance_m)
        unsafe = lacking.total_m > 0
        if self.shore and unsafe.all():
            return least_bad_m(motion, paths, lacking, costs, self.shore, self.clearance_m)
        # The last key ranks first: fence and land, then the traffic, then the pilot's wish.
        best = np.lexsort([costs, self._lacking_m(motion, paths, traffic), unsafe])[0]
        return complex(waypoints_m[best])

    def _is_clear_of(self, motion: Motion, goal_m: complex, traffic: Hazard) -> bool:
        return self._first_safe_m(motion, np.array([goal_m]), None, traffic) is not None

    def _giving_way_m(
        self,
        motion: Motion,
        goal_m: complex,
        course: complex,
        traffic: KeepOut | Traffic,
        margin: Margin,
    ) -> complex | None:
        """Of the ways that clear the traffic as well as any does, the nearest with the margin."""
        own = margin.between(motion.position_m, goal_m)
        course, kept = way_past(motion, course, traffic, own, 2 * self.clearance_m)
        waypoints_m, _ = self._candidates(motion, course)
        paths = predict(motion, waypoints_m)
        if waypoints_m.size and (fit := self._lacking_m(motion, paths, self.shore) == 0).any():
            intrusion_m = self._lacking_m(motion, paths, traffic)
            fit &= intrusion_m <= intrusion_m[fit].min() + SLACK_M
            strip = Widened(kept.shore, kept.width_m - self.clearance_m - SLACK_M)
            fit &= self._lacking_m(motion, paths, strip) == 0
            # A waypoint that is renewed at every fix lets the current carry the boat sideways.
            carried_m = waypoints_m + motion.drift * np.abs(waypoints_m - motion.position_m)
            ends_m = kept.shore.clearance_m(np.array([waypoints_m, carried_m]), kept.width_m)
            fit &= ends_m.min(axis=0) >= kept.width_m
            if fit.any():
                return complex(waypoints_m[fit][intrusion_m[fit].argmin()])
        if margin.is_had(own) and any(circle.passing for circle in traffic.circles):
            return None
        return self.alternative_m(motion, course, traffic)

    def _lacking_m(self, motion: Motion, paths: PredictedPaths, hazard: Hazard | None) -> Array:
        return shortfall(motion, paths, hazard, self.clearance_m).total_m
