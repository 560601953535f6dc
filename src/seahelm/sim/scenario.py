"""What makes one tracking task differ from another."""

from typing import Annotated, Any, ClassVar, NamedTuple, TypeAlias

import jax
from msgspec import Meta, structs

from seahelm.core.arrays import Mask, Scalar, Vector
from seahelm.core.errors import InputError
from seahelm.estimation.current.compass import Compass
from seahelm.estimation.current.local import Current
from seahelm.estimation.filters import Estimator, Ping, named_estimator
from seahelm.learn.environment import Observations
from seahelm.learn.settings import SettingsTable
from seahelm.models.mission import Mission
from seahelm.models.tracking_world import Conditions, World
from seahelm.pilots.interface import PilotInput
from seahelm.pilots.learned import ObservationSpec, named_observation

Pings: TypeAlias = Annotated[int, Meta(ge=2, le=100_000)]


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
    dives: bool = True


class EnvState(NamedTuple):
    """A batch of missions under way. `pings` counts those since the first.

    The `compass` is checked only where the conditions have errors of navigation.
    """

    conditions: Conditions
    world: World
    estimate: Any
    current: Current
    ping: Ping
    view: PilotInput
    pings: Scalar
    compass: Compass | None = None

    @property
    def error_m(self) -> Vector:
        return self.view.belief.position_m - self.world.target.position_m


class Scenario(SettingsTable, frozen=True):
    """A subclass draws missions and rewards them. A field that is a pair is a span.

    `base` is the name by which the class was found. `estimator` and `observation` are names too.
    """

    base: str = "default"
    pings: Pings = 160
    estimator: str = "multi-hypothesis"
    observation: str = "belief"

    training_defaults: ClassVar[dict[str, Any]] = {"algorithm": "ppo", "steps": 6_000_000}

    def __post_init__(self) -> None:
        for name, span in structs.asdict(self).items():
            if isinstance(span, tuple) and len(span) == 2 and span[0] > span[1]:
                raise InputError(f"{name} must be [lowest, highest]")

    @property
    def observation_spec(self) -> ObservationSpec:
        return named_observation(self.observation)

    @property
    def noise_sources(self) -> NoiseSources:
        return NoiseSources()

    def training_estimator(self) -> Estimator[Any]:
        return named_estimator(self.estimator)

    def draw(self, key: jax.Array, batch: int) -> InitialState:
        raise NotImplementedError

    def reward(self, state: EnvState) -> tuple[Scalar, Mask]:
        """The reward for arriving here, and whether the episode is over."""
        raise NotImplementedError

    def privileged(self, state: EnvState) -> Observations:
        """Truths for a critic. With none, it sees only what its actor does."""
        return jax.numpy.zeros((len(state.pings), 0))
