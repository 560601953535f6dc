"""GeoJSON (RFC 7946) for a GIS. Each feature's `kind` says what it shows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import msgspec
import numpy as np
from shapely.geometry import mapping

from seahelm import __version__
from seahelm.core.arrays import Scalar
from seahelm.core.ellipse import outline_m
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import TargetEstimate
from seahelm.formats.antimeridian import cut_line, cut_polygon, cut_ring
from seahelm.formats.utc import utc
from seahelm.runtime.history import Estimates, History, Track, latest_each_time

MARK = '{"type":"FeatureCollection","generator":"Seahelm'
_DECIMALS = 9

Json: TypeAlias = Mapping[str, Any]


def text(history: History) -> Iterator[str]:
    return collection(_features(history))


def collection(features: Iterable[Json]) -> Iterator[str]:
    yield f'{MARK} {__version__}","features":['
    for number, each in enumerate(features):
        yield ",\n" if number else "\n"
        yield msgspec.json.encode(each).decode()
    yield "\n]}\n"


def _features(history: History) -> Iterator[Json]:
    """Areas come first, so that a viewer draws the lines and the fix on top of them."""
    target = history.header.settings.target
    for polygon in history.header.chart.fence:
        yield feature("fence", mapping(cut_polygon(polygon)))
    if history.fix:
        yield feature("ellipse", _ellipse(history.fix), target=target)
    yield from track_features("vehicle", history.vehicle)
    yield from track_features("estimate", latest_each_time(history.estimates), target=target)
    yield from track_features("truth", latest_each_time(history.truth), target=target)
    if fix := history.fix:
        yield feature(
            "fix",
            {"type": "Point", "coordinates": [fix.lon, fix.lat]},
            target=target,
            time=str(utc(history.estimates.time_s[-1])),
            accuracy_m=fix.accuracy,
            depth_m=fix.depth,
            sound_speed_mps=fix.sound_speed,
            motion=fix.motion,
            cov=fix.cov,
        )


def feature(kind: str, geometry: Json, **properties: object) -> Json:
    return {"type": "Feature", "properties": {"kind": kind, **properties}, "geometry": geometry}


def _ellipse(fix: TargetEstimate) -> Json:
    lat, lon = LocalFrame(fix.lat, fix.lon).to_geodetic(outline_m(np.array(fix.cov)))
    return mapping(cut_ring(lat, lon))


def track_features(kind: str, track: Track | Estimates, **properties: object) -> Iterator[Json]:
    if track.time_s.size:
        start, end = utc(track.time_s[[0, -1]]).tolist()
        yield feature(kind, line(track.lat, track.lon), start=start, end=end, **properties)


def point(lat: float, lon: float) -> Json:
    return line(np.array([lat]), np.array([lon]))


def line(lat: Scalar, lon: Scalar) -> Json:
    pieces = [piece.round(_DECIMALS).tolist() for piece in cut_line(lat, lon)]
    if lat.size == 1:
        return {"type": "Point", "coordinates": pieces[0][0]}
    if len(pieces) == 1:
        return {"type": "LineString", "coordinates": pieces[0]}
    return {"type": "MultiLineString", "coordinates": pieces}
