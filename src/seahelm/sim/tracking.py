"""A tracking scenario as a task for a learner."""

from dataclasses import dataclass

import jax

from seahelm.core.arrays import Scalar
from seahelm.sim.environment import Observations, Outcome
from seahelm.sim.rollout import advance, launch, steer
from seahelm.sim.scenario import Scenario, Voyage


@dataclass(frozen=True)
class TrackingEnvironment:
    scenario: Scenario

    @property
    def features(self) -> tuple[str, ...]:
        return self.scenario.senses.features

    def reset(self, key: jax.Array, batch: int) -> Voyage:
        return launch(self.scenario, self.scenario.training_estimator(), key, batch)

    def step(self, state: Voyage, action: Scalar, key: jax.Array) -> tuple[Voyage, Outcome]:
        scenario = self.scenario
        waypoint_m = steer(state.view, scenario.senses.turn_rad(state.view, action))
        voyage = advance(scenario.luck, scenario.training_estimator(), state, waypoint_m, key)
        reward, terminated = scenario.score(voyage)
        truncated = (voyage.pings >= scenario.pings) & ~terminated
        return voyage, Outcome(reward, terminated, truncated)

    def observe(self, state: Voyage) -> Observations:
        return self.scenario.senses.observe(state.view)

    def reveal(self, state: Voyage) -> Observations:
        return self.scenario.reveal(state)
