"""Keeping boats apart.

Of two boats under way, the one with the higher number gives way: it keeps out of a wide circle that
lies ahead of the other, and is pushed along by it. The other keeps only the separation. Two boats
that want the same water thus take turns, and neither waits for ever.
"""

import cmath

import numpy as np

from seahelm.guidance.collecting.fleet import FleetState
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.safety import KeepOut, Traffic

_LONGEST_UNSEEN_S = 120.0


def traffic(
    settings: RunSettings, fleet: FleetState, number: int, within_m: float
) -> Traffic | None:
    """The circles that a boat must stay out of, of those that come `within_m` of it."""
    own, circles = fleet.boats[number], []
    assert own.navigation
    for other_number, other in enumerate(fleet.boats):
        if other_number == number or other.navigation is None:
            continue
        centre_m, radius_m = other.position_m, settings.separation
        if other.under_way or other.supervisor.withdrawn:
            # It goes on until our next fix, from its last.
            unseen_s = own.navigation.interval_s + fleet.clock_s - other.navigation.clock_s
            run_m = settings.speed * min(unseen_s, _LONGEST_UNSEEN_S)
            if other.supervisor.withdrawn:
                radius_m += run_m
            elif other_number < number:
                to_go_m = other.aim_m - centre_m
                ahead_m = cmath.rect(min(run_m, abs(to_go_m)), cmath.phase(to_go_m))
                centre_m += ahead_m / 2
                radius_m += run_m + 2 * settings.turn_radius
        if abs(centre_m - own.position_m) < radius_m + within_m:
            circles.append(KeepOut(np.array([centre_m.real, centre_m.imag]), radius_m))
    return Traffic(tuple(circles)) if circles else None
