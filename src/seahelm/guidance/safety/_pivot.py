"""Which way a vehicle that can turn on the spot should face, when it has no way ahead."""

import numpy as np

from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._shore import Shore

_HEADINGS = np.exp(1j * np.radians(np.arange(0, 360, 7.5)))
_RUNS = np.geomspace(0.05, 6, 16)  # turn radii


def open_heading(motion: Motion, shore: Shore) -> complex:
    """The heading with the most room along it, counted only as far as the first shore."""
    runs_m = motion.turn_radius_m * _RUNS
    clearance_m = shore.clearance_m(motion.position_m + _HEADINGS[:, None] * runs_m, runs_m[-1])
    # Between two samples that are nearer to the shore than to each other, there may be a thin pier.
    unbroken = clearance_m[:, 1:] + clearance_m[:, :-1] > np.diff(runs_m)
    afloat = np.logical_and.accumulate(unbroken, axis=1)
    return complex(_HEADINGS[(afloat * clearance_m[:, 1:]).sum(axis=1).argmax()])
