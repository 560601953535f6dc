"""The water that a vehicle has crossed, which is its way home where there is no chart.

A trail runs from its start to the vehicle. Wherever the vehicle comes back to it, the loop is cut.
"""

from itertools import pairwise

import numpy as np

from seahelm.core.arrays import Points, clamp
from seahelm.core.shapes import contains, lines, vertices
from seahelm.planning.waterway import Waterway

MAX_POINTS = 4_000
_SAME_WATER_M = 2.0
_FINEST_M = 0.5
_LOOP_WIDTHS = 4.0  # a shorter way round is only a bend


def extended(trail_m: Points, here_m: complex, spacing_m: float) -> Points:
    step_m = here_m - trail_m[-1]
    if abs(step_m) < spacing_m:
        return trail_m
    joins_m = _feet_m(trail_m, here_m)
    meets = abs(joins_m - here_m) < _SAME_WATER_M
    # Seen from the step, with its length as the unit: a leg crosses it where its sides differ.
    seen = (trail_m - trail_m[-1]) / step_m
    for leg in np.flatnonzero(seen.imag[:-1] * seen.imag[1:] < 0):
        start, end = seen[leg : leg + 2]
        if 0 < (share := (start * end.conjugate()).imag / (start - end).imag) < 1:
            meets[leg], joins_m[leg] = True, trail_m[-1] + share * step_m
    if meets.any():
        trail_m = np.append(trail_m[: meets.argmax() + 1], joins_m[meets.argmax()])
    trail_m, tolerance_m = _distinct(np.append(trail_m, here_m)), _FINEST_M
    if len(trail_m) > MAX_POINTS:
        while len(trail_m) > 0.8 * MAX_POINTS:
            trail_m, tolerance_m = simplified(trail_m, tolerance_m), 2 * tolerance_m
    return trail_m


def retraced(trail_m: Points, here_m: complex, within_m: float, beside_m: float) -> Points:
    """Up to the place nearest a vehicle on its way back, of those `within_m` of the trail's end.

    If it is within `beside_m` of an earlier stretch, the loop between the two is left out.
    """
    if len(trail_m) < 2:
        return trail_m
    to_end_m = np.cumsum(abs(np.diff(trail_m))[::-1])[::-1]
    first = max(int(np.count_nonzero(to_end_m > within_m)) - 1, 0)
    feet_m = _feet_m(trail_m, here_m)
    offs_m = abs(feet_m - here_m)
    leg = first + int(offs_m[first:].argmin())
    along_m = to_end_m - abs(feet_m - trail_m[:-1])
    earlier = (along_m - along_m[leg] > _LOOP_WIDTHS * beside_m) & (offs_m < beside_m)
    if earlier.any():
        leg = int(np.where(earlier, offs_m, np.inf).argmin())
    return _distinct(np.append(trail_m[: leg + 1], feet_m[leg]))


def avoiding(trail_m: Points, zones: Waterway, waterway: Waterway) -> Points:
    """With a way round each stretch that has since been closed. It starts where it still can."""
    is_open = zones.contains(trail_m)
    is_open[0] = contains(zones.water, trail_m[0])  # a berth may lie within the margin
    open_m = trail_m[is_open]
    if len(open_m) < 2:
        return open_m if len(open_m) else trail_m[-1:]
    blocked = np.flatnonzero(~zones.in_sight(open_m[:-1], open_m[1:]))
    stretches_m = np.split(open_m, blocked + 1)
    parts_m = stretches_m[:1]
    for before_m, after_m in pairwise(stretches_m):
        round_m = waterway.path(before_m[-1], after_m[0])
        parts_m = [after_m] if round_m is None else [*parts_m, round_m, after_m]
    return _distinct(np.concatenate(parts_m))


def simplified(trail_m: Points, tolerance_m: float) -> Points:
    if len(trail_m) < 3:
        return trail_m
    return _distinct(vertices(lines(trail_m).simplify(tolerance_m, preserve_topology=False)))


def _feet_m(trail_m: Points, here_m: complex) -> Points:
    """The nearest point of each leg."""
    starts_m, legs_m = trail_m[:-1], np.diff(trail_m)
    return starts_m + clamp(((here_m - starts_m) / legs_m).real, 0, 1) * legs_m


def _distinct(points_m: Points) -> Points:
    return points_m[np.append(True, abs(np.diff(points_m)) > 1e-3)]
