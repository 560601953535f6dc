"""Where the ranges contradict what the operator stated, in words that name the flag to change."""

import math
from collections.abc import Iterator

import numpy as np

from seahelm.core.arrays import TINY
from seahelm.core.ellipse import CHI_SQUARED_95
from seahelm.core.messages import RunWarning
from seahelm.estimation.filters import Belief
from seahelm.estimation.filters.assumptions import stated_depth_sd_m
from seahelm.estimation.filters.findings import Findings
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.reporting import DOUBLED_SCALE
from seahelm.guidance.tracking.track import Track
from seahelm.guidance.vehicle.evasion import SILENT_REPORTS
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.models.ranging import RANGE_PER_TWO_WAY_TIME_MPS

UNSETTLING = ("misfit", "target-speed")
"""While one of these holds, the fit is in doubt."""

_FEWEST_RANGES = 20
_NOISY_RATIO = 2.5
_RAISING_CHANCE, _CLEARING_CHANCE = 0.95, 0.05
_MISFIT_CORRELATION, _MISFIT_REJECTED_SHARE = 0.55, 0.55
_SIGNIFICANT, _DECISIVE, _CLEARER = 9.0, 25.0, 4.0  # squared standard deviations

_MISFIT = RunWarning(
    "misfit",
    "The ranges fit no one target well, so the fix may be worse than stated. Check the lever arm "
    "(--lever-forward), the fixes, the ranges' times and units, and that only one target answers.",
)
_DOUBLED = RunWarning(
    "range-scale",
    "The ranges are twice too long, and are being halved. A range is one-way: check --modem, or "
    "the program that sends them.",
)


def fit_warnings(
    settings: TrackSettings,
    track: Track,
    belief: Belief,
    found: Findings | None,
    before: tuple[RunWarning, ...],
) -> Iterator[RunWarning]:
    """`before` are those that held until now, which it takes more to clear than to keep."""
    correlated = found and found.correlation > _MISFIT_CORRELATION
    if correlated or track.rejected_share > _MISFIT_REJECTED_SHARE:
        yield _MISFIT
    if not found or track.ranges < _FEWEST_RANGES:
        return
    if belief.range_noise_m > _NOISY_RATIO * settings.range_noise:
        text = f"The ranges scatter by {belief.range_noise_m:.2g} m, more than --range-noise says."
        yield RunWarning("range-noise", f"{text} The accuracy allows for it.")
    if belief.range_scale > DOUBLED_SCALE:
        yield _DOUBLED
    overruled = found.chance > (_CLEARING_CHANCE if before else _RAISING_CHANCE)
    least_mps = found.speed_mps - 3 * found.speed_sd_mps
    if overruled and settings.target_speed is not None and least_mps > settings.target_speed:
        text = f"The target moves at {found.speed_mps:.2g} m/s, more than --target-speed says."
        yield RunWarning("target-speed", f"{text} It is being followed.")
    if overruled and found.lever_m**2 > _DECISIVE * found.lever_variance_m2:
        forward_m = settings.lever_forward + found.lever_m
        yield RunWarning(
            "lever",
            f"The ranges fit best with --lever-forward {forward_m:.0f}. Fixes that are early or "
            "late look the same. The fix allows for it.",
        )
    if overruled or not track.teammates:  # in a team, an unlikely explanation may be far astray
        yield from _depth_or_delay(settings, found, _SIGNIFICANT if overruled else _DECISIVE)
    usual_m2, offset_m = (
        belief.range_noise_m**2 + 2 * track.fix_sd_m**2,
        math.hypot(*track.offset_m),
    )
    if overruled and offset_m**2 > _SIGNIFICANT * usual_m2:
        yield RunWarning(
            "teammate",
            f"The vehicles' fixes disagree by {offset_m:.0f} m. Check each one's receiver, clock "
            "and --position-error. The accuracy allows for it.",
        )
    biases = zip(track.teammates, found.biases_m, found.bias_variances_m2, strict=True)
    for (boat, _), bias_m, variance_m2 in biases:
        if overruled and bias_m**2 > _SIGNIFICANT * (variance_m2 + usual_m2):
            yield RunWarning(
                "teammate",
                f"The ranges from boat {boat} differ from the others by {bias_m:+.0f} m. Check "
                "each vehicle's fixes, clock and --turnaround. The fix allows for it.",
            )


def team_warning(settings: TrackSettings, own: Ownship) -> RunWarning | None:
    heard_s = {other.boat: other.clock_s for other in own.fleet.teammates}
    since_s = own.clock_s - SILENT_REPORTS * settings.ping_interval
    others = (boat for boat in range(1, settings.team + 1) if boat != settings.boat)
    if not (silent := [str(boat) for boat in others if heard_s.get(boat, 0.0) < since_s]):
        return None
    return RunWarning(
        "team",
        f"No packet has come lately from boat {' or '.join(silent)}. It may be out of reach.",
    )


def accuracy_warning(settings: TrackSettings, fix_sd_m: float) -> RunWarning | None:
    best_m = fix_sd_m * math.sqrt(CHI_SQUARED_95)
    if settings.accuracy is None or settings.accuracy > best_m:
        return None
    return RunWarning(
        "accuracy",
        f"--accuracy {settings.accuracy:g} cannot be reached: the vehicle's own fixes allow no "
        f"better than {best_m:.2g} m. Ask for less or, if they are better than {fix_sd_m:.2g} m, "
        "give --position-error.",
    )


def frozen_warning(range_m: float) -> RunWarning:
    text = f"Every range is {range_m:g} m, so none is being used. Check the modem."
    return RunWarning("frozen", text)


def _depth_or_delay(
    settings: TrackSettings, found: Findings, threshold: float
) -> Iterator[RunWarning]:
    """Both lengthen every range, so it takes ranges from several distances to tell them apart."""
    (depth_m, delay_m), stated_m = found.depth_and_delay_m, found.stated_depth_m
    if stated_m is None:
        if delay_m**2 > threshold * found.covariance_m2[1, 1]:
            yield _delay_warning(settings, delay_m)
        return
    errors_m = np.array([depth_m - stated_m, delay_m])
    covariance_m2 = found.covariance_m2 + np.diag([stated_depth_sd_m(stated_m) ** 2, 1e-6])
    # Ranges show the square of the depth, so a shallower one is nearer to fitting than it seems.
    shown_m = errors_m * [min((depth_m + stated_m) / (2 * abs(depth_m) + TINY), 1), 1]
    if shown_m @ np.linalg.solve(covariance_m2, shown_m) < threshold:
        return
    of_depth, of_delay = errors_m**2 / covariance_m2.diagonal()
    # Each is given as it would be if the other were as stated.
    alone_m = errors_m - covariance_m2[0, 1] * (errors_m / covariance_m2.diagonal())[::-1]
    both = min(of_depth, of_delay) > _SIGNIFICANT
    deeper_m, delay_m = errors_m if both else alone_m
    if both or of_depth > of_delay - _CLEARER:
        source = "--target-depth" if settings.target_depth == stated_m else "it"
        text = f"The target seems {stated_m + deeper_m:.0f} m deep, not {stated_m:.0f}"
        text += f" as {source} says"
        if not both and of_delay > of_depth - _CLEARER:
            text += ", unless the cause is its delay"
        yield RunWarning("target-depth", f"{text}. The fix allows for it.")
    if both or of_delay > of_depth - _CLEARER:
        yield _delay_warning(settings, delay_m)


def _delay_warning(settings: TrackSettings, delay_m: float) -> RunWarning:
    delay_s = settings.turnaround + delay_m / RANGE_PER_TWO_WAY_TIME_MPS
    return RunWarning(
        "turnaround",
        f"The target seems to answer after a delay of {delay_s:.2g} s, where --turnaround is "
        f"{settings.turnaround:g}. The fix allows for it.",
    )
