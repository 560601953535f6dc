"""The pilot that a policy network steers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from seahelm.core import plugins
from seahelm.core.arrays import Scalar
from seahelm.core.errors import InputError
from seahelm.pilots import features, paper
from seahelm.pilots.interface import Decision, PilotInput
from seahelm.pilots.network import History, Inputs, Network, act, blank_history, remember


class ObservationSpec(NamedTuple):
    """What a network is shown, and what its action means. Policy files store the `features`."""

    features: tuple[str, ...]
    observe: Callable[[PilotInput], Inputs]
    turn_rad: Callable[[PilotInput, Scalar], Scalar]


BELIEF_OBSERVATION = ObservationSpec(features.FEATURES, features.features, features.action_turn_rad)
PAPER_OBSERVATION = ObservationSpec(paper.FEATURES, paper.features, paper.action_turn_rad)
OBSERVATIONS = {"belief": BELIEF_OBSERVATION, "paper": PAPER_OBSERVATION}


def named_observation(name: str) -> ObservationSpec:
    """Ours or a plug-in."""
    spec = plugins.find("observation", name, OBSERVATIONS)
    if not isinstance(spec, ObservationSpec):
        raise InputError(f"the observation {name!r} must be a seahelm.pilots.ObservationSpec")
    return spec


@dataclass(frozen=True)
class Learned:
    observation_spec: ObservationSpec
    actor: Network
    history_steps: int = 0

    def decide(self, view: PilotInput, memory: History = None) -> Decision:
        observation = self.observation_spec.observe(view)
        history = blank_history(observation, self.history_steps) if memory is None else memory
        action = act(self.actor, observation, history)
        return Decision(
            self.observation_spec.turn_rad(view, action), remember(history, observation, action)
        )
