"""Routes that meet drifting debris, and bring the boats home within battery and bin.

Debris and boat drift with the same water, so the times between pieces change slowly. Each round
freezes those times as they are expected to be, solves the static problem, times its routes exactly,
and drops or inserts pieces until they fit. Only exactly timed routes are ever returned.
"""

from seahelm.planning.orienteering import Effort
from seahelm.planning.posing import pose
from seahelm.planning.search import plan

__all__ = ["Effort", "plan", "pose"]
