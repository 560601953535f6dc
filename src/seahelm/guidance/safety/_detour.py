"""Which way to go round the land that lies between a vehicle and where it wants to be."""

import numpy as np
import shapely

from seahelm.core.shapes import contains, places
from seahelm.guidance.safety._motion import Motion
from seahelm.planning.roadmap import Roadmap, nearest

OFFING = 1.8
"""Turn radii that a detour keeps from the shore, so that no gap on it is too narrow to turn in."""

_BEHIND = np.arange(31)  # turn radii: broader land is a wall to slide along, not a thing to round
_SHORT_OF = np.linspace(1, 0, 16)[1:]


def detour(fairway: Roadmap, motion: Motion, goal_m: complex, afloat: bool) -> complex:
    """The offset along which to set off. A goal ashore stands for any water close behind it."""
    here_m, offing_m = motion.position_m, OFFING * motion.turn_radius_m
    direct_m = goal_m - here_m
    if not len(fairway.corners_m) or not direct_m:
        return direct_m
    start_m = here_m if fairway.contains(here_m) else complex(nearest(fairway.region, here_m))
    if abs(start_m - here_m) > 2 * offing_m:
        return direct_m
    part = fairway.parts[shapely.distance(fairway.parts, places(start_m)).argmin()]
    behind_m = goal_m + _BEHIND * motion.turn_radius_m * direct_m / abs(direct_m)
    ends_m = np.concatenate([behind_m, start_m + _SHORT_OF * (goal_m - start_m)])
    end_m = complex(ends_m[contains(part, ends_m).argmax()])
    if afloat and end_m != goal_m:
        end_m = complex(nearest(part, goal_m))
    if end_m == start_m or fairway.in_sight(start_m, end_m):
        return direct_m
    # Counting the turn keeps a vehicle to the side that it has already chosen.
    turns_rad = np.abs(np.angle((fairway.corners_m - start_m) / motion.heading))
    onto_m = fairway.from_point_m(start_m) + offing_m * turns_rad
    bends_m = fairway.bends_to(onto_m, end_m)
    if bends_m is None:
        return direct_m
    # A corner that is all but reached gives no direction.
    return next((each - start_m for each in bends_m if abs(each - start_m) > 1), end_m - start_m)
