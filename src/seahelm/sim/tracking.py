"""A tracking scenario as a task for a learner."""

from dataclasses import dataclass

import jax

from seahelm.core.arrays import Scalar
from seahelm.sim.environment import Observations, Outcome
from seahelm.sim.rollout import advance, reset, steer
from seahelm.sim.scenario import EnvState, Scenario


@dataclass(frozen=True)
class TrackingEnvironment:
    scenario: Scenario

    @property
    def features(self) -> tuple[str, ...]:
        return self.scenario.observation_spec.features

    def reset(self, key: jax.Array, batch: int) -> EnvState:
        return reset(self.scenario, self.scenario.training_estimator(), key, batch)

    def step(self, state: EnvState, action: Scalar, key: jax.Array) -> tuple[EnvState, Outcome]:
        scenario = self.scenario
        waypoint_m = steer(state.view, scenario.observation_spec.turn_rad(state.view, action))
        after = advance(
            scenario.noise_sources, scenario.training_estimator(), state, waypoint_m, key
        )
        reward, terminated = scenario.reward(after)
        truncated = (after.pings >= scenario.pings) & ~terminated
        return after, Outcome(reward, terminated, truncated)

    def observe(self, state: EnvState) -> Observations:
        return self.scenario.observation_spec.observe(state.view)

    def privileged(self, state: EnvState) -> Observations:
        return self.scenario.privileged(state)
