"""Where to look for a target that does not answer: in a widening spiral.

Its centre is the last contact or, before the first, the rough position that the operator gave.
"""

import math

import numpy as np

from seahelm.core.arrays import Scalar, Vector
from seahelm.core.ellipse import accuracy_m
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.state import TrackingState
from seahelm.guidance.tracking.track import Track
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.pilots.interface import PilotInput
from seahelm.pilots.orbit import circling_turn_rad

LOST_AFTER_MISSES = 6
LOST_AFTER_INTERVALS = 12
"""For a modem that does not even report its misses."""
FARTHEST_NEAR_M = 100_000.0
"""A rough position that is farther off than this has been mistyped."""


def is_lost(track: Track, silence_s: float, ping_interval_s: float) -> bool:
    overdue = silence_s > LOST_AFTER_INTERVALS * ping_interval_s
    return not track.heard or track.misses >= LOST_AFTER_MISSES or overdue


def near_m(settings: TrackSettings, own: Ownship) -> Vector | None:
    return own.waters.frame.to_local(*settings.near) if settings.near else None


def approach(state: TrackingState, own: Ownship, off_m: float) -> TrackingState:
    """Silence counts only from when the vehicle should have reached the rough position."""
    if off_m >= state.nearest_m:
        return state
    to_go_m = off_m - 2 * own.settings.turn_radius
    if to_go_m <= 0:
        return state._replace(nearest_m=0.0, granted_s=own.clock_s)
    return state._replace(nearest_m=off_m, granted_s=own.clock_s + to_go_m / own.settings.speed)


def search_turn_rad(
    view: PilotInput, track: Track, silence_s: float, rough_m: Vector | None
) -> Scalar:
    belief, lengths = view.belief, view.lengths
    # Laps one reach apart leave no water unheard. This is how far they have spread by now.
    spread_m = math.sqrt(lengths.reach_m * view.mission.speed_mps * silence_s / math.pi)
    centre_m, velocity_mps = track.heard_from_m if rough_m is None else rough_m, np.zeros(2)
    if track.heard:
        # The estimate may be why contact was lost. Halfway to it is nearer the target if it is
        # right, and not far from where the target was heard if it is wrong.
        velocity_mps = belief.velocity_mps
        centre_m = (track.heard_from_m + velocity_mps * silence_s + belief.position_m) / 2
        spread_m = min(spread_m, accuracy_m(belief.position_covariance_m2)) / 2
    radius_m = math.hypot(1.2 * view.mission.turn_radius_m + lengths.stride_m, spread_m)
    return circling_turn_rad(view, centre_m, velocity_mps, radius_m, convergence=1.5)
