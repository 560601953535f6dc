"""Leading a vehicle back that is outside the fence, in a zone or its margin, or charted ashore."""

from functools import lru_cache, partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Points
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.shapes import contains, lines, places, segments
from seahelm.guidance.safety._detour import OFFING
from seahelm.guidance.safety._hazards import KeepOut, Traffic
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._screen import FIX_ERROR_M, Screen
from seahelm.planning.roadmap import nearest
from seahelm.planning.way_back import WayBack

FURTHEST_OUTSIDE_M = 500.0
"""The longest way back to the fence. Beyond it, the fence or the fix is more likely to be wrong."""
FURTHEST_ASHORE_M = 5.0
"""A fix no further inside charted land is taken for a boat at the water's edge."""

_ALONGSIDE = 0.2  # the sine of the most that such a boat may point towards the land
_SLOWEST_SHARE = 0.1  # of the speed: what a leg against the strongest current is reckoned to make


class Recovery:
    def __init__(
        self, chart: Chart, frame: LocalFrame, water: BaseGeometry, turn_radius_m: float
    ) -> None:
        offing_m = OFFING * turn_radius_m
        self._way_back = WayBack(chart, frame, water, (offing_m, offing_m / 4))
        self._screen = lru_cache(8)(partial(Screen, turn_radius_m=turn_radius_m))

    def outside_m(self, point_m: complex) -> float:
        """The distance to the fence, which is 0 inside it and inf if it is off the chart."""
        fence = self._way_back.fence
        return np.inf if fence.is_empty else float(fence.distance(places(point_m)))

    def is_ashore(self, point_m: complex) -> bool:
        return self.outside_m(point_m) <= FURTHEST_OUTSIDE_M and not contains(
            self._way_back.afloat, point_m
        )

    def refloated(self, motion: Motion) -> Motion | None:
        """A vehicle that is charted ashore, as it must really lie; None if that cannot be told."""
        afloat, here_m = self._way_back.afloat, motion.position_m
        if not shapely.dwithin(afloat, places(here_m), FURTHEST_ASHORE_M):
            return None
        edge_m = complex(nearest(afloat, here_m))
        seaward = (edge_m - here_m) / abs(edge_m - here_m)
        # On a thin pier, the boat may as well lie on the other side.
        if afloat.intersects(segments(here_m, here_m - FURTHEST_ASHORE_M * seaward)):
            return None
        if (motion.heading / seaward).real < -_ALONGSIDE:
            if not motion.can_pivot:
                return None
            motion = motion._replace(heading=seaward)
        afloat_m = edge_m + FIX_ERROR_M * seaward
        return motion._replace(position_m=afloat_m) if contains(afloat, afloat_m) else None

    def way(self, motion: Motion) -> tuple[Points, Screen] | None:
        """The quickest way back, and the screen of the water that it may cross."""
        if self.outside_m(motion.position_m) > FURTHEST_OUTSIDE_M:
            return None
        found = self._way_back.path(motion.position_m, partial(_run_m, motion))
        if (
            not found
            or lines(found[0]).difference(self._way_back.fence).length > FURTHEST_OUTSIDE_M
        ):
            return None
        return found[0], self._screen(found[1])

    def waypoint_m(
        self, motion: Motion, traffic: KeepOut | Traffic | None, through_zones: bool = False
    ) -> complex | None:
        """`through_zones` lets the vehicle clip one that it faces, to turn onto its way."""
        if not (found := self.way(motion)):
            return None
        (here_m, *ahead_m), screen = found
        if through_zones:
            screen = self._screen(self._way_back.through_zones(here_m))
        # The first corner that is not all but reached, or else the water's edge, and a little on.
        leg_m = next((at_m for at_m in ahead_m if abs(at_m - here_m) > motion.lead_m), ahead_m[-1])
        assert screen.shore
        if not screen.shore.contains_line(np.array([here_m, leg_m])):
            leg_m = ahead_m[0]
        course = np.exp(1j * np.angle(leg_m - here_m))
        if (ferry_m := screen.ferry_m(motion, course)) is not None:
            return ferry_m
        goal_m = complex(leg_m + motion.lead_m * course)
        if screen.is_safe(motion, goal_m, traffic):
            return goal_m
        return screen.alternative_m(motion, course, traffic)


def _run_m(motion: Motion, offsets_m: Points) -> Array:
    """How far the vehicle runs through the water to turn towards each offset, and to cover it."""
    bearings_rad = np.angle(offsets_m)
    made_good = 1 + (motion.drift * np.exp(-1j * bearings_rad)).real
    turns_rad = np.abs(np.angle(offsets_m / motion.heading))
    return (
        np.abs(offsets_m) / np.maximum(made_good, _SLOWEST_SHARE) + motion.turn_radius_m * turns_rad
    )
