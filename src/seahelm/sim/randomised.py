"""The `default` scenario: any vehicle, sea, channel and target, and a reward for a small error."""

from typing import Annotated, Any

import jax
import jax.numpy as jnp
from msgspec import Meta, field

from seahelm.core.arrays import Mask, Scalar
from seahelm.core.plane import dot, length, unit
from seahelm.estimation.filters import Estimator, MultiHypothesis
from seahelm.learn.environment import Observations
from seahelm.learn.settings import Amount, Chance
from seahelm.models.channel import Channel
from seahelm.models.mission import Mission, lengths
from seahelm.models.motion import Pose
from seahelm.models.tracking_world import Conditions, World
from seahelm.sim.faults import Faults, with_faults
from seahelm.sim.sampler import ChanceSpan, Frequencies, PositiveSpan, Sampler, Span
from seahelm.sim.scenario import EnvState, InitialState, Scenario

SAFE_REACH_SHARE = 0.7
"""Beyond this share of the modem's reach, distance starts to cost."""


class Targets(Frequencies, frozen=True):
    """A `still` target is at rest, though the operator says that it may move."""

    moored: Amount = 0.0
    still: Amount = 0.0
    straight: Amount = 0.0
    turning: Amount = 0.0
    stop_and_go: Amount = 0.0


class RandomisedScenario(Scenario, frozen=True):
    """Each span is drawn on its own: evenly in the logarithm, or evenly if it starts at 0.

    Shares of speed are of the vehicle's cruise speed.
    """

    hypotheses: Annotated[int, Meta(ge=3, le=256)] = 4
    speed_mps: PositiveSpan = (0.3, 2.5)
    turn_radius_m: PositiveSpan = (4.0, 130.0)
    ping_interval_s: PositiveSpan = (3.0, 50.0)
    depth_m: Span = (1.5, 6000.0)
    range_noise_m: PositiveSpan = (0.1, 12.0)
    reach_turn_radii: PositiveSpan = (5.0, 40.0)
    reach_depths: Span = (0.8, 8.0)
    """The modem's reach on the chart is the greater of these two."""
    start_reach_share: ChanceSpan = (0.0, 0.95)
    current_share: Span = (0.0, 0.35)
    target_speed_share: Span = (0.15, 0.75)
    target_wander_rad2ps: Span = (3e-5, 3e-3)
    target_switches_a_ping: ChanceSpan = field(default=(0.005, 0.05), name="target_whims_a_ping")
    dropout_chance: ChanceSpan = (0.0, 0.35)
    late_echo_chance: ChanceSpan = (0.0, 0.2)
    """In half of all missions. The rest have none."""
    sound_speed_sd_share: Chance = 0.01
    depth_sd_share: Chance = 0.025
    targets: Targets = Targets(
        moored=0.25, still=0.05, straight=0.15, turning=0.45, stop_and_go=0.1
    )
    faults: Faults = Faults(
        unknown_depth=0.3,
        wrong_depth=0.05,
        delay=0.05,
        noise=0.05,
        adrift=0.05,
        dives=0.2,
        fix_error=0.35,
        compass=0.2,
    )

    def training_estimator(self) -> Estimator[Any]:
        if self.estimator == "multi-hypothesis":
            return MultiHypothesis(self.hypotheses, explanations=1)
        return super().training_estimator()

    def draw(self, key: jax.Array, batch: int) -> InitialState:
        sampler, zero = Sampler(key, batch, count=52), jnp.zeros(batch)
        kind = sampler.kinds(self.targets)
        rests = kind["stop_and_go"]
        speed_mps, turn_radius_m = (
            sampler.within(self.speed_mps),
            sampler.within(self.turn_radius_m),
        )
        depth_m, ping_interval_s = (
            sampler.within(self.depth_m),
            sampler.within(self.ping_interval_s),
        )
        reach_m = jnp.maximum(
            jnp.maximum(turn_radius_m, speed_mps * ping_interval_s)
            * sampler.within(self.reach_turn_radii),
            depth_m * sampler.within(self.reach_depths),
        )
        target_speed_mps = speed_mps * sampler.within(self.target_speed_share)
        unstated = sampler.uniform() < 0.15
        stated_speed_mps = jnp.where(
            unstated, speed_mps, target_speed_mps * sampler.within((1.02, 1.7))
        )
        mission = Mission(
            speed_mps,
            turn_radius_m,
            ping_interval_s,
            max_range_m=jnp.hypot(reach_m, depth_m),
            range_noise_m=jnp.minimum(sampler.within(self.range_noise_m), 0.03 * reach_m),
            target_speed_mps=jnp.where(kind["moored"], 0.0, stated_speed_mps),
            target_depth_m=depth_m * (1 + self.depth_sd_share * sampler.normal()),
            knows_depth=zero == 0,
        )
        # An episode decides at every ping, so it pings no faster than guidance would decide.
        stride_m = lengths(mission, depth_m).stride_m
        mission = mission._replace(ping_interval_s=stride_m / speed_mps)

        conditions = Conditions(
            speed_mps=speed_mps * sampler.uniform(0.9, 1.1),
            turn_radius_m=turn_radius_m * sampler.uniform(0.85, 1.15),
            fix_noise_m=mission.range_noise_m * sampler.uniform(0.0, 0.7),
            heading_noise_rad=sampler.uniform(0.0, 0.04),
            current_mps=speed_mps
            * sampler.within(self.current_share)
            * unit(sampler.bearing_rad()),
            channel=Channel(
                max_range_m=mission.max_range_m,
                noise_m=mission.range_noise_m * sampler.uniform(0.8, 1.1),
                range_scale=1 + self.sound_speed_sd_share * sampler.normal(),
                turnaround_s=zero,
                dropout_chance=sampler.within(self.dropout_chance),
                late_echo_chance=sampler.within(self.late_echo_chance) * (sampler.uniform() < 0.5),
                longest_detour_m=mission.max_range_m * sampler.uniform(0.1, 0.6),
            ),
            target_speed_mps=~(kind["moored"] | kind["still"]) * target_speed_mps,
            target_wander_rad2ps=(kind["turning"] | rests)
            * sampler.within(self.target_wander_rad2ps),
            target_switch_rate_hz=rests
            * sampler.within(self.target_switches_a_ping)
            / mission.ping_interval_s,
            target_levy_index=zero,
        )
        # A target that cannot be reached early in the episode teaches little.
        farthest_m = jnp.minimum(reach_m, 0.3 * self.pings * stride_m)
        start_m = farthest_m * sampler.within(self.start_reach_share) * unit(sampler.bearing_rad())
        vehicle = Pose(jnp.zeros((2, batch)), sampler.bearing_rad())
        world = World(vehicle, Pose(start_m, sampler.bearing_rad()), depth_m, zero > 0, zero)
        return with_faults(InitialState(mission, conditions, world, True), self.faults, sampler)

    def reward(self, state: EnvState) -> tuple[Scalar, Mask]:
        beyond = jnp.clip((_reach_share(state) - SAFE_REACH_SHARE) / (1 - SAFE_REACH_SHARE), 0, 2)
        return -_log_error(state) - beyond**2, jnp.zeros_like(beyond, bool)

    def privileged(self, state: EnvState) -> Observations:
        conditions, mission = state.conditions, state.view.mission
        unit_m = state.view.lengths.unit_m
        privileged = (
            _log_error(state) / 2 - 1,
            jnp.tanh(length(state.error_m) / unit_m),
            jnp.minimum(_reach_share(state), 2.0),
            3 * conditions.target_speed_mps / mission.speed_mps - 1,
            jnp.log(conditions.target_wander_rad2ps * unit_m / mission.speed_mps + 1e-4) / 4 + 1,
            30 * conditions.target_switch_rate_hz * mission.ping_interval_s,
            4 * (conditions.channel.dropout_chance + conditions.channel.late_echo_chance) - 1,
            jnp.log(state.pings + 1.0) / 2 - 1.5,
        )
        return jnp.stack(privileged, axis=-1)


def _log_error(state: EnvState) -> Scalar:
    """In units of the range noise. The logarithm weighs a harbour and the open sea alike.

    The filter's own variance steadies the signal, and the true error punishes a confident mistake.
    """
    covariance = state.view.belief.covariance
    variance_m2 = jnp.maximum(covariance[0, 0] + covariance[1, 1], 0.0)
    squared_m2 = 0.7 * variance_m2 + 0.3 * dot(state.error_m, state.error_m)
    return jnp.log(squared_m2 / state.view.mission.range_noise_m**2 + 1e-4) / 2


def _reach_share(state: EnvState) -> Scalar:
    offset_m = state.world.target.position_m - state.world.vehicle.position_m
    reach_m2 = state.view.mission.max_range_m**2 - state.world.target_depth_m**2
    return length(offset_m) / jnp.sqrt(reach_m2)
