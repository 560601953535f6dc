"""Says in words what a survey could not settle, and what would settle it."""

from collections.abc import Iterator

import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.ellipse import accuracy_m
from seahelm.estimation.survey.model import SOUND_SPEED_SD_MPS
from seahelm.estimation.survey.records import Known, SurveyFix
from seahelm.estimation.survey.solution import Solution
from seahelm.estimation.survey.track import Shape

_FEW_PINGS = 10
_VAGUE_SHARE_OF_RANGE = 0.1
_POOR_FIT_M, _POOR_FIT_SHARE_OF_RANGE = 3.0, 0.01
_NATURAL_SOUND_SPEEDS_MPS = (1400, 1570)


def geometry_warnings(
    solution: Solution, shape: Shape, fix: SurveyFix, known: Known, range_m: Array
) -> Iterator[str]:
    vague = accuracy_m(fix.covariance_m2) > _VAGUE_SHARE_OF_RANGE * np.median(range_m)
    if shape == "spot":
        yield (
            "The pings were all made from one spot, so the target's direction is ambiguous. "
            "Range from places well apart."
        )
    elif shape == "line" and known.depth_m is None:
        yield (
            "The track is a straight line, so the position is ambiguous: the target may lie to "
            "either side, anywhere on an arc round it. A known depth narrows that to two mirror "
            "solutions; a leg across the line settles it."
        )
    elif solution.alternative is not None:
        gap_m = solution.alternative[:3] - solution.state[:3]
        if np.hypot(*gap_m[:2]) < abs(gap_m[2]):
            cause, cure = "The vehicle kept to one depth", "A known depth"
        else:
            cause, cure = "The track is close to a straight line", "A leg across the line"
        yield (
            f"{cause}, so the position is ambiguous: two solutions, mirror images "
            f"{np.linalg.norm(gap_m):,.1f} m apart, fit. The uncertainty covers both. "
            f"{cure} settles it."
        )
    elif solution.diffuse or vague:
        yield (
            "The ranges leave the position ambiguous, as they do when the track is close to a "
            "straight line. Range from other directions."
        )
    elif shape == "line":
        yield "The track is a straight line, which tells little of the position across it."
    if known.depth_m is None and fix.sound_speed_sd_mps > SOUND_SPEED_SD_MPS / 2:
        yield (
            "The ranges cannot separate depth from sound speed, as on a circle round the target, "
            "so the depth rests on the assumed sound speed. Give either, or pass over the target."
        )


def fit_warnings(fix: SurveyFix, range_m: Array) -> Iterator[str]:
    used = int(fix.accepted.sum())
    if used < _FEW_PINGS:
        yield f"Only {used} pings were used: too few to be sure of their noise, or of outliers."
    if used < len(range_m) / 2:
        yield "More than half the pings were rejected. Check that they are all to one still target."
    if fix.residual_rms_m > _POOR_FIT_M + _POOR_FIT_SHARE_OF_RANGE * np.median(range_m):
        yield (
            f"The ranges fit poorly, by {fix.residual_rms_m:,.1f} m rms. The target may have been "
            "moving, or a stated depth, sound speed or turn-around time may be wrong."
        )
    slowest_mps, fastest_mps = _NATURAL_SOUND_SPEEDS_MPS
    if not slowest_mps <= fix.sound_speed_mps <= fastest_mps:
        yield (
            f"A sound speed of {fix.sound_speed_mps:,.0f} m/s is unlikely in water. Check the "
            "turn-around time, the units, and whether times are one-way or two-way."
        )
