"""The task that the shipped pilot learns: keep the estimate's error small, and stay in earshot."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp

from seahelm.core.arrays import Scalar
from seahelm.core.plane import dot, length
from seahelm.sim.environment import Observations, Outcome
from seahelm.sim.scenario import Scenario
from seahelm.sim.voyage import Voyage, advance, launch, steer
from seahelm.tracking.estimators.multi_hypothesis import MultiHypothesis
from seahelm.tracking.pilots.features import FEATURES, action_turn_rad, features

SAFE_REACH_SHARE = 0.7
"""Beyond this share of the modem's reach, distance starts to cost."""


class Episode(NamedTuple):
    voyage: Voyage
    pings: Scalar


@dataclass(frozen=True)
class TrackingEnvironment:
    scenario: Scenario
    features: tuple[str, ...] = FEATURES

    @property
    def _estimator(self) -> MultiHypothesis:
        return MultiHypothesis(self.scenario.hypotheses)

    def reset(self, key: jax.Array, batch: int) -> Episode:
        return Episode(launch(self.scenario, self._estimator, key, batch), jnp.zeros(batch, int))

    def step(self, state: Episode, action: Scalar, key: jax.Array) -> tuple[Episode, Outcome]:
        view = state.voyage.view
        voyage = advance(
            self._estimator, state.voyage, steer(view, action_turn_rad(view, action)), key
        )
        beyond = jnp.clip((_reach_share(voyage) - SAFE_REACH_SHARE) / (1 - SAFE_REACH_SHARE), 0, 2)
        reward = -_log_error(voyage) - beyond**2
        pings = state.pings + 1
        outcome = Outcome(reward, jnp.zeros_like(pings, bool), pings >= self.scenario.pings)
        return Episode(voyage, pings), outcome

    def observe(self, state: Episode) -> Observations:
        return features(state.voyage.view)

    def reveal(self, state: Episode) -> Observations:
        voyage = state.voyage
        conditions, mission, lengths = voyage.conditions, voyage.view.mission, voyage.view.lengths
        legs_s = lengths.unit_m / mission.speed_mps
        truths = (
            _log_error(voyage) / 2 - 1,
            jnp.tanh(length(voyage.miss_m) / lengths.unit_m),
            jnp.minimum(_reach_share(voyage), 2.0),
            3 * conditions.target_speed_mps / mission.speed_mps - 1,
            jnp.log(conditions.target_wander_rad2ps * legs_s + 1e-4) / 4 + 1,
            30 * conditions.target_whim_hz * mission.ping_interval_s,
            4 * (conditions.channel.dropout_chance + conditions.channel.late_echo_chance) - 1,
            jnp.log(state.pings + 1.0) / 2 - 1.5,
        )
        return jnp.stack(truths, axis=-1)


def _log_error(voyage: Voyage) -> Scalar:
    """In units of the range noise. The logarithm weighs a harbour and the open sea alike.

    The filter's own variance steadies the signal, and the true miss punishes a confident mistake.
    """
    covariance = voyage.view.belief.covariance
    variance_m2 = jnp.maximum(covariance[0, 0] + covariance[1, 1], 0.0)
    squared_m2 = 0.7 * variance_m2 + 0.3 * dot(voyage.miss_m, voyage.miss_m)
    return jnp.log(squared_m2 / voyage.view.mission.range_noise_m**2 + 1e-4) / 2


def _reach_share(voyage: Voyage) -> Scalar:
    offset_m = voyage.world.target.position_m - voyage.world.vehicle.position_m
    reach_m2 = voyage.view.mission.max_range_m**2 - voyage.conditions.target_depth_m**2
    return length(offset_m) / jnp.sqrt(reach_m2)
