"""Ways to steer, behind one interface."""

from seahelm.pilots.greedy import Greedy
from seahelm.pilots.interface import Pilot
from seahelm.pilots.orbit import Orbit

PLAIN_PILOTS: dict[str, Pilot] = {"orbit": Orbit(), "greedy": Greedy()}
"""The pilots that need no policy file."""
