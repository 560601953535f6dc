"""Ways to steer, behind one interface."""

from seahelm.pilots.greedy import Greedy
from seahelm.pilots.interface import Decision, Pilot, PilotInput
from seahelm.pilots.learned import ObservationSpec
from seahelm.pilots.orbit import Orbit, circling_turn_rad

__all__ = [
    "Decision",
    "Greedy",
    "ObservationSpec",
    "Orbit",
    "Pilot",
    "PilotInput",
    "circling_turn_rad",
]
