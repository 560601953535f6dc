"""Pass a waypoint, or hold."""

from typing import NamedTuple

import numpy as np
import shapely

from seahelm.core.arrays import Vector
from seahelm.core.chart import Chart, Polygon
from seahelm.core.geodesy import LocalFrame
from seahelm.core.motion import Pose


class KeepOut(NamedTuple):
    centre_m: Vector
    radius_m: float


class Situation(NamedTuple):
    pose: Pose
    current_mps: Vector
    current_sd_mps: float
    reaction_s: float


class SafetyLayer:
    def __init__(
        self, chart: Chart, frame: LocalFrame, speed_mps: float, turn_radius_m: float
    ) -> None:
        def project(polygon: Polygon) -> shapely.Polygon:
            rings = [frame.to_local(*np.array(ring).T[::-1]).T for ring in polygon]
            return shapely.Polygon(rings[0], rings[1:])

        fence = shapely.union_all([project(p) for p in chart.fence]) or shapely.box(
            -1e7, -1e7, 1e7, 1e7
        )
        self._water = fence.difference(shapely.union_all([project(p) for p in chart.land]))
        self._turn_radius_m = turn_radius_m

    def screen(
        self, situation: Situation, wanted_m: Vector, keep_out: KeepOut | None = None
    ) -> Vector | None:
        here_m = situation.pose.position_m
        for turn_rad in sorted(np.linspace(-3, 3, 13), key=abs):
            cos, sin = np.cos(turn_rad), np.sin(turn_rad)
            waypoint_m = here_m + np.array([[cos, -sin], [sin, cos]]) @ (wanted_m - here_m)
            if self._water.contains(shapely.LineString([here_m, waypoint_m])):
                return waypoint_m if turn_rad else wanted_m
        return None

    def contains(self, position_m: Vector) -> bool:
        return bool(shapely.contains_xy(self._water, *position_m))
