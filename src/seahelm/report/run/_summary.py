"""The top of the page: the result, and any reason to doubt it."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from seahelm.core.geodesy import earth_centred
from seahelm.core.messages import TargetEstimate
from seahelm.formats.antimeridian import cut_polygon, wrap_lon
from seahelm.report.page import Fact, Facts, Note
from seahelm.report.run._errors import true_errors
from seahelm.report.wording import degrees_and_minutes, duration, metres
from seahelm.runtime.history import History

STALE_AFTER_PINGS = 10
WORRYING_REJECTED_SHARE = 0.25


def headline(history: History) -> list[Facts]:
    if not history.spells:
        return []
    result = [Facts([*_fix(history.fix), *_true_error(history)])] if history.fix else []
    return [*result, Facts([*_target(history.fix), *_mission(history)])]


def warnings(history: History) -> list[Note]:
    texts = [*_doubts(history), *_mishaps(history)]
    return [Note(text, warning=True) for text in texts]


def _fix(fix: TargetEstimate) -> Iterator[Fact]:
    position = f"{fix.lat:.7f}, {fix.lon:.7f}"
    yield Fact("Final fix (WGS 84)", position, degrees_and_minutes(fix.lat, fix.lon))
    yield Fact("Accuracy (95%)", metres(fix.accuracy), "semi-major axis of the ellipse")


def _true_error(history: History) -> Iterator[Fact]:
    if errors := true_errors(history.estimates):
        side = "inside" if errors.inside_ellipse[-1] else "outside"
        yield Fact("True error", metres(errors.distance_m[-1]), f"{side} the ellipse")


def _target(fix: TargetEstimate | None) -> Iterator[Fact]:
    if fix is None:
        return
    yield Fact("Depth", metres(fix.depth), f"sound speed {fix.sound_speed:.1f} m/s")
    east_mps, north_mps = fix.velocity
    course_deg = round(math.degrees(math.atan2(east_mps, north_mps))) % 360
    velocity = f"{math.hypot(east_mps, north_mps):.2f} m/s towards {course_deg:03}°"
    yield Fact("Motion", fix.motion, "" if fix.motion == "still" else velocity)


def _mission(history: History) -> Iterator[Fact]:
    kept = history.pings.kept
    yield Fact("Ranges kept", f"{np.sum(kept == 1):,}", f"of {kept.size:,} pings")
    legs_m = np.diff(earth_centred(history.vehicle.lat, history.vehicle.lon), axis=0)
    sailed_km = np.linalg.norm(legs_m, axis=1).sum() / 1000
    yield Fact("Duration", duration(history.length_s), f"{sailed_km:,.2f} km sailed")
    yield Fact("Last state", history.spells[-1].state)


def _doubts(history: History) -> Iterator[str]:
    if not history.spells:
        yield "The journal holds no usable event."
        return
    pings, settings = history.pings, history.header.settings
    heard = np.isfinite(pings.range_m).sum()
    if history.fix is None:
        yield "There is no fix." if heard else "No range was heard, so there is no fix."
        return
    silence_s = history.length_s - pings.elapsed_s[pings.kept == 1].max(initial=0)
    if silence_s > STALE_AFTER_PINGS * settings.ping_interval:
        yield f"No range was kept in the last {duration(silence_s)}, so the fix is a prediction."
    rejected = np.sum(pings.kept == 0)
    if rejected > WORRYING_REJECTED_SHARE * heard:
        yield f"{rejected / heard:.0%} of the ranges heard were rejected."
    if settings.accuracy is not None and history.fix.accuracy > settings.accuracy:
        yield f"The fix is short of the wanted accuracy of {metres(settings.accuracy)}."


def _mishaps(history: History) -> Iterator[str]:
    if history.spells and (last := history.spells[-1]).state == "holding":
        yield f"The run ended in a hold: {last.reason or 'no reason was recorded'}."
    if outside := _fixes_outside_fence(history):
        total = history.vehicle.time_s.size
        yield f"The vehicle was outside the fence at {outside:,} of its {total:,} positions."
    if history.refused:
        yield f"Events refused, and left out of everything shown here: {history.refused:,}."


def _fixes_outside_fence(history: History) -> int:
    if not history.header.chart.fence:
        return 0
    fence = shapely.union_all([cut_polygon(polygon) for polygon in history.header.chart.fence])
    shapely.prepare(fence)
    inside = shapely.intersects_xy(fence, wrap_lon(history.vehicle.lon), history.vehicle.lat)
    return int(np.sum(~inside))
