"""What makes one tracking task differ from another."""

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

import jax

from seahelm.core.arrays import Mask, Scalar, Vector
from seahelm.estimation.current.local import Current
from seahelm.estimation.filters import Estimator, Ping
from seahelm.models.mission import Mission
from seahelm.models.tracking_world import Conditions, World
from seahelm.pilots.interface import PilotInput
from seahelm.pilots.learned import ObservationSpec
from seahelm.sim.environment import Observations


class InitialState(NamedTuple):
    """What the operator states, what is true, and where everything is."""

    mission: Mission
    conditions: Conditions
    world: World
    in_contact: bool
    """Whether the first ping is sure to be heard."""


class NoiseSources(NamedTuple):
    """What is left to chance, beside the noise and loss of ranges. The rest need not be drawn."""

    turns: bool = True
    fixes: bool = True
    late_echoes: bool = True


class EnvState(NamedTuple):
    """A batch of missions under way. `pings` counts those since the first."""

    conditions: Conditions
    world: World
    estimate: Any
    current: Current
    ping: Ping
    view: PilotInput
    pings: Scalar

    @property
    def error_m(self) -> Vector:
        return self.view.belief.position_m - self.world.target.position_m


class Scenario(Hashable, Protocol):
    @property
    def pings(self) -> int: ...

    @property
    def observation_spec(self) -> ObservationSpec: ...

    @property
    def noise_sources(self) -> NoiseSources: ...

    def training_estimator(self) -> Estimator[Any]: ...

    def draw(self, key: jax.Array, batch: int) -> InitialState: ...

    def reward(self, state: EnvState) -> tuple[Scalar, Mask]:
        """The reward for arriving here, and whether the episode is over."""

    def privileged(self, state: EnvState) -> Observations:
        """Truths for a critic."""
