"""The range equation with the terms that a log may not state, and the hypotheses about them.

A full state is a plain one (see `model`), followed by what is left after all that was stated:

    lever arm forward and to starboard, m
    the fix's instant, as a share of the round trip after its middle
    turn-around time, s
    the target's movement east and north over the whole survey, m
    var(c) / c^2 of the sound speeds c above the target, which bends the rays
"""

import math
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey import model
from seahelm.estimation.survey.observations import Observations
from seahelm.estimation.survey.records import Known
from seahelm.models import ranging
from seahelm.models.acoustics import slant_m
from seahelm.models.refraction import bending_share

Cause: TypeAlias = Literal[
    "lever", "send", "receive", "turnaround", "moved", "bending", "depth", "sound-speed"
]
UNKNOWNS = 11
FORWARD, STARBOARD, FIX_SHARE, TURNAROUND, EAST, NORTH, BENDING = range(model.UNKNOWNS, UNKNOWNS)

_UNSTATED_ODDS, _MISSTATED_ODDS = 0.02, 0.002
_UNSTATED_DELAY_ODDS = 0.3

ABSENT_SD, _FREE_SD_M = 1e-9, 1e6


class Hypothesis(NamedTuple):
    """Some causes of misfit, their prior odds against none, and a Gaussian prior on the state.

    The prior's third entry is for the depth, rather than for the height in the frame.
    """

    causes: tuple[Cause, ...]
    odds: float
    mean: Array
    sd: Array


def hypotheses(
    seen: Observations, known: Known, turnaround_stated: bool, pair: tuple[Cause, ...] = ()
) -> list[Hypothesis]:
    """No cause, each one, each two, each three that include `pair`, and last all at once."""
    range_m = max(float(np.median(seen.range_m)), 1.0)
    lever_m = min(20.0, range_m / 20)
    turnaround_s = min(0.25, range_m / 1.5 / ranging.RANGE_PER_TWO_WAY_TIME_MPS)
    lever_stated = known.lever_forward_m is not None or known.lever_starboard_m is not None
    lever_odds = _MISSTATED_ODDS if lever_stated else _UNSTATED_ODDS
    # For each cause: its odds, and the priors that it widens.
    causes: dict[Cause, tuple[float, dict[int, float]]] = {
        "lever": (lever_odds, {FORWARD: lever_m, STARBOARD: lever_m / 4}),
        "turnaround": (
            _MISSTATED_ODDS if turnaround_stated else _UNSTATED_DELAY_ODDS,
            {TURNAROUND: turnaround_s},
        ),
        "moved": (_MISSTATED_ODDS, {EAST: range_m / 15, NORTH: range_m / 15}),
    }
    if known.fix_at is None and seen.velocity_mps.any():
        causes |= {"send": (_UNSTATED_ODDS, {}), "receive": (_UNSTATED_ODDS, {})}
    if not known.profile:
        causes["bending"] = (_UNSTATED_ODDS, {BENDING: 0.015**2})
    if known.depth_m is not None:
        causes["depth"] = (_MISSTATED_ODDS, {model.UP: known.depth_sd_m + range_m / 5})
    if known.sound_speed_mps or known.profile:
        wide = {model.LOG_RANGE_SCALE: Known().log_range_scale_sd}
        causes["sound-speed"] = (_MISSTATED_ODDS, wide)

    def hypothesis(chosen: tuple[Cause, ...]) -> Hypothesis:
        mean, sd = np.zeros(UNKNOWNS), np.full(UNKNOWNS, ABSENT_SD)
        sd[:3] = _FREE_SD_M
        if known.depth_m is not None:
            mean[model.UP], sd[model.UP] = known.depth_m, known.depth_sd_m
        mean[model.LOG_RANGE_SCALE] = known.log_range_scale
        sd[model.LOG_RANGE_SCALE] = known.log_range_scale_sd
        mean[FIX_SHARE] = (("receive" in chosen) - ("send" in chosen)) / 2
        if "send" in chosen and "receive" in chosen:
            sd[FIX_SHARE] = 0.5
        for cause in chosen:
            for index, wide_sd in causes[cause][1].items():
                sd[index] = wide_sd
        return Hypothesis(chosen, math.prod(causes[each][0] for each in chosen), mean, sd)

    few = [each for count in range(3) for each in combinations(causes, count)]
    few += [(*pair, third) for third in causes if pair and third not in pair]
    possible = [each for each in few if not {"send", "receive"} <= set(each)]
    return [hypothesis(each) for each in [*possible, tuple(causes)]]


def prior(states: Array, mean: Array, sd: Array) -> model.Quadratic:
    """As a `Hypothesis` gives it."""
    values = states.copy()
    values[:, model.UP] = model.depth_m(states)
    slopes = np.tile(np.eye(states.shape[1]), (len(states), 1, 1))
    slopes[:, model.UP, :3] = model.depth_slopes(states)
    return model.least_squares((mean - values) / sd, slopes / sd[..., None])


class FullModel:
    """Takes a state for each hypothesis, or any number of them for a single hypothesis."""

    unknowns = UNKNOWNS

    def __init__(self, seen: Observations, supposed: list[Hypothesis]) -> None:
        self.seen, self.range_m = seen, seen.range_m
        self.mean = np.array([each.mean for each in supposed])
        self.sd = np.array([each.sd for each in supposed])
        # The transducer's offset from the target is linear in these: [term, east_north, ping].
        self._shifts_m = np.zeros((UNKNOWNS, 2, len(seen.range_m)))
        self._shifts_m[FORWARD] = ranging.lever_offset_m(ranging.LeverArm(1, 0), seen.yaw_rad)
        self._shifts_m[STARBOARD] = ranging.lever_offset_m(ranging.LeverArm(0, 1), seen.yaw_rad)
        self._shifts_m[FIX_SHARE] = -ranging.motion_offset_m(
            seen.velocity_mps.T, seen.round_trip_s, fix_share=-0.5
        )
        self._shifts_m[EAST, 0] = self._shifts_m[NORTH, 1] = -seen.progress
        self._shifts_m[0, 0] = self._shifts_m[1, 1] = -1

    def predicted_m(self, states: Array) -> Array:
        return self._geometry(states)[0]

    def linearised(self, states: Array) -> tuple[Array, Array]:
        """Ranges [batch, ping] and their slopes [batch, ping, unknown], but for bending's own."""
        expected_m, offset_m, height_m, path_m, bending = self._geometry(states)
        scale = np.exp(states[:, model.LOG_RANGE_SCALE, None])
        east, north = scale * offset_m / path_m
        slopes = east[:, None] * self._shifts_m[:, 0] + north[:, None] * self._shifts_m[:, 1]
        slopes[:, model.UP] = -scale * height_m / path_m
        slopes[:, model.LOG_RANGE_SCALE] = scale * path_m
        slopes[:, TURNAROUND] = ranging.turnaround_m(1.0)
        slopes[:, BENDING] = -scale * path_m * bending
        return expected_m, slopes.swapaxes(1, 2)

    def misfit(self, states: Array, weight_per_m2: Array) -> model.Quadratic:
        return model.range_misfit(*self.linearised(states), self.range_m, weight_per_m2)

    def prior(self, states: Array) -> model.Quadratic:
        return prior(states, self.mean, self.sd)

    def corrected(self, state: Array) -> Observations:
        """The pings with this state's terms taken out, which leaves them to the plain model."""
        expected_m, offset_m, *_ = self._geometry(state[None])
        track_m = self.seen.track_m.copy()
        track_m[:, :2] = offset_m[:, 0].T + state[:2]
        excess_m = expected_m - model.predicted_m(state[None], track_m)
        return self.seen._replace(track_m=track_m, range_m=self.range_m - excess_m[0])

    def _geometry(self, states: Array) -> tuple[Array, ...]:
        offset_m = self.seen.track_m.T[:2, None] + states @ self._shifts_m.swapaxes(0, 1)
        height_m = self.seen.track_m[:, model.UP] - states[:, model.UP, None]
        path_m = slant_m(offset_m, height_m, floor_m2=1e-12)
        bending = bending_share(path_m**2 - height_m**2, height_m**2)
        expected_m = ranging.reported_m(
            path_m * (1 - states[:, BENDING, None] * bending),
            np.exp(states[:, model.LOG_RANGE_SCALE, None]),
            states[:, TURNAROUND, None],
        )
        return expected_m, offset_m, height_m, path_m, bending
