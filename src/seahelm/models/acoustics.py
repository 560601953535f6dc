"""Ranges as a modem reports them: travel times, converted at a nominal speed of sound."""

from typing import NamedTuple

from seahelm.core.arrays import Mask, Scalar, Vector, namespace
from seahelm.core.plane import dot

NOMINAL_SOUND_SPEED_MPS = 1500.0


class Channel(NamedTuple):
    """`range_scale` is the nominal speed of sound over the true one. Chances are for each ping."""

    max_range_m: Scalar
    noise_m: Scalar
    range_scale: Scalar
    dropout_chance: Scalar
    late_echo_chance: Scalar
    longest_detour_m: Scalar


class ChannelDraws(NamedTuple):
    """`noise` is standard normal; the rest are uniform from 0 to 1."""

    noise: Scalar
    dropout: Scalar
    late_echo: Scalar
    detour: Scalar


def slant_m(offset_m: Vector, depth_difference_m: Scalar, floor_m2: float = 0.0) -> Scalar:
    """A `floor_m2` under the root keeps the gradient finite at the target itself."""
    squared_m2 = dot(offset_m, offset_m) + depth_difference_m**2 + floor_m2
    return namespace(squared_m2).sqrt(squared_m2)


def measure(channel: Channel, distance_m: Scalar, draws: ChannelDraws) -> tuple[Scalar, Mask]:
    """The reported range, and whether it was heard at all."""
    xp = namespace(distance_m)
    # Squaring makes short detours, off the surface or a wall, the commonest.
    detour_m = channel.longest_detour_m * draws.detour**2
    path_m = distance_m + xp.where(draws.late_echo < channel.late_echo_chance, detour_m, 0.0)
    range_m = xp.maximum(path_m * channel.range_scale + channel.noise_m * draws.noise, 0.0)
    return range_m, (distance_m <= channel.max_range_m) & (draws.dropout >= channel.dropout_chance)
