"""The spread of missions that a pilot trains on, and how one batch is drawn from it."""

import math
from typing import TypeAlias

import jax
import jax.numpy as jnp
from msgspec import Struct

from seahelm.core.acoustics import Channel
from seahelm.core.arrays import Scalar
from seahelm.core.errors import InputError
from seahelm.core.motion import Pose
from seahelm.core.plane import unit
from seahelm.tracking.mission import Mission, lengths
from seahelm.tracking.world import Conditions, World

Span: TypeAlias = tuple[float, float]


class TargetMix(Struct, frozen=True, forbid_unknown_fields=True):
    """Relative frequencies. A `still` target is at rest though the operator says it may move."""

    moored: float = 0.0
    still: float = 0.0
    straight: float = 0.0
    turning: float = 0.0
    stop_and_go: float = 0.0


class Scenario(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each span is drawn on its own: evenly in the logarithm if it starts above 0, else evenly.

    Shares of speed are of the vehicle's cruise speed.
    """

    pings: int = 160
    hypotheses: int = 8
    speed_mps: Span = (0.3, 2.5)
    turn_radius_m: Span = (4.0, 130.0)
    ping_interval_s: Span = (3.0, 50.0)
    depth_m: Span = (1.5, 1600.0)
    range_noise_m: Span = (0.1, 2.5)
    reach_turn_radii: Span = (5.0, 40.0)
    reach_depths: Span = (0.8, 8.0)
    """The modem's reach on the chart is the greater of these two."""
    start_reach_share: Span = (0.0, 0.95)
    current_share: Span = (0.0, 0.35)
    target_speed_share: Span = (0.15, 0.75)
    target_wander_rad2ps: Span = (3e-5, 3e-3)
    target_whims_a_ping: Span = (0.005, 0.05)
    dropout_chance: Span = (0.0, 0.35)
    late_echo_chance: Span = (0.0, 0.2)
    sound_speed_sd_share: float = 0.01
    depth_sd_share: float = 0.025
    targets: TargetMix = TargetMix(
        moored=0.25, still=0.05, straight=0.15, turning=0.45, stop_and_go=0.1
    )

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            span = getattr(self, name)
            if isinstance(span, tuple) and not 0 <= span[0] <= span[1] < math.inf:
                raise InputError(f"{name} must be [lowest, highest], neither of them negative")


class _Dice:
    """Hands out independent draws, one array for the batch at a time."""

    def __init__(self, key: jax.Array, batch: int) -> None:
        self._evens = iter(jax.random.uniform(key, (40, batch), minval=1e-6, maxval=1 - 1e-6))

    def even(self, lowest: float = 0.0, highest: float = 1.0) -> Scalar:
        return lowest + (highest - lowest) * next(self._evens)

    def within(self, span: Span) -> Scalar:
        if span[0] == 0:
            return self.even(*span)
        return jnp.exp(self.even(math.log(span[0]), math.log(span[1])))

    def normal(self) -> Scalar:
        return jax.scipy.special.ndtri(self.even())

    def bearing_rad(self) -> Scalar:
        return self.even(-math.pi, math.pi)


def draw(scenario: Scenario, key: jax.Array, batch: int) -> tuple[Mission, Conditions, World]:
    """What the operator states, what is true, and where everything starts."""
    dice = _Dice(key, batch)
    mix = scenario.targets
    edges = jnp.cumsum(
        jnp.array([mix.moored, mix.still, mix.straight, mix.turning, mix.stop_and_go])
    )
    may_move, moves, turns, rests, _ = dice.even() * edges[-1] >= edges[:, None]

    speed_mps, turn_radius_m = dice.within(scenario.speed_mps), dice.within(scenario.turn_radius_m)
    depth_m, ping_interval_s = dice.within(scenario.depth_m), dice.within(scenario.ping_interval_s)
    reach_m = jnp.maximum(
        jnp.maximum(turn_radius_m, speed_mps * ping_interval_s)
        * dice.within(scenario.reach_turn_radii),
        depth_m * dice.within(scenario.reach_depths),
    )
    target_speed_mps = speed_mps * dice.within(scenario.target_speed_share)
    unstated = dice.even() < 0.15
    stated_speed_mps = jnp.where(unstated, speed_mps, target_speed_mps * dice.within((1.02, 1.7)))
    mission = Mission(
        speed_mps,
        turn_radius_m,
        ping_interval_s,
        max_range_m=jnp.hypot(reach_m, depth_m),
        range_noise_m=jnp.minimum(dice.within(scenario.range_noise_m), 0.01 * reach_m),
        target_speed_mps=jnp.where(may_move, stated_speed_mps, 0.0),
        target_depth_m=depth_m * (1 + scenario.depth_sd_share * dice.normal()),
    )
    # An episode decides at every ping, so it pings no faster than guidance would decide.
    stride_m = lengths(mission, depth_m).stride_m
    mission = mission._replace(ping_interval_s=stride_m / speed_mps)

    conditions = Conditions(
        speed_mps=speed_mps * dice.even(0.9, 1.1),
        turn_radius_m=turn_radius_m * dice.even(0.85, 1.15),
        fix_noise_m=mission.range_noise_m * dice.even(0.0, 0.7),
        heading_noise_rad=dice.even(0.0, 0.04),
        current_mps=speed_mps * dice.within(scenario.current_share) * unit(dice.bearing_rad()),
        channel=Channel(
            max_range_m=mission.max_range_m,
            noise_m=mission.range_noise_m * dice.even(0.8, 1.1),
            stretch=1 + scenario.sound_speed_sd_share * dice.normal(),
            dropout_chance=dice.within(scenario.dropout_chance),
            late_echo_chance=dice.within(scenario.late_echo_chance) * (dice.even() < 0.5),
            longest_detour_m=mission.max_range_m * dice.even(0.1, 0.6),
        ),
        target_depth_m=depth_m,
        target_speed_mps=moves * target_speed_mps,
        target_wander_rad2ps=turns * dice.within(scenario.target_wander_rad2ps),
        target_whim_hz=rests * dice.within(scenario.target_whims_a_ping) / mission.ping_interval_s,
    )
    # A target that cannot be reached early in the episode teaches little.
    farthest_m = jnp.minimum(reach_m, 0.3 * scenario.pings * stride_m)
    start_m = farthest_m * dice.within(scenario.start_reach_share) * unit(dice.bearing_rad())
    vehicle = Pose(jnp.zeros((2, batch)), dice.bearing_rad())
    world = World(vehicle, Pose(start_m, dice.bearing_rad()), jnp.zeros(batch, bool))
    return mission, conditions, world
