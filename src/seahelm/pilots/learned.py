"""The pilot that a policy network steers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from seahelm.core.arrays import Scalar
from seahelm.pilots import features, paper
from seahelm.pilots.interface import Decision, View
from seahelm.pilots.network import History, Inputs, Network, act, blank_history, remember


class Senses(NamedTuple):
    """What a network is shown, and what its action means. Policy files store the `features`."""

    features: tuple[str, ...]
    observe: Callable[[View], Inputs]
    turn_rad: Callable[[View, Scalar], Scalar]


BELIEF_SENSES = Senses(features.FEATURES, features.features, features.action_turn_rad)
PAPER_SENSES = Senses(paper.FEATURES, paper.features, paper.action_turn_rad)
SENSES_BY_FEATURES = {senses.features: senses for senses in (BELIEF_SENSES, PAPER_SENSES)}


@dataclass(frozen=True)
class Learned:
    senses: Senses
    actor: Network
    history_steps: int = 0

    def decide(self, view: View, memory: History = None) -> Decision:
        observation = self.senses.observe(view)
        history = blank_history(observation, self.history_steps) if memory is None else memory
        action = act(self.actor, observation, history)
        return Decision(self.senses.turn_rad(view, action), remember(history, observation, action))
