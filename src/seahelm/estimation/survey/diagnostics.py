"""Says in words what a survey could not settle, and what would settle it."""

from collections.abc import Iterator

import numpy as np

from seahelm.core.arrays import TINY, Array, Matrix
from seahelm.core.ellipse import accuracy_m
from seahelm.core.messages import RunWarning
from seahelm.estimation.survey.calibration import Calibration
from seahelm.estimation.survey.full_model import (
    BENDING,
    EAST,
    FIX_SHARE,
    FORWARD,
    NORTH,
    STARBOARD,
    TURNAROUND,
)
from seahelm.estimation.survey.model import LOG_RANGE_SCALE
from seahelm.estimation.survey.records import SOUND_SPEED_SD_MPS, Known, SurveyFix
from seahelm.estimation.survey.rejections import Doubt, Pattern
from seahelm.estimation.survey.solution import Solution
from seahelm.estimation.survey.track import Shape
from seahelm.estimation.survey.unstated import HEIGHT, SPEED

_FEW_PINGS = 10
_VAGUE_SHARE_OF_RANGE = 0.1
_POOR_FIT_M, _POOR_FIT_SHARE_OF_RANGE = 3.0, 0.01
_NATURAL_SOUND_SPEEDS_MPS = (1400, 1570)
_UNCHECKED_SHARE_OF_ACCURACY = 0.9
_MOVED_IN_FIX_ERRORS = 6.0

_WHAT_AND_CURE: dict[int, tuple[str, str]] = {
    FORWARD: ("an offset between antenna and transducer", "Give --lever-forward"),
    STARBOARD: ("an offset between antenna and transducer", "Give --lever-starboard"),
    FIX_SHARE: ("the ship's motion during each ping", "Give --fix-at"),
    TURNAROUND: ("a delay in the transponder", "Give --turnaround"),
    EAST: ("a target that moves", "Sail part of the track again"),
    NORTH: ("a target that moves", "Sail part of the track again"),
    BENDING: ("ray bending", "Give --sound-profile"),
    HEIGHT: ("an error in a depth", "Give --depth-tolerance and --lever-down"),
    SPEED: ("an error in the stated sound speed", "Give --sound-profile"),
}
_PATTERNS: dict[Pattern, str] = {
    "time": "come together in time",
    "bearing": "come from one direction",
    "early": "include early ones",
}


def geometry_warnings(
    solution: Solution, shape: Shape, fix: SurveyFix, known: Known, range_m: Array
) -> Iterator[RunWarning]:
    vague = accuracy_m(solution.covariance) > _VAGUE_SHARE_OF_RANGE * np.median(range_m)
    if shape == "spot":
        yield RunWarning(
            "one-spot",
            "The pings were all made from one spot, so the target's direction is ambiguous. "
            "Range from places well apart.",
        )
    elif shape == "line" and known.depth_m is None:
        yield RunWarning(
            "straight-track",
            "The track is a straight line, so the position is ambiguous: the target may lie to "
            "either side, anywhere on an arc round it. A known depth narrows that to two mirror "
            "solutions; a leg across the line settles it.",
        )
    elif solution.alternative is not None:
        gap_m = solution.alternative[:3] - solution.state[:3]
        if np.hypot(*gap_m[:2]) < abs(gap_m[2]):
            cause, cure = "The vehicle kept to one depth", "A known depth"
        else:
            cause, cure = "The track is close to a straight line", "A leg across the line"
        yield RunWarning(
            "two-solutions",
            f"{cause}, so the position is ambiguous: two solutions, mirror images "
            f"{np.linalg.norm(gap_m):,.1f} m apart, fit. The uncertainty covers both. "
            f"{cure} settles it.",
        )
    elif solution.diffuse or vague:
        yield RunWarning(
            "ambiguous",
            "The ranges leave the position ambiguous, as they do when the track is close to a "
            "straight line. Range from other directions.",
        )
    elif shape == "line":
        yield RunWarning(
            "straight-track",
            "The track is a straight line, which tells little of the position across it.",
        )
    scale_sd = np.sqrt(solution.covariance[LOG_RANGE_SCALE, LOG_RANGE_SCALE])
    if known.depth_m is None and scale_sd * fix.sound_speed_mps > SOUND_SPEED_SD_MPS / 2:
        yield RunWarning(
            "depth-unresolved",
            "The ranges cannot separate depth from sound speed, as on a circle round the target, "
            "so the depth rests on the assumed sound speed. Give either, or pass over the target.",
        )


def unchecked_warnings(
    calibration: Calibration, circle: bool, fix: SurveyFix
) -> Iterator[RunWarning]:
    added_m = accuracy_m(calibration.covariance[:2, :2] + 1e-6 * np.eye(2))
    if circle:
        yield RunWarning(
            "unchecked",
            "The track is one circle, which can hardly check the inputs: a wrong turn-around time, "
            "depth or sound speed moves the fix and leaves little trace. Check --turnaround, and "
            "add a pass over the target.",
        )
    elif not calibration.causes and added_m > _UNCHECKED_SHARE_OF_ACCURACY * accuracy_m(
        fix.covariance_m2
    ):
        what, cure = _WHAT_AND_CURE[_suspect(calibration.scatter)]
        yield RunWarning(
            "unchecked",
            f"This track cannot rule out {what}, so the ellipse is wider. {cure}, or range from "
            "all round the target and over it.",
        )


def _suspect(scatter: Matrix) -> int:
    """The term that explains most of the position's scatter."""
    explained_m2 = (scatter[:2] ** 2).sum(axis=0) / (abs(scatter.diagonal()) + TINY)
    return max(_WHAT_AND_CURE, key=explained_m2.item)


def calibration_warnings(
    calibration: Calibration, fix: SurveyFix, stated: Known
) -> Iterator[RunWarning]:
    """What the ranges added to what was stated, or overruled in it."""
    causes = calibration.causes
    if "lever" in causes:
        yield RunWarning(
            "lever-arm",
            "The ranges show an offset between antenna and transducer, which was fitted as "
            f"--lever-forward {fix.lever.forward_m:.1f} --lever-starboard "
            f"{fix.lever.starboard_m:.1f}. Fixes that lag can look the same. Measure it.",
        )
    if fix.fix_at != (stated.fix_at or "midway"):
        yield RunWarning(
            "ship-motion",
            "The ranges show that the ship moved during each ping, which was fitted as "
            f"--fix-at {fix.fix_at}. Check when the log takes its fixes.",
        )
    if "turnaround" in causes:
        yield RunWarning(
            "turnaround",
            "The ranges show a delay other than the one assumed, which was fitted as "
            f"--turnaround {fix.turnaround_s:.4f}. Check the transponder's setting.",
        )
    east_m, north_m = calibration.state[[EAST, NORTH]]
    if "moved" in causes and np.hypot(east_m, north_m) > (
        _MOVED_IN_FIX_ERRORS * stated.position_error_m
    ):
        yield RunWarning(
            "target-moved",
            f"The target was moving, or the fixes drifted: by {np.hypot(east_m, north_m):,.0f} m "
            f"towards {np.degrees(np.arctan2(east_m, north_m)).round() % 360:03.0f} degrees. The "
            "position is the middle of that path, and the ellipse covers all of it.",
        )
    if "bending" in causes:
        yield RunWarning(
            "ray-bending",
            "The ranges show ray bending, which was fitted roughly. Give --sound-profile.",
        )
    if "depth" in causes:
        yield RunWarning(
            "depth-overruled",
            f"The ranges do not fit --depth {stated.depth_m:g}, so the depth was fitted.",
        )
    if "sound-speed" in causes:
        flag = "--sound-profile" if stated.profile else f"--sound-speed {stated.sound_speed_mps:g}"
        yield RunWarning(
            "sound-speed-overruled", f"The ranges do not fit {flag}, so the mean speed was fitted."
        )


def fits_poorly(fix: SurveyFix, range_m: Array) -> bool:
    return bool(fix.residual_rms_m > _POOR_FIT_M + _POOR_FIT_SHARE_OF_RANGE * np.median(range_m))


def fit_warnings(fix: SurveyFix, doubt: Doubt | None, range_m: Array) -> Iterator[RunWarning]:
    used = int(fix.accepted.sum())
    if used < _FEW_PINGS:
        yield RunWarning(
            "few-pings",
            f"Only {used} pings were used: too few to be sure of their noise, or of outliers.",
        )
    if doubt:
        yield RunWarning(
            "not-echoes",
            f"{doubt.pings:,} rejected pings {_PATTERNS[doubt.pattern]}, which is unlike echoes. "
            "The target may have moved, or the fixes or a stated value may be wrong. The ellipse "
            "is widened to cover a fit that keeps them.",
        )
    if used < len(range_m) / 2:
        yield RunWarning(
            "many-rejected",
            "More than half the pings were rejected. Check that they are all to one still target.",
        )
    if fits_poorly(fix, range_m):
        yield RunWarning(
            "poor-fit",
            f"The ranges fit poorly, by {fix.residual_rms_m:,.1f} m rms. The target may have been "
            "moving, or a stated depth, sound speed or turn-around time may be wrong.",
        )
    slowest_mps, fastest_mps = _NATURAL_SOUND_SPEEDS_MPS
    if not slowest_mps <= fix.sound_speed_mps <= fastest_mps:
        yield RunWarning(
            "sound-speed-unlikely",
            f"A sound speed of {fix.sound_speed_mps:,.0f} m/s is unlikely in water. Check the "
            "turn-around time, the units, and whether times are one-way or two-way.",
        )
