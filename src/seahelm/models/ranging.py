"""The range model: from a vehicle's fix to the range that its modem reports.

    transducer = fix + lever arm + velocity * (time from the fix to the middle of the round trip)
    range      = range_scale * path(transducer, target) + nominal speed * turnaround / 2

The path is `acoustics.slant_m` at one sound speed, or `refraction.path_m` through a profile.
"""

from typing import NamedTuple

from seahelm.core.arrays import Scalar, Vector, namespace
from seahelm.core.plane import to_port, unit
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

RANGE_PER_TWO_WAY_TIME_MPS = NOMINAL_SOUND_SPEED_MPS / 2
MAX_LEVER_M = 500.0
TURNAROUND_SD_S = 0.15
"""For a delay that nobody stated. Releases wait about 13 ms, and survey beacons 20 to 440 ms."""
GNSS_SD_M = 1.5
"""The slow error of ordinary satellite fixes, each way."""


class LeverArm(NamedTuple):
    """From the point that fixes give to the transducer, along the vehicle's own axes."""

    forward_m: Scalar = 0.0
    starboard_m: Scalar = 0.0
    down_m: Scalar = 0.0


def levelled(lever: LeverArm, pitch_rad: Scalar, roll_rad: Scalar) -> LeverArm:
    """The same arm along level axes. Pitch is positive bow up, and roll starboard down."""
    xp = namespace(pitch_rad)
    starboard_m = lever.starboard_m * xp.cos(roll_rad) - lever.down_m * xp.sin(roll_rad)
    keelward_m = lever.starboard_m * xp.sin(roll_rad) + lever.down_m * xp.cos(roll_rad)
    return LeverArm(
        lever.forward_m * xp.cos(pitch_rad) + keelward_m * xp.sin(pitch_rad),
        starboard_m,
        keelward_m * xp.cos(pitch_rad) - lever.forward_m * xp.sin(pitch_rad),
    )


def lever_offset_m(lever: LeverArm, yaw_rad: Scalar) -> Vector:
    """East and north from the fix to the transducer, for an arm along level axes."""
    ahead = unit(yaw_rad)
    return lever.forward_m * ahead - lever.starboard_m * to_port(ahead)


def motion_offset_m(velocity_mps: Vector, round_trip_s: Scalar, fix_share: Scalar) -> Vector:
    """From the fix to midway between sending and receiving.

    `fix_share` is how far through the round trip the fix was taken: 0 at sending, 1 at receiving.
    The distance from midway is the mean of the two legs, to 4 parts in a million at 4 m/s.
    """
    return velocity_mps * round_trip_s * (0.5 - fix_share)


def turnaround_m(turnaround_s: Scalar) -> Scalar:
    """What the transponder's delay adds to a range."""
    return RANGE_PER_TWO_WAY_TIME_MPS * turnaround_s


def reported_m(path_m: Scalar, range_scale: Scalar, turnaround_s: Scalar = 0.0) -> Scalar:
    """Half the round trip's time, at the nominal sound speed."""
    return range_scale * path_m + turnaround_m(turnaround_s)
