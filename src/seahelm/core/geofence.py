"""An autopilot's own fence, and the chart that results from keeping to it as well."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import shapely
from msgspec import Struct
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from seahelm.core.chart import Chart, Polygon

FrozenPolygon: TypeAlias = tuple[tuple[tuple[float, float], ...], ...]

NOWHERE: list[Polygon] = [[[(0.0, -90.0), (1e-6, -90.0), (0.0, -89.999999), (0.0, -90.0)]]]
"""A fence with no water in it. An empty list would allow everywhere."""


class AutopilotFence(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """Stay in one of `inside`, unless that is None, and out of all of `keep_out`."""

    inside: tuple[FrozenPolygon, ...] | None = None
    keep_out: tuple[FrozenPolygon, ...] = ()


def fenced(chart: Chart, fences: Iterable[AutopilotFence]) -> Chart:
    """The chart of the water that every fence allows."""
    for fence in fences:
        allowed = chart.fence
        if fence.inside is not None:
            area = _area(fence.inside)
            if chart.fence:  # either may run on past the antimeridian
                laps = shapely.union_all([translate(area, lap_deg) for lap_deg in (-360, 0, 360)])
                area = _area(chart.fence) & laps
            allowed = _listed(polygons_of(area)) or NOWHERE
        chart = Chart(allowed, chart.land, chart.keep_out + _listed(fence.keep_out))
    return chart


def polygons_of(area: BaseGeometry) -> tuple[FrozenPolygon, ...]:
    return tuple(
        tuple(tuple(ring.coords) for ring in shapely.get_rings(part))
        for part in shapely.get_parts(area)
        if part.area > 0
    )


def _area(polygons: Sequence[Polygon | FrozenPolygon]) -> BaseGeometry:
    return shapely.union_all([shapely.Polygon(outline, holes) for outline, *holes in polygons])


def _listed(polygons: Sequence[FrozenPolygon]) -> list[Polygon]:
    return [[list(ring) for ring in polygon] for polygon in polygons]
