"""The `paper` scenario: the paper's vehicle, range model and reward (equations 1 to 3)."""

from typing import Annotated, Any, ClassVar

import jax
import jax.numpy as jnp
from msgspec import Meta

from seahelm.core.arrays import Mask, Scalar
from seahelm.core.plane import length, unit
from seahelm.estimation.filters import Estimator, ParticleFilter
from seahelm.learn.settings import Amount, Chance, Positive
from seahelm.models.channel import Channel
from seahelm.models.mission import Mission
from seahelm.models.motion import Pose
from seahelm.models.tracking_world import Conditions, World
from seahelm.sim.sampler import Frequencies, Sampler, Span
from seahelm.sim.scenario import EnvState, InitialState, NoiseSources, Pings, Scenario

LEVY_INDEX = 1.9
RANDOM_TURN_RAD = 1.0
"""The standard deviation, for each step, of a random walker's change of course."""


class PaperTargets(Frequencies, frozen=True):
    still: Amount = 0.0
    straight: Amount = 0.0
    random: Amount = 0.0
    levy: Amount = 0.0


class PaperScenario(Scenario, frozen=True):
    """Spans are drawn evenly. The reward's thresholds are in kilometres, as in the paper."""

    base: str = "paper"
    pings: Pings = 200
    estimator: str = "least-squares"
    observation: str = "paper"
    particles: Annotated[int, Meta(ge=10, le=100_000)] = 1000
    speed_mps: Positive = 1.0
    ping_interval_s: Positive = 30.0
    sharpest_turn_rad: Positive = 0.3
    start_distance_m: Span = (40.0, 1000.0)
    depth_m: Span = (15.0, 300.0)
    current_mps: Span = (0.0, 0.3)
    target_speed_mps: Span = (0.0, 0.6)
    range_noise_m: Positive = 1.0
    range_bias_share: Annotated[float, Meta(ge=-0.5, le=0.5)] = 0.01
    dropout_chance: Chance = 0.1
    max_range_m: Positive = 900.0
    reward_slope: Amount = 0.01
    near_km: Amount = 0.3
    accurate_km: Amount = 0.003
    nearest_km: Amount = 0.02
    farthest_km: Amount = 1.0
    targets: PaperTargets = PaperTargets(still=1.0)

    training_defaults: ClassVar[dict[str, Any]] = {"algorithm": "sac", "steps": 1_600_000}

    @property
    def noise_sources(self) -> NoiseSources:
        turns = bool(self.targets.random or self.targets.levy)
        return NoiseSources(turns, fixes=False, late_echoes=False, dives=False)

    def training_estimator(self) -> Estimator[Any]:
        if self.estimator == "particle":
            return ParticleFilter(self.particles)
        return super().training_estimator()

    def draw(self, key: jax.Array, batch: int) -> InitialState:
        sampler, zero = Sampler(key, batch, count=9), jnp.zeros(batch)
        kind, depth_m = sampler.kinds(self.targets), sampler.uniform(*self.depth_m)
        mission = Mission(
            speed_mps=zero + self.speed_mps,
            turn_radius_m=zero + self.speed_mps * self.ping_interval_s / self.sharpest_turn_rad,
            ping_interval_s=zero + self.ping_interval_s,
            max_range_m=zero + self.max_range_m,
            range_noise_m=zero + self.range_noise_m,
            target_speed_mps=jnp.where(kind["still"], zero, self.target_speed_mps[1]),
            target_depth_m=depth_m,
            knows_depth=zero == 0,
        )
        conditions = Conditions(
            mission.speed_mps,
            mission.turn_radius_m,
            fix_noise_m=zero,
            heading_noise_rad=zero,
            current_mps=sampler.uniform(*self.current_mps) * unit(sampler.bearing_rad()),
            channel=Channel(
                mission.max_range_m,
                mission.range_noise_m,
                range_scale=zero + 1 + self.range_bias_share,
                turnaround_s=zero,
                dropout_chance=zero + self.dropout_chance,
                late_echo_chance=zero,
                longest_detour_m=zero,
            ),
            target_speed_mps=~kind["still"] * sampler.uniform(*self.target_speed_mps),
            target_wander_rad2ps=jnp.where(
                kind["random"], RANDOM_TURN_RAD**2 / self.ping_interval_s, zero
            ),
            target_switch_rate_hz=zero,
            target_levy_index=jnp.where(kind["levy"], LEVY_INDEX, zero),
        )
        start_m = sampler.uniform(*self.start_distance_m) * unit(sampler.bearing_rad())
        vehicle = Pose(jnp.zeros((2, batch)), sampler.bearing_rad())
        world = World(vehicle, Pose(start_m, sampler.bearing_rad()), depth_m, zero > 0, zero)
        return InitialState(mission, conditions, world, in_contact=False)

    def reward(self, state: EnvState) -> tuple[Scalar, Mask]:
        view = state.view
        distance_km = length(view.pose.position_m - view.belief.position_m) / 1000
        return self.equations(distance_km, length(state.error_m) / 1000)

    def equations(self, distance_km: Scalar, error_km: Scalar) -> tuple[Scalar, Mask]:
        """For a distance to the estimate, and the estimate's error."""
        near = jnp.where(distance_km > self.near_km, self.reward_slope * (0.5 - distance_km), 1.0)
        accurate = jnp.where(error_km > self.accurate_km, self.reward_slope * (0.5 - error_km), 1.0)
        strayed, collided = distance_km > self.farthest_km, distance_km < self.nearest_km
        return near + accurate - 100.0 * strayed - 1.0 * collided, strayed | collided
