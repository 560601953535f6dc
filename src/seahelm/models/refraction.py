"""Travel time through water whose sound speed changes with depth, by Snell's law.

The water between the two ends is cut into thin layers, of slowness s = 1 / speed. A ray keeps its
horizontal slowness p in all of them, and takes

    time = p * horizontal distance + sum(thickness * sqrt(s^2 - p^2))

Rays that turn back above or below both ends, and reflections, are left out.
"""

from typing import NamedTuple

from seahelm.core.arrays import Array, Scalar, column, namespace
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

_LAYERS = 64
_NEWTON_STEPS = 6
_THINNEST_M = 1e-3
_GRAZING_TANGENT = 8.0


class SoundProfile(NamedTuple):
    """Speeds at increasing depths: linear between them, and constant beyond the ends."""

    depth_m: Array
    speed_mps: Array


def path_m(profile: SoundProfile, horizontal_m: Scalar, from_m: Scalar, to_m: Scalar) -> Scalar:
    """The one-way time between two depths, as a range at the nominal sound speed."""
    xp = namespace(horizontal_m)
    speed_mps = _layer_speeds_mps(profile, from_m + 0 * horizontal_m, to_m)
    height_m = xp.maximum(xp.abs(to_m - from_m), _THINNEST_M)
    fastest_mps = xp.max(speed_mps, axis=0)
    ratio = speed_mps / fastest_mps

    # The ray's reach is concave in its tangent in the fastest layer, so Newton cannot overshoot.
    tangent = straight = horizontal_m / height_m
    for _ in range(_NEWTON_STEPS):
        secant2 = 1 + (1 - ratio**2) * tangent**2
        gain = ratio / xp.sqrt(secant2)
        shortfall = straight - tangent * xp.mean(gain, axis=0)
        tangent = tangent + shortfall / xp.mean(gain / secant2, axis=0)

    vertical = xp.mean(xp.sqrt(1 + (1 - ratio**2) * tangent**2) / speed_mps, axis=0)
    time_s = (tangent * horizontal_m / fastest_mps + height_m * vertical) / xp.sqrt(1 + tangent**2)
    return NOMINAL_SOUND_SPEED_MPS * time_s


def mean_speed_mps(profile: SoundProfile, from_m: Scalar, to_m: Scalar) -> Scalar:
    """The harmonic mean, at which a vertical ray travels."""
    return 1 / namespace(from_m).mean(1 / _layer_speeds_mps(profile, from_m, to_m), axis=0)


def bending_share(horizontal_m2: Scalar, height_m2: Scalar) -> Scalar:
    """With no profile: a ray is quicker than a straight one by this share, times var(c) / c^2.

    It is tan^2 / 2 of the angle from the vertical, to second order in the spread of speeds c. That
    fails for grazing rays, so it levels off there.
    """
    return horizontal_m2 / (height_m2 + horizontal_m2 / _GRAZING_TANGENT**2 + _THINNEST_M) / 2


def _layer_speeds_mps(profile: SoundProfile, from_m: Scalar, to_m: Scalar) -> Array:
    span_m = to_m - from_m
    middles = column([(layer + 0.5) / _LAYERS for layer in range(_LAYERS)], span_m)
    return namespace(span_m).interp(from_m + middles * span_m, *profile)
