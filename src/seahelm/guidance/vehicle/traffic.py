"""Keeping vehicles apart.

Of two under way, the one with the higher number gives way: it keeps out of a wide circle that lies
ahead of the other, and is pushed along by it. The other keeps only the separation. Two that want
the same water thus take turns, and neither waits for ever.
"""

import cmath
from collections.abc import Iterator

import numpy as np

from seahelm.guidance.safety import KeepOut
from seahelm.guidance.vehicle.ownship import Ownship

_LONGEST_UNSEEN_S = 120.0


def traffic(own: Ownship) -> Iterator[KeepOut]:
    """The circles that a vehicle must stay out of, of those that are near it."""
    settings = own.settings
    for number, other in enumerate(own.fleet.vehicles):
        if number == own.number or other.navigation is None:
            continue
        centre_m, radius_m = other.position_m, settings.separation
        # It goes on until our next fix, from its last.
        unseen_s = own.navigation.interval_s + own.clock_s - other.navigation.clock_s
        run_m = settings.speed * min(unseen_s, _LONGEST_UNSEEN_S)
        if other.supervisor.takeover:
            radius_m += run_m
        elif other.under_way and number < own.number:
            to_go_m = other.aim_m - centre_m
            centre_m += cmath.rect(min(run_m, abs(to_go_m)), cmath.phase(to_go_m)) / 2
            radius_m += run_m + 2 * settings.turn_radius
        if abs(centre_m - own.position_m) < radius_m + 3 * own.lead_m:
            yield KeepOut(np.array([centre_m.real, centre_m.imag]), radius_m, other.working)
