"""What ArduPilot's fence items allow, by the rules of its `AC_PolyFence_loader`."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array
from seahelm.core.geodesy import LocalFrame
from seahelm.core.geofence import AutopilotFence, polygons_of
from seahelm.core.water import CHARTED_RADIUS_M
from seahelm.links.mavlink.wire import dialect

_INCLUDES = {
    dialect.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION: True,
    dialect.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION: False,
    dialect.MAV_CMD_NAV_FENCE_CIRCLE_INCLUSION: True,
    dialect.MAV_CMD_NAV_FENCE_CIRCLE_EXCLUSION: False,
}
_CIRCLES = dialect.MAV_CMD_NAV_FENCE_CIRCLE_INCLUSION, dialect.MAV_CMD_NAV_FENCE_CIRCLE_EXCLUSION
_SIDES = 64


class FenceItem(NamedTuple):
    """`size` is a circle's radius in metres, or the number of its polygon's corners."""

    command: int
    size: float
    lat: float
    lon: float


def fence_of(
    items: Sequence[FenceItem], home_circle: FenceItem | None, margin_m: float, union: bool
) -> AutopilotFence | None:
    """Less the margin at which the autopilot stops. None if the items make no sense.

    A vehicle must be inside every inclusion, or with `union` any one, and inside the home circle.
    """
    items = [item for item in items if item.command in _INCLUDES]
    home = [home_circle] if home_circle else []
    if not (every := [*items, *home]):
        return AutopilotFence()
    if not all(item.size >= 0 and abs(item.lat) <= 90 for item in every):
        return None
    frame = LocalFrame(every[0].lat, every[0].lon)
    try:
        shapes = list(_shapes(items, frame))
    except ValueError:
        return None
    inclusions = [shape for includes, shape in shapes if includes]
    if union and inclusions:
        inclusions = [shapely.union_all(inclusions)]
    inclusions += [shape for _, shape in _shapes(home, frame)]
    exclusions = shapely.union_all([shape for includes, shape in shapes if not includes])

    def in_degrees(points_m: Array) -> Array:
        lat, lon = frame.to_geodetic(points_m.T)
        return np.column_stack([frame.lon + (lon - frame.lon + 180) % 360 - 180, lat]).round(8)

    def grown(area: BaseGeometry, by_m: float) -> BaseGeometry:
        area = shapely.transform(area.buffer(by_m, join_style="mitre"), in_degrees)
        return shapely.make_valid(area, method="structure")

    margin_m = max(margin_m, 0.0)
    inside = grown(shapely.intersection_all(inclusions), -margin_m) if inclusions else None
    keep_out = polygons_of(grown(exclusions, margin_m))
    return AutopilotFence(None if inside is None else polygons_of(inside), keep_out)


def _shapes(items: list[FenceItem], frame: LocalFrame) -> Iterator[tuple[bool, BaseGeometry]]:
    """Each with whether it is an inclusion. A circle's polygon errs on the safe side."""
    while items:
        command, size, lat, lon = items[0]
        if command in _CIRCLES:
            radius_m = min(size, CHARTED_RADIUS_M)
            radius_m /= 1 if _INCLUDES[command] else math.cos(math.pi / _SIDES)
            centre, items = shapely.Point(frame.to_local(lat, lon)), items[1:]
            yield _INCLUDES[command], centre.buffer(radius_m, quad_segs=_SIDES // 4)
            continue
        if not 3 <= size <= len(items) or {item[:2] for item in items[: int(size)]} != {
            items[0][:2]
        }:
            raise ValueError("the polygon lacks some of its corners")
        corners, items = np.array(items[: int(size)]), items[int(size) :]
        polygon = shapely.Polygon(frame.to_local(corners[:, 2], corners[:, 3]).T)
        yield _INCLUDES[command], shapely.make_valid(polygon).buffer(0)
