"""With no safe waypoint left: take the least bad, or hold.

A vehicle that holds cannot turn, so it may hold for ever. It therefore gives up its margins first.
"""

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.guidance.safety._hazards import Shortfall
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._paths import PredictedPaths
from seahelm.guidance.safety._shore import Shore

_COASTING = (0.2, 0.5)  # turn radii that a vehicle carries on after it is told to hold
_LONGEST_RETURN = 5.0  # margins that a vehicle just outside may run before it is back
_COST_WEIGHT = 0.05  # margins per unit of cost, so the wanted course only settles near ties


def least_bad_m(
    motion: Motion,
    paths: PredictedPaths,
    lacking: Shortfall,
    costs: Array,
    shore: Shore,
    margin_m: float,
) -> complex | None:
    """The waypoint to take, or None where holding is safer."""
    best = int(np.argmin(lacking.total_m + _COST_WEIGHT * margin_m * costs))
    if not paths.predictable[best]:
        return None
    if not all(_stays_afloat(way_m, shore, margin_m) for way_m in paths.ways_m(best)):
        return None
    # A way that is clear only if the current is as estimated is tried while a hold is still in
    # hand, or where it is too late for one.
    if lacking.on_the_way_m[best] >= margin_m and _is_last_chance_to_stop(motion, shore):
        return None
    return complex(paths.waypoints_m[best])


def _is_last_chance_to_stop(motion: Motion, shore: Shore) -> bool:
    """Whether a hold might still work now, and may not at the next call."""
    shortest_m, longest_m = (radii * motion.turn_radius_m for radii in _COASTING)
    might_stop_now = _clear_ahead(motion._replace(drift_error=0), shore, shortest_m)
    return might_stop_now and not _clear_ahead(motion, shore, longest_m + motion.reaction_m)


def _stays_afloat(way_m: Points, shore: Shore, margin_m: float) -> bool:
    """Whether a way is all in the water, or begins just outside and comes straight back."""
    afloat = shore.contains(way_m)
    back = int(afloat.argmax())
    if back:
        depths_m = -shore.clearance_m(way_m[:back], 2 * margin_m)
        prompt = abs(way_m[back] - way_m[0]) < _LONGEST_RETURN * margin_m
        if not (prompt and depths_m.max() <= depths_m[0] < margin_m):
            return False
    return back < len(way_m) - 1 and shore.contains_line(way_m[back:])


def _clear_ahead(motion: Motion, shore: Shore, distance_m: float) -> bool:
    run_m = np.linspace(0, distance_m, 8)
    points_m = motion.position_m + run_m * (motion.heading + motion.drift)
    clear = shore.clearance_m(points_m, 2 * distance_m) > motion.drift_error * run_m
    return bool(clear.all()) and shore.contains_line(points_m)
