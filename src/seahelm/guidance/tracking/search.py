"""Where to look for a target that does not answer: in a widening spiral from the last contact."""

import math

import numpy as np

from seahelm.core.arrays import Scalar
from seahelm.core.ellipse import accuracy_m
from seahelm.guidance.tracking.track import Track
from seahelm.pilots.interface import PilotInput
from seahelm.pilots.orbit import circling_turn_rad

LOST_AFTER_MISSES = 6
LOST_AFTER_INTERVALS = 12
"""For a modem that does not even report its misses."""


def is_lost(track: Track, silence_s: float, ping_interval_s: float) -> bool:
    overdue = silence_s > LOST_AFTER_INTERVALS * ping_interval_s
    return not track.heard or track.misses >= LOST_AFTER_MISSES or overdue


def search_turn_rad(view: PilotInput, track: Track, silence_s: float) -> Scalar:
    belief, lengths = view.belief, view.lengths
    # Laps one reach apart leave no water unheard. This is how far they have spread by now.
    spread_m = math.sqrt(lengths.reach_m * view.mission.speed_mps * silence_s / math.pi)
    centre_m, velocity_mps = track.heard_from_m, np.zeros(2)
    if track.heard:
        # The estimate may be why contact was lost. Halfway to it is nearer the target if it is
        # right, and not far from where the target was heard if it is wrong.
        velocity_mps = belief.velocity_mps
        centre_m = (track.heard_from_m + velocity_mps * silence_s + belief.position_m) / 2
        spread_m = min(spread_m, accuracy_m(belief.position_covariance_m2)) / 2
    radius_m = math.hypot(1.2 * view.mission.turn_radius_m + lengths.stride_m, spread_m)
    return circling_turn_rad(view, centre_m, velocity_mps, radius_m, convergence=1.5)
