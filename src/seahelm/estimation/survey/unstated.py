"""How far the answer may be out on account of what nobody stated.

A delay, an offset or a draught is too common to leave out of the uncertainty just because the
ranges do not prove it. So each is freed within its usual size, whichever hypothesis holds. That
costs little where the track reveals the term, and counts its whole effect where it cannot.
"""

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey import full_model, model
from seahelm.estimation.survey.full_model import FullModel
from seahelm.estimation.survey.records import Known, SurveyPings
from seahelm.models import ranging

UNKNOWNS = full_model.UNKNOWNS + 3
HEIGHT, TIDE, SPEED = range(full_model.UNKNOWNS, UNKNOWNS)
"""Never fitted: an error in the height above the target and the surface's rise over the survey, in
metres, and the error of a stated sound speed, as a share."""
_EXTRA = (0, 0), (0, UNKNOWNS - full_model.UNKNOWNS)

_SHIP_LEVER_SD_M, _SHIP_DRAUGHT_SD_M = 10.0, 3.5
_BOAT_LEVER_SD_M, _BOAT_DRAUGHT_SD_M = 0.5, 0.2
_SHIP_RANGE_M = 1000.0
"""A vessel is taken to be larger the farther it ranges, and from here on to be a ship."""

_FIX_SHARE_SD = 0.35
_SPEED_SPREAD_SHARE = 0.011
_TIDE_SD_MPS, _TIDE_SD_M = 1.4e-4, 1.5
_UNTIMED_SURVEY_S = 3600.0
_STATED_DEPTH_SHARE, _STATED_SPEED_SHARE = 0.015, 0.003


def usual_sd(pings: SurveyPings, known: Known) -> Array:
    """For each term of a full state, and then the three that are never fitted."""
    range_m = max(float(np.median(pings.range_m)), 1.0)
    lever_m, draught_m = (
        np.interp(range_m, [0, _SHIP_RANGE_M], sizes_m)
        for sizes_m in (
            (_BOAT_LEVER_SD_M, _SHIP_LEVER_SD_M),
            (_BOAT_DRAUGHT_SD_M, _SHIP_DRAUGHT_SD_M),
        )
    )
    sd = np.zeros(UNKNOWNS)
    if known.lever_forward_m is None and known.lever_starboard_m is None:
        sd[full_model.FORWARD], sd[full_model.STARBOARD] = lever_m, lever_m / 4
    if known.lever_down_m is None and not pings.depth_m.any():
        sd[HEIGHT] = draught_m
    if known.depth_m is not None and not known.depth_tolerance_m:
        sd[HEIGHT] = np.hypot(sd[HEIGHT], _STATED_DEPTH_SHARE * known.depth_m)
    if known.sound_speed_mps:
        sd[SPEED] = _STATED_SPEED_SHARE
    if known.fix_at is None:
        sd[full_model.FIX_SHARE] = _FIX_SHARE_SD
    if known.turnaround_s is None and pings.turnaround_s is None:
        round_trip_s = range_m / ranging.RANGE_PER_TWO_WAY_TIME_MPS
        sd[full_model.TURNAROUND] = min(ranging.TURNAROUND_SD_S, round_trip_s / 3)
    if not known.profile:
        sd[full_model.BENDING] = _SPEED_SPREAD_SHARE**2
    sd[TIDE] = min(_TIDE_SD_MPS * duration_s(pings), _TIDE_SD_M)
    return sd


def duration_s(pings: SurveyPings) -> float:
    return _UNTIMED_SURVEY_S if pings.time_s is None else float(np.ptp(pings.time_s))


def freed(
    full: FullModel, states: Array, usual: Array
) -> tuple[Array, Array, model.Quadratic, Array]:
    """For each hypothesis, with the usual terms freed: ranges, slopes, the prior and its widths."""
    expected_m, slopes = full.linearised(states)
    by_up, by_scale = slopes[..., model.UP], slopes[..., model.LOG_RANGE_SCALE]
    slopes = np.dstack([slopes, by_up, -by_up * full.seen.progress, by_scale])
    sd = np.maximum(np.pad(full.sd, _EXTRA, constant_values=full_model.ABSENT_SD), usual)
    prior = full_model.prior(np.pad(states, _EXTRA), np.pad(full.mean, _EXTRA), sd)
    return expected_m, slopes, prior, sd


def scatter(
    full: FullModel, states: Array, weight_per_m2: Array, usual: Array, about: Array
) -> Array:
    """For each hypothesis, with the usual terms freed: the state's second moment about `about`.

    What noise alone adds to the plain state is taken off, since the posterior gives that.
    """
    expected_m, slopes, prior, _ = freed(full, states, usual)
    # A line or a spot leaves the position undetermined, but no farther off than the ranges reach.
    floor = np.diag(np.arange(UNKNOWNS) <= model.UP) / (1 + np.median(abs(full.range_m))) ** 2

    def quadratic(fitted_m: Array) -> model.Quadratic:
        found = model.range_misfit(fitted_m, slopes, full.range_m, weight_per_m2).plus(prior)
        return found._replace(hessian=found.hessian * (1 + 1e-12 * np.eye(UNKNOWNS)) + floor)

    # The spheres' curvature rests on the residuals. Any that a step would remove must not count,
    # or a valley that the ranges cannot settle would look narrow.
    local = quadratic(expected_m)
    step = np.linalg.solve(local.hessian, local.descent[..., None])
    hessian = quadratic(expected_m + (slopes @ step)[..., 0]).hessian

    plain = slice(model.UNKNOWNS)
    moment, from_noise = np.linalg.inv(hessian), np.linalg.inv(hessian[:, plain, plain])
    offsets = np.pad(states - about, _EXTRA) + (moment @ local.descent[..., None])[..., 0]
    offsets[:, plain] -= (from_noise @ local.descent[:, plain, None])[..., 0]
    moment[:, plain, plain] -= from_noise
    return moment + offsets[:, :, None] * offsets[:, None, :]
