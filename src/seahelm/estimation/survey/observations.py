"""A survey's pings in its own frame, corrected for all that was logged or stated."""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey import model
from seahelm.estimation.survey.frame import SurveyFrame
from seahelm.estimation.survey.records import FIX_SHARES, Known, SurveyPings
from seahelm.models import ranging, refraction

_FASTEST_MPS = 15.0
_SHORTEST_INTERVAL_S = 1e-3
_PROFILE_PASSES = 6


class Observations(NamedTuple):
    """Each field has a row for each ping. `progress` runs from -1/2 to 1/2 over the survey."""

    track_m: Array
    range_m: Array
    round_trip_s: Array
    yaw_rad: Array
    velocity_mps: Array
    progress: Array

    def take(self, chosen: Array) -> "Observations":
        return Observations(*(column[chosen] for column in self))


def observe(frame: SurveyFrame, pings: SurveyPings, known: Known) -> Observations:
    """With no heading the vehicle points along its track. With no times it has no velocity."""
    track_m = frame.track_m(pings)
    timed = pings.time_s is not None and np.ptp(pings.time_s) > 0
    clock = pings.time_s if timed else np.arange(len(track_m), dtype=float)
    velocity_mps = _rates(track_m[:, :2], clock)
    yaw_rad = np.arctan2(velocity_mps[:, 1], velocity_mps[:, 0])
    if pings.heading_deg is not None:
        yaw_rad = np.where(np.isnan(pings.heading_deg), yaw_rad, frame.yaw_rad(pings))
    velocity_mps *= timed & (np.hypot(*velocity_mps.T)[:, None] < _FASTEST_MPS)

    pitch_rad, roll_rad = (
        np.zeros(len(track_m)) if angle is None else np.radians(angle)
        for angle in (pings.pitch_deg, pings.roll_deg)
    )
    lever = ranging.levelled(known.lever, pitch_rad, roll_rad)
    round_trip_s = pings.range_m / ranging.RANGE_PER_TWO_WAY_TIME_MPS
    share = FIX_SHARES[known.fix_at or "midway"]
    track_m[:, :2] += ranging.lever_offset_m(lever, yaw_rad).T
    track_m[:, :2] += ranging.motion_offset_m(velocity_mps.T, round_trip_s, share).T
    track_m[:, model.UP] -= lever.down_m
    range_m = pings.range_m - ranging.turnaround_m(stated_turnaround_s(pings, known))
    progress = (clock - clock.min()) / np.ptp(clock) - 0.5
    return Observations(track_m, range_m, round_trip_s, yaw_rad, velocity_mps, progress)


def stated_turnaround_s(pings: SurveyPings, known: Known) -> Array:
    """The flag's, or else the log's, or else none."""
    stated = (each for each in (known.turnaround_s, pings.turnaround_s) if each is not None)
    return next(stated, 0.0)


def straightened(seen: Observations, state: Array, weight: Array, known: Known) -> Observations:
    """The ranges that straight rays at the nominal speed would give, in place of the profile's.

    The correction depends slightly on where the target is, so the two are found by turns.
    """
    assert known.profile
    states, from_m = state[None], model.depth_m(seen.track_m)
    for _ in range(_PROFILE_PASSES):
        to_m = model.depth_m(states)
        slant_m = np.linalg.norm(states[:, :3] - seen.track_m, axis=1)
        horizontal_m = np.sqrt(np.maximum(slant_m**2 - (to_m - from_m) ** 2, 0))
        bent_m = refraction.path_m(known.profile, horizontal_m, from_m, to_m)
        plain = model.PlainModel(seen.track_m, seen.range_m - bent_m + slant_m, known)
        local = plain.misfit(states, weight).plus(plain.prior(states))
        states = model.step(states, local, reach_m=1 + float(np.median(slant_m)) / 2)
    return seen._replace(range_m=plain.range_m)


def _rates(position_m: Array, clock: Array) -> Array:
    """The mean of the legs before and after each fix, favouring the briefer."""
    interval = np.maximum(np.diff(clock), _SHORTEST_INTERVAL_S)[:, None]
    weight = np.where(interval > _SHORTEST_INTERVAL_S, interval**-2, 1e-24)
    legs = np.pad(
        weight * np.hstack([np.diff(position_m, axis=0), interval]) / interval, [(1, 1), (0, 0)]
    )
    both = legs[1:] + legs[:-1]
    return both[:, :2] / both[:, 2:]
