"""Keeping the margin from the shore while clear of other boats."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from seahelm.core.shapes import segments
from seahelm.guidance.safety._hazards import KeepOut, Traffic
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._shore import Shore

SLACK_M = 1.0
"""Routes run along the margin's very edge, so a boat this far inside it still counts as on it."""

_ABEAM = np.exp(1j * np.radians(np.outer([-1, 1], np.arange(50, 131, 10))))  # starboard, port


class Margin(NamedTuple):
    """What is to be kept from a shore, whose zones have no margin of their own."""

    shore: Shore
    width_m: float

    def between(self, from_m: complex, to_m: complex) -> "Margin":
        """What can be kept on a leg: no more than its start has, and less if it ends within it.

        A boat needs room to manoeuvre as it nears a berth, so that allowance is doubled.
        """
        start_m, end_m = self.shore.clearance_m(np.array([from_m, to_m]), self.width_m).tolist()
        allowed_m = max(2 * end_m - self.width_m, 0) if end_m > 0 else self.width_m
        return self._replace(width_m=min(start_m, allowed_m))

    def is_had(self, kept: "Margin") -> bool:
        return kept.width_m >= self.width_m - 2 * SLACK_M

    def is_cut(self, from_m: complex, to_m: complex) -> bool:
        """Whether a leg between two places that have the margin goes into it."""
        if from_m == to_m or self.shore.is_beyond(leg := segments(from_m, to_m), self.width_m):
            return False
        kept = self.between(from_m, to_m)
        afloat = bool(self.shore.contains(to_m))
        return (
            afloat and self.is_had(kept) and not self.shore.is_beyond(leg, kept.width_m - SLACK_M)
        )


def way_past(
    motion: Motion, course: complex, traffic: KeepOut | Traffic, margin: Margin, berth_m: float
) -> tuple[complex, Margin]:
    """The course past the nearest circle that is in the way, and the margin to keep on it.

    The course is for the side that has the margin, `berth_m` outside the circle. Where neither has,
    and the other boat is not going to move, waiting would never end, so it keeps what there is.
    """
    here_m, goal_m = motion.position_m, motion.position_m + course
    in_the_way = [each for each in traffic.circles if _is_across(each, here_m, goal_m, berth_m)]
    if not in_the_way:
        return course, margin
    circle = min(in_the_way, key=lambda each: each.clearance_m(here_m, math.inf))
    centre_m, radius_m = complex(*circle.centre_m), circle.radius_m + berth_m
    arcs_m = centre_m + radius_m * course / abs(course) * _ABEAM
    rooms_m = margin.shore.clearance_m(arcs_m, margin.width_m).min(axis=1)
    is_open = rooms_m >= margin.width_m - SLACK_M
    if is_open.all() or (circle.passing and not is_open.any()):
        return course, margin
    off_rad = math.asin(radius_m / max(abs(centre_m - here_m), radius_m))
    tangent = (centre_m - here_m) * cmath.rect(1, off_rad if rooms_m.argmax() else -off_rad)
    return tangent, margin if is_open.any() else margin._replace(width_m=rooms_m.max() - berth_m)


def _is_across(circle: KeepOut, from_m: complex, to_m: complex, berth_m: float) -> bool:
    share = ((complex(*circle.centre_m) - from_m) / (to_m - from_m)).real if to_m != from_m else 0
    nearest_m = from_m + min(share, 1) * (to_m - from_m)
    return bool(share > 0 and circle.clearance_m(nearest_m, math.inf) < berth_m)
