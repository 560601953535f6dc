"""In a stream as fast as itself, a vehicle can neither stop nor turn back, so it must look far.

Each steady heading gives a straight track over the ground. The best is the one nearest to the
wanted course that misses the shore or, if none does, the one that puts off reaching it the longest.
The wanted course itself stands for as long as some track from further along it is still clear,
or while a vehicle on its way home can fetch its berth.
One kind of autopilot heads for its waypoint and another crabs towards it, so both are tried.
"""

import cmath

import numpy as np

from seahelm.core.arrays import Array, clamp
from seahelm.core.plane import wrap
from seahelm.core.shapes import lines
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._shore import Shore

_FAST_SHARE = 0.95  # of the speed
_CLEAR_M, _HORIZON_M = 2_400.0, 4_800.0  # run through the water
_MISSED_M = 1_200.0  # over the ground: a slow track may only put the shore off, and not miss it
_LEADS_IN_HAND = 1.5
_BISECTIONS = 12
_OFF_COURSE_RAD = wrap(np.radians(np.arange(0, 360, 15.0)))
_ALONG_TURN = np.linspace(0, 1, 5)
_EITHER_SIDE = np.array([[1j], [-1j]])
_WEIGHTS = np.array([1.0, 0.5])  # of the two autopilots, where no waypoint suits both
_COST_M = 2.0  # of run, for each radian off course: it only settles near ties


def ferry_waypoint_m(
    motion: Motion, course: complex, shore: Shore, clearance_m: float
) -> complex | None:
    """The waypoint to take instead, if a fast stream would carry the wanted course ashore."""
    here_m = motion.position_m
    if abs(motion.drift) < _FAST_SHARE or not shore.contains(here_m):
        return None
    bearings_rad = cmath.phase(course) + _OFF_COURSE_RAD
    bearings = np.exp(1j * bearings_rad)
    crabbed_rad = bearings_rad - np.arcsin(clamp((motion.drift / bearings).imag, -1, 1))
    headings_rad = np.append(bearings_rad, crabbed_rad)
    kept_m = float(shore.clearance_m(np.array(here_m), 2 * clearance_m)) / 2
    runs_m = _runs_m(motion, headings_rad, shore, kept_m).reshape(2, -1)
    if runs_m[:, 0].min() > _CLEAR_M:
        return None
    if runs_m[:, 0].min() > (later_m := _LEADS_IN_HAND * motion.lead_m):
        if motion.to_berth_m and _can_fetch_berth(motion, shore, kept_m):
            return None
        further_m = here_m + later_m * (bearings[0] + motion.drift)
        further = motion._replace(position_m=further_m, heading=bearings[0])
        later_runs_m = _runs_m(further, headings_rad, shore, kept_m).reshape(2, -1)
        if later_runs_m.min(axis=0).max() > _CLEAR_M:
            return None
    waypoints_m = here_m + motion.lead_m * bearings
    scores_m = _WEIGHTS @ runs_m - _COST_M * np.abs(_OFF_COURSE_RAD)
    scores_m *= shore.contains(waypoints_m)
    return complex(waypoints_m[scores_m.argmax()]) if scores_m.max() > 0 else None


def _can_fetch_berth(motion: Motion, shore: Shore, clearance_m: float) -> bool:
    """Whether it lies down the stream, on a clear line that the vehicle can hold."""
    set_ = motion.drift / cmath.rect(1, cmath.phase(motion.to_berth_m))
    line = lines(motion.position_m + np.array([0, motion.to_berth_m]))
    holds = set_.real > 0 and abs(set_.imag) + motion.drift_error < 1
    return holds and bool(shore.is_beyond(line, clearance_m))


def _runs_m(motion: Motion, headings_rad: Array, shore: Shore, clearance_m: float) -> Array:
    """How far it can run on each heading, after its turn, if the stream's set errs a little."""
    turns_rad = wrap(headings_rad - cmath.phase(motion.heading))
    tracks_m = np.empty((2, len(turns_rad), len(_ALONG_TURN) + 1), complex)
    tracks_m[..., :-1] = motion.after_turn_m(turns_rad[:, None] * _ALONG_TURN, motion.wide_radius_m)
    aside = _EITHER_SIDE * motion.drift / abs(motion.drift) * motion.drift_error / 2
    made_good = np.exp(1j * headings_rad) + motion.drift + aside
    runs_m = np.zeros(len(turns_rad))
    for step_m in _HORIZON_M / 2.0 ** np.arange(1, _BISECTIONS + 1):
        tracks_m[..., -1] = tracks_m[..., -2] + (runs_m + step_m) * made_good
        runs_m += step_m * shore.is_beyond(lines(tracks_m), clearance_m).all(axis=0)
    return np.where(runs_m * np.abs(made_good).min(axis=0) > _MISSED_M, _HORIZON_M, runs_m)
