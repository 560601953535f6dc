"""Where drifting paths first touch land."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Mask, Points
from seahelm.core.shapes import lines

_PRECISION_M = 0.01


class Paths(NamedTuple):
    """Straight lines between nodes, as [node, piece]. A piece that waits repeats its node."""

    clock_s: Array
    points_m: Points


def strand(paths: Paths, land: BaseGeometry) -> tuple[Paths, Mask]:
    """The paths stopped at the water's edge, and which were. Whole lines are tested, not nodes."""
    if land.is_empty:
        return paths, np.zeros(paths.points_m.shape[1], bool)
    shapely.prepare(land)
    stranded = _touch(land, paths.points_m)
    pieces = np.flatnonzero(stranded)
    if not pieces.size:
        return paths, stranded

    own_m = paths.points_m[:, pieces]
    line = _touch(land, np.array([own_m[:-1], own_m[1:]])).argmax(axis=0)
    start_m, end_m = paths.points_m[line, pieces], paths.points_m[line + 1, pieces]
    afloat, width = np.zeros(pieces.size), 1.0
    while width * np.abs(end_m - start_m).max() > _PRECISION_M:
        width /= 2
        reach_m = start_m + (afloat + width) * (end_m - start_m)
        afloat += width * ~_touch(land, np.array([start_m, reach_m]))

    after = np.arange(len(own_m))[:, None] > line
    stopped = Paths(*(values.copy() for values in paths))
    for values in stopped:
        start, end = values[line, pieces], values[line + 1, pieces]
        values[:, pieces] = np.where(after, start + afloat * (end - start), values[:, pieces])
    return stopped, stranded


def _touch(land: BaseGeometry, nodes_m: Points) -> Mask:
    """Whether each line, whose nodes lie along the first axis, touches land."""
    return shapely.intersects(land, lines(np.moveaxis(nodes_m, 0, -1)))
