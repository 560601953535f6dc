"""One target's fix from one file: what was assumed for it, and how it squares with the file."""

from collections.abc import Iterator

import numpy as np

from seahelm.core.errors import InputError
from seahelm.core.geodesy import apart_m
from seahelm.core.messages import RunWarning
from seahelm.estimation.survey import (
    MIN_PINGS,
    SOUND_SPEED_SD_MPS,
    Deployment,
    Known,
    SurveyFix,
    SurveyPings,
    fit_at_best_scale,
    typical_miss_m,
)
from seahelm.estimation.survey.calibration import FEWEST_PINGS
from seahelm.estimation.survey.observations import stated_turnaround_s
from seahelm.formats.located import Located
from seahelm.formats.survey import Survey
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS
from seahelm.models.ranging import turnaround_m

_CLEARLY_BETTER = 0.6
_HEADER_DEPTH_M, _HEADER_DEPTH_SHARE = 5.0, 0.02
"""An echo sounder's error, and the slope of the seabed between the drop point and the target."""

_DEPLOYMENTS = RunWarning(
    "deployments",
    "Pings under this name are to different places in turn, so each is given as a deployment of "
    "its own. If the target was laid only once, it moved, or the fixes jumped.",
)


def locate_survey(
    file: str, survey: Survey, known: Known, first_number: int, name_is_shared: bool
) -> list[Located]:
    """One for each deployment. `InputError` has the rest of a sentence about the target."""
    if len(survey.pings.range_m) < MIN_PINGS:
        unfixed = f", besides {survey.skipped:,} with no fix" * bool(survey.skipped)
        raise InputError(f"has under {MIN_PINGS} answers{unfixed}, and is left out")
    turnaround_s = stated_turnaround_s(survey.pings, known)
    if (survey.pings.range_m <= turnaround_m(turnaround_s)).mean() > 0.5:
        raise InputError(
            f"has a turn-around of {np.median(turnaround_s):g} s, which is longer than most travel "
            "times; --turnaround is in seconds"
        )
    deployments = fit_at_best_scale(survey.pings, known)
    if survey.unexplained_depth_m is not None:
        survey, deployments = _with_depth_column(survey, deployments, known)
    several = [_DEPLOYMENTS] * (name_is_shared or len(deployments) > 1)

    results = []
    for number, deployment in enumerate(deployments, first_number):
        pings, fix, _ = deployment
        warned = deployment.warned(*several, *survey.warnings, *_checks(survey, fix, known))
        told = survey._replace(assumed=(*_assumptions(pings, fix, known), *survey.assumed))
        results.append(Located.of(file, told, number, warned))
        survey = survey._replace(struck_out=0, skipped=0)  # they are counted once
    return results


def _with_depth_column(
    survey: Survey, without: list[Deployment], known: Known
) -> tuple[Survey, list[Deployment]]:
    """A column headed just `depth` is the transducer's if the ranges clearly follow it."""
    pings = survey.pings._replace(depth_m=survey.unexplained_depth_m)
    trial = fit_at_best_scale(pings, known)
    follow = typical_miss_m(trial) < _CLEARLY_BETTER * typical_miss_m(without)
    verdict = (
        "The ranges follow it, so it was taken to be. To confirm that"
        if follow
        else "The ranges do not show it, so the column was ignored. If it is"
    )
    warning = RunWarning(
        "depth-column",
        f"Is the depth column the transducer's depth? {verdict}, head it transducer_depth_m, or "
        "give --columns transducer_depth_m=HEADING. The target's depth goes in --depth.",
    )
    survey = survey._replace(warnings=(*survey.warnings, warning))
    if follow:
        return survey._replace(pings=pings), trial
    return survey._replace(ignored=(*survey.ignored, "depth")), without


def _checks(survey: Survey, fix: SurveyFix, known: Known) -> Iterator[RunWarning]:
    if survey.skipped:
        yield RunWarning("no-fix", f"Rows with no fix were skipped: {survey.skipped:,}.")
    depth_m = fix.place.depth_m
    if (header_m := survey.header_depth_m) and abs(depth_m - header_m) > (
        _HEADER_DEPTH_M + _HEADER_DEPTH_SHARE * header_m + 3 * fix.depth_sd_m
    ):
        yield RunWarning(
            "header-depth",
            f"The header gives a depth of {header_m:,g} m, and the fix is {depth_m:,.0f} m deep. "
            "Check the header, --depth, --turnaround and the sound speed.",
        )
    drift_m = apart_m(survey.drop_point, fix.place[:2]) if survey.drop_point else 0
    if drift_m > max(depth_m, np.median(survey.pings.range_m)):
        yield RunWarning(
            "far-from-drop",
            f"The fix is {drift_m:,.0f} m from the drop point. Check that, and the hemispheres.",
        )
    if known.fix_at not in (None, "midway") and survey.pings.time_s is None:
        yield RunWarning("no-times", "--fix-at had no effect, as the pings have no times.")


def _assumptions(pings: SurveyPings, fix: SurveyFix, known: Known) -> Iterator[str]:
    """Leaves out what the ranges overruled, of which a warning tells."""
    codes = {each.code for each in fix.warnings}
    if "turnaround" not in codes:
        yield _turnaround_assumption(pings, fix, known)
    if "sound-speed-overruled" not in codes:
        yield _sound_speed_assumption(known)
    if known.depth_m is not None and "depth-overruled" not in codes:
        tolerance = f" give or take {known.depth_tolerance_m:g}," * bool(known.depth_tolerance_m)
        yield f"The target is {known.depth_m:g} m deep,{tolerance} as given."
    if known.lever_down_m is None and not pings.depth_m.any():
        yield "The transducer is at the surface, give or take a draught. Give --lever-down."
    if any(fix.lever[:2]) and (pings.heading_deg is None or np.isnan(pings.heading_deg).any()):
        yield "Where no heading is logged, the vehicle points along its track."
    yield f"The fixes err slowly by {known.position_error_m:g} m each way (--position-error)."
    if len(pings.range_m) < FEWEST_PINGS:
        yield f"All this is taken on trust: it needs {FEWEST_PINGS} pings to check it."


def _turnaround_assumption(pings: SurveyPings, fix: SurveyFix, known: Known) -> str:
    if known.turnaround_s is None and pings.turnaround_s is None:
        return (
            "The pings include no turn-around time, but the errors allow for one. To narrow them "
            "give --turnaround, which may be 0."
        )
    source = "as the file states" if known.turnaround_s is None else "as given"
    if known.turnaround_s is not None and pings.turnaround_s is not None:
        source += ", in place of the file's"
    return f"The turn-around time is {1000 * fix.turnaround_s:g} ms, {source}."


def _sound_speed_assumption(known: Known) -> str:
    if known.profile:
        return "Sound follows the profile that was given."
    if known.sound_speed_mps is not None:
        return f"Sound travels at {known.sound_speed_mps:g} m/s, as given."
    return (
        f"Sound travels at {NOMINAL_SOUND_SPEED_MPS:g} m/s, give or take {SOUND_SPEED_SD_MPS:g}, "
        "unless the ranges show otherwise."
    )
