"""Ways to steer, behind one interface."""

from seahelm.tracking.pilots.greedy import Greedy
from seahelm.tracking.pilots.interface import Pilot
from seahelm.tracking.pilots.orbit import Orbit

PLAIN_PILOTS: dict[str, Pilot] = {"orbit": Orbit(), "greedy": Greedy()}
"""The pilots that need no policy file."""
