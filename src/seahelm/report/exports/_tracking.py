"""A tracking run's exports: the fix, the tracks of vehicle and target, and the pings."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np
from shapely.geometry import mapping

from seahelm.core.ellipse import outline_m
from seahelm.core.geodesy import LocalFrame
from seahelm.formats.antimeridian import cut_ring, wrap_lon
from seahelm.formats.utc import utc
from seahelm.report.exports import _csv, _gpx
from seahelm.report.exports._geojson import Json, feature, track_features
from seahelm.runtime.reducer.history import Records, RunHistory, Series, TargetLog


def features(history: RunHistory, target: TargetLog) -> Iterator[Json]:
    name, fix = target.layer.settings.target, target.layer.estimate
    if fix:
        outline = LocalFrame(fix.lat, fix.lon).to_geodetic(outline_m(np.array(fix.cov)))
        yield feature("ellipse", mapping(cut_ring(*outline)), target=name)
    for log in history.logs.values():
        yield from track_features("vehicle", log.track.rows)
    yield from track_features("estimate", _latest_each_time(target.estimates), target=name)
    yield from track_features("truth", _latest_each_time(target.truth), target=name)
    if fix:
        yield feature(
            "fix",
            {"type": "Point", "coordinates": [fix.lon, fix.lat]},
            target=name,
            time=str(utc(target.estimates.rows.time_s[-1])),
            accuracy_m=fix.accuracy,
            depth_m=fix.depth,
            depth_sd_m=fix.depth_sd,
            sound_speed_mps=fix.sound_speed,
            motion=fix.motion,
            cov=fix.cov,
        )


def gpx_elements(history: RunHistory, target: TargetLog) -> Iterator[str]:
    name = f"Target {target.layer.settings.target}"
    if fix := target.layer.estimate:
        about = {"ele": f"{-fix.depth:.2f}", "time": utc(target.estimates.rows.time_s[-1])}
        within = f"Within {fix.accuracy:.3f} m (95%)"
        yield _gpx.point("wpt", fix.lat, fix.lon, **about, name=name, desc=within)
    for log in history.logs.values():
        yield from _gpx.track("Vehicle", log.track.rows)
    yield from _gpx.track(f"{name}, estimated", _latest_each_time(target.estimates))
    yield from _gpx.track(f"{name}, true", _latest_each_time(target.truth))


def pings_csv(target: TargetLog) -> Iterator[str]:
    pings = target.pings.rows
    # A range that guidance gave no position has a column of its own, where no fit will use it.
    unused = np.isnan(pings.kept)
    columns = {
        "time": utc(pings.time_s),
        "target": repeat(_csv.text_cell(target.layer.settings.target), pings.size),
        "lat": _csv.number_cells(pings.lat, 9),
        "lon": _csv.number_cells(wrap_lon(pings.lon), 9),
        "transducer_depth_m": _csv.number_cells(pings.depth_m, 3),
        "range_m": _csv.number_cells(np.where(unused, np.nan, pings.range_m), 4),
        "kept": _csv.number_cells(pings.kept, 0),
        "residual_m": _csv.number_cells(pings.residual_m, 4),
        "estimate_lat": _csv.number_cells(pings.estimate_lat, 9),
        "estimate_lon": _csv.number_cells(pings.estimate_lon, 9),
        "estimate_accuracy_m": _csv.number_cells(pings.accuracy_m, 4),
        "unused_range_m": _csv.number_cells(np.where(unused, pings.range_m, np.nan), 4),
    }
    yield from _csv.lines(",".join(columns), zip(*columns.values(), strict=True))


def _latest_each_time(series: Series) -> Records:
    """A fix and a range often share a time, and a track wants one place for it."""
    return series.rows[np.diff(series.rows.time_s, append=np.inf) != 0]
