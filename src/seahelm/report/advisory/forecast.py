"""How long a still target's fix will take to reach some accuracy.

After t seconds of ranging, the accuracy a follows

    a^2 = (SPREAD * noise)^2 / (rate * t) * (1 + (opening / t)^2)

where `rate` counts the ranges that are kept. At length the noise averages out, as 1 / t. At first
the baseline grows too, which gives 1 / t^3, until the bearings have opened. The present accuracy
says how far along that curve the mission is.
"""

import numpy as np

from seahelm.models.mission import Mission, lengths

SPREAD = 5.2
"""Ranges from all round a level target would give 3.5. Depth and sound speed cost the rest."""
OPENING_UNITS = 6.0
"""The run that opens the bearings, in the mission's units of length."""
STATION_UNITS = 2.0
"""About how far from the target the vehicle works."""
CHECKING_RANGES, CHECKING_POWER = 74.0, 0.45


def ranges_to_check(mission: Mission, wanted_m: float) -> float:
    """How many it takes to check what the operator stated, by a fit to simulated missions."""
    return float(CHECKING_RANGES * min(mission.range_noise_m / wanted_m, 1.0) ** CHECKING_POWER)


def time_to_accuracy_s(
    mission: Mission,
    *,
    accuracy_m: float,
    wanted_m: float,
    distance_m: float,
    depth_difference_m: float,
    rate_hz: float,
) -> float:
    if accuracy_m <= wanted_m:
        return 0.0
    unit_m = lengths(mission, np.float64(depth_difference_m)).natural_unit_m
    opening_s = OPENING_UNITS * unit_m / mission.speed_mps
    noise_m2s = (SPREAD * mission.range_noise_m) ** 2 / rate_hz

    def time_taken_s(reached_m: float) -> float:
        """The cubic has one real root, and its other two lie to the left of it."""
        averaging_s = noise_m2s / reached_m**2
        return float(np.roots([1, -averaging_s, 0, -averaging_s * opening_s**2]).real.max())

    passage_s = max(distance_m - STATION_UNITS * unit_m, 0) / mission.speed_mps
    return float(passage_s + time_taken_s(wanted_m) - time_taken_s(accuracy_m))
