"""The pilot that a policy network flies."""

from dataclasses import dataclass

from seahelm.core.network import Layer, forward
from seahelm.tracking.pilots.features import action_turn_rad, features
from seahelm.tracking.pilots.interface import Decision, View


@dataclass(frozen=True)
class Learned:
    layers: tuple[Layer, ...]

    def decide(self, view: View, memory: None = None) -> Decision:
        return Decision(action_turn_rad(view, forward(self.layers, features(view))[..., 0]))
