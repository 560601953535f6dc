"""A scenario with a reward and a setting of its own."""

from seahelm.core.plane import length
from seahelm.sim.paper import PaperScenario


class Escort(PaperScenario, frozen=True):
    """The paper's missions, rewarded for keeping `distance_m` from the target."""

    observation: str = "bearing"
    distance_m: float = 300.0

    def reward(self, state):
        apart_m = length(state.world.target.position_m - state.world.vehicle.position_m)
        return -abs(apart_m / self.distance_m - 1), apart_m > 2 * self.max_range_m
