"""Where in a log, with no long gap in time, the pings to another deployment may begin."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from seahelm.core.arrays import TINY, Array
from seahelm.core.geodesy import earth_centred
from seahelm.estimation.survey.noise import usual_noise_m
from seahelm.estimation.survey.records import SurveyFix, SurveyPings

FEWEST_PINGS = 5
_ELSEWHERE_SHARE_OF_RANGE = 0.25
_BREAK_IN_STEPS, _MAX_BREAKS = 3.0, 20
_MISFIT_IN_NOISES = 2.0


def change_points(pings: SurveyPings, fix: SurveyFix) -> Iterator[tuple[int, float]]:
    """A first ping, and how far apart the two places must then lie. `fix` is for all the pings.

    With no break in the log, a place near by is more likely a jump in the fixes.
    """
    if len(pings.range_m) < 2 * FEWEST_PINGS:
        return
    track_m = earth_centred(pings.lat, pings.lon, -pings.depth_m)
    breaks, tried = _breaks(track_m, pings.time_s), None
    far_m = _ELSEWHERE_SHARE_OF_RANGE * float(np.median(pings.range_m))
    if edge := _rejections_edge(fix.accepted):
        tried = next((each for each in breaks if abs(each - edge) <= FEWEST_PINGS), None)
        yield (tried, 0.0) if tried else (edge, far_m)
    doubted = any(each.code in ("target-moved", "not-echoes") for each in fix.warnings)
    noisy = fix.residual_rms_m > _MISFIT_IN_NOISES * usual_noise_m(pings.range_m)
    if breaks and (doubted or noisy):
        misfit_m = partial(_split_misfit_m, track_m, pings.range_m, abs(fix.residual_m) < far_m)
        if (best := min(breaks, key=misfit_m)) != tried:
            yield best, 0.0


def _rejections_edge(accepted: Array) -> int | None:
    """Where the log's start or end is mostly rejected."""
    lead = np.cumsum(accepted - accepted.mean())
    edge = int(abs(lead).argmax()) + 1
    sides = accepted[:edge], accepted[edge:]
    shorter = min(map(len, sides))
    if shorter < FEWEST_PINGS or min(map(np.mean, sides)) > 0.6:
        return None
    return edge if abs(lead[edge - 1]) >= 0.4 * shorter else None


def _breaks(track_m: Array, time_s: Array) -> list[int]:
    """The pings that follow a leap in place or in time, the longest first."""
    leaps = [np.linalg.norm(np.diff(track_m, axis=0), axis=1)]
    if time_s is not None:
        leaps.append(np.diff(time_s))
    steps = np.max([each / (np.median(each) + TINY) for each in leaps], axis=0)
    edges = np.argsort(-steps)[: (steps > _BREAK_IN_STEPS).sum()] + 1
    inner = np.minimum(edges, len(track_m) - edges) >= FEWEST_PINGS
    return list(map(int, edges[inner][:_MAX_BREAKS]))


def _split_misfit_m(track_m: Array, range_m: Array, usable: Array, edge: int) -> float:
    """Of a quick fit to each side: a squared range is linear in [1, x, y, z, |x|^2]."""
    offset_m = track_m - track_m[edge]
    terms = np.column_stack([np.ones(len(range_m)), offset_m, (offset_m**2).sum(axis=1)])
    before = np.arange(len(range_m))[:, None] < edge
    design = (np.hstack([terms * before, terms * ~before]) / (1 + range_m[:, None]))[usable]
    wanted_m = (range_m**2 / (1 + range_m))[usable]
    return float(abs(wanted_m - design @ np.linalg.lstsq(design, wanted_m)[0]).sum())
