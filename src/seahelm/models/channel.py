"""A simulated acoustic channel: the range model, with noise, lost pings and late echoes."""

from typing import NamedTuple

from seahelm.core.arrays import Mask, Scalar, namespace
from seahelm.models.ranging import reported_m


class Channel(NamedTuple):
    """`range_scale` is the nominal speed of sound over the true one. Chances are for each ping."""

    max_range_m: Scalar
    noise_m: Scalar
    range_scale: Scalar
    turnaround_s: Scalar
    dropout_chance: Scalar
    late_echo_chance: Scalar
    longest_detour_m: Scalar


class ChannelDraws(NamedTuple):
    """`noise` is standard normal; the rest are uniform from 0 to 1."""

    noise: Scalar
    dropout: Scalar
    late_echo: Scalar
    detour: Scalar


def measure(channel: Channel, direct_m: Scalar, draws: ChannelDraws) -> tuple[Scalar, Mask]:
    """The reported range, and whether it was heard at all."""
    xp = namespace(direct_m)
    # Squaring makes short detours, off the surface or a wall, the commonest.
    detour_m = channel.longest_detour_m * draws.detour**2
    path_m = direct_m + xp.where(draws.late_echo < channel.late_echo_chance, detour_m, 0.0)
    exact_m = reported_m(path_m, channel.range_scale, channel.turnaround_s)
    heard = (direct_m <= channel.max_range_m) & (draws.dropout >= channel.dropout_chance)
    return xp.maximum(exact_m + channel.noise_m * draws.noise, 0.0), heard
