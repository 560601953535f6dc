"""A survey's fit from end to end: reject outliers, weigh the noise, map what the ranges allow."""

import math

import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.estimation.survey import model
from seahelm.estimation.survey.diagnostics import fit_warnings, geometry_warnings
from seahelm.estimation.survey.frame import SurveyFrame
from seahelm.estimation.survey.noise import effective_noise_m, usual_noise_m
from seahelm.estimation.survey.outliers import robust_fit
from seahelm.estimation.survey.posterior import posterior
from seahelm.estimation.survey.records import Known, SurveyFix, SurveyPings
from seahelm.estimation.survey.solution import Solution, solution
from seahelm.estimation.survey.track import denoised_track
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

MIN_PINGS = 3


def fit_survey(pings: SurveyPings, known: Known) -> SurveyFix:
    """Locate one still target, with no starting guess and no threshold for outliers."""
    range_m = pings.range_m
    if len(range_m) < MIN_PINGS:
        raise InputError(f"a fix needs {MIN_PINGS} answered pings, and there are {len(range_m)}")
    frame = SurveyFrame(pings)
    logged_m = frame.track_m(pings)
    state, accepted, weight = robust_fit(logged_m, range_m, known)
    track_m, shape = denoised_track(logged_m, range_m, accepted, known.position_error_m)

    found = _solve(state, track_m[accepted], range_m[accepted], weight[accepted], known)

    place = frame.place(found.state[:3])
    alternative = None if found.alternative is None else frame.place(found.alternative[:3])
    depth_sd_m, log_scale_sd = map(math.sqrt, found.covariance.diagonal()[model.UP :])
    sound_speed_mps = NOMINAL_SOUND_SPEED_MPS * math.exp(-found.state[model.LOG_RANGE_SCALE])
    if known.depth_m is not None:
        place, depth_sd_m = place._replace(depth_m=known.depth_m), 0.0
        alternative = alternative and alternative._replace(depth_m=known.depth_m)
    if known.sound_speed_mps is not None:
        sound_speed_mps, log_scale_sd = known.sound_speed_mps, 0.0

    residual_m = range_m - model.predicted_m(found.state[None], track_m)[0]
    fix = SurveyFix(
        place=place,
        alternative=alternative,
        covariance_m2=frame.true_covariance_m2(found.covariance[:2, :2], place),
        depth_sd_m=depth_sd_m,
        sound_speed_mps=sound_speed_mps,
        sound_speed_sd_mps=sound_speed_mps * log_scale_sd,
        accepted=accepted,
        residual_m=residual_m,
        residual_rms_m=math.sqrt(np.mean(residual_m[accepted] ** 2)),
        warnings=[],
    )
    warnings = [*geometry_warnings(found, shape, fix, known, range_m), *fit_warnings(fix, range_m)]
    return fix._replace(warnings=warnings)


def _solve(state: Array, track_m: Array, range_m: Array, weight: Array, known: Known) -> Solution:
    """From the robust fit's state and the pings that it accepted."""
    fitted_m = model.predicted_m(state[None], track_m)
    jacobian = model.jacobian(state[None], track_m, fitted_m)[0]
    noise_m = effective_noise_m(range_m - fitted_m[0], jacobian, usual_noise_m(range_m))
    ping_noise_m = noise_m * np.sqrt(weight.mean() / weight)
    return solution(posterior(state, track_m, range_m, ping_noise_m, known))
