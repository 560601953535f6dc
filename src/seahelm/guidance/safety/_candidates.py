"""The waypoints to choose from where the wanted one is unsafe."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.core.plane import wrap
from seahelm.guidance.safety._motion import Motion

_STEP_RAD = math.radians(15)
_TURNS_RAD = _STEP_RAD * np.arange(-14, 15)  # past astern: the long way round may be the safe one
_RUNS = np.array([[3.0], [1.5], [0.6]])  # in turn radii, beyond the reach of the next call

# Costs are in radians off the wanted course.
_RUN_COSTS = np.array([[0.0], [0.1], [0.2]])
_TURN_COST = 0.4  # per radian, so that a vehicle that slides along a wall keeps its direction


class Candidates(NamedTuple):
    """Waypoints, cheapest first."""

    waypoints_m: Points
    costs: Array

    def where(self, kept: Array | slice) -> "Candidates":
        return Candidates(self.waypoints_m[kept], self.costs[kept])


def candidates_for(motion: Motion, course: complex) -> Candidates:
    """The ends of a wide turn and a straight run, for turns all round, one of them onto `course`.

    Laid out so, no waypoint is inside the turning circle.
    """
    wanted_rad = cmath.phase(course / motion.heading)
    turns_rad = _TURNS_RAD + math.remainder(wanted_rad, _STEP_RAD)
    reaction_after_turn_m = np.maximum(
        motion.reaction_m - motion.turn_radius_m * np.abs(turns_rad), 0
    )
    runs_m = (reaction_after_turn_m + motion.turn_radius_m * _RUNS) * motion.heading
    waypoints_m = motion.after_turn_m(turns_rad, motion.wide_radius_m) + runs_m * np.exp(
        1j * turns_rad
    )
    costs = np.abs(wrap(turns_rad - wanted_rad)) + _TURN_COST * np.abs(turns_rad) + _RUN_COSTS
    return Candidates(waypoints_m.ravel(), costs.ravel()).where(
        costs.argsort(axis=None, kind="stable")
    )
