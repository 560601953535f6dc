"""The water that is left when each kind of hazard is given its own margin."""

from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.chart import Chart, Polygon
from seahelm.core.geodesy import LocalFrame
from seahelm.core.settings import Margins
from seahelm.core.water import open_water, project
from seahelm.planning.roadmap import NUDGE_M, Roadmap


class ClearWater:
    """A chart within `radius_m` of the origin. Each roadmap is built when it is first needed."""

    def __init__(self, chart: Chart, frame: LocalFrame, radius_m: float) -> None:
        self._chart, self._frame = chart, frame
        self._disc = shapely.Point(0, 0).buffer(radius_m)
        self.water = open_water(chart, frame).intersection(self._disc)
        self.land = project(chart.land, frame)
        shapely.prepare([self.water, self.land])
        self.roadmap = cache(self._build_roadmap)

    def widest_m(self, margins: Margins) -> float:
        return max(self._charts(margins), default=margins.land_m)

    def _charts(self, margins: Margins) -> dict[float, Chart]:
        """The hazards that there are, grouped by their margin."""
        layers: dict[float, dict[str, list[Polygon]]] = {}
        for name, margin_m in zip(("land", "fence", "keep_out"), margins, strict=True):
            if polygons := getattr(self._chart, name):
                layers.setdefault(margin_m, {})[name] = polygons
        return {margin_m: Chart(**named) for margin_m, named in layers.items()}

    def _build_roadmap(self, margins: Margins, avoided: BaseGeometry | None = None) -> Roadmap:
        if avoided is not None:
            whole = self.roadmap(margins)
            return whole if avoided.is_empty else Roadmap(_areas(whole.region - avoided))
        charts, widest_m = self._charts(margins), self.widest_m(margins)
        if len(charts) < 2 or self.water.is_empty:
            return Roadmap.inside(self.water, widest_m)
        # Land far beyond the fence would only add corners.
        window = self._disc & self.water.envelope.buffer(2 * widest_m + 1, join_style="mitre")
        regions = [
            Roadmap.inside(open_water(chart, self._frame) & window, margin_m).region
            for margin_m, chart in charts.items()
        ]
        return Roadmap(_areas(shapely.intersection_all(regions)))


def without_narrows(roadmap: Roadmap, narrowest_m: float) -> Roadmap:
    """With a bar across each gap that is too narrow, and has a way round it.

    A bar between two separate shores cuts no water off. So the narrowest gaps are barred first, for
    as long as the shores that they lie between are not yet joined.
    """
    bars = []
    for part in roadmap.parts if narrowest_m > 0 else ():
        shores = shapely.get_rings(part)
        pairs = shapely.STRtree(shores).query(shores, "dwithin", narrowest_m)
        pairs = pairs[:, pairs[0] < pairs[1]]
        gaps = np.asarray(shapely.shortest_line(*shores[pairs]))
        joined = np.arange(len(shores))
        for gap, pair in sorted(zip(gaps, pairs.T, strict=True), key=lambda each: each[0].length):
            one, other = joined[pair]
            if one != other:
                joined[joined == other] = one
                bars.append(gap.buffer(NUDGE_M, cap_style="square"))
    return Roadmap(_areas(roadmap.region - shapely.union_all(bars))) if bars else roadmap


def _areas(shape: BaseGeometry) -> BaseGeometry:
    """Without the lines along which two regions only touch."""
    return shapely.MultiPolygon([part for part in shapely.get_parts(shape) if part.area > 0])
