"""Interpolation on any grid of quadrilaterals, once its nodes are in the local frame."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from seahelm.core.arrays import Array, Mask, Points, clamp
from seahelm.core.shapes import pairs

_NEWTON_STEPS = 8
_TOLERANCE_CELLS = 0.01


class Places(NamedTuple):
    """Where points lie in a mesh: the cell, the shares of the way across it, and its two edges."""

    nodes_m: Points
    row: Array
    column: Array
    up: Array
    across: Array
    x_edge_m: Points
    y_edge_m: Points
    inside: Mask

    def sample(self, values: Array) -> Array:
        """`values` is [..., y, x]. The result is NaN outside the mesh."""
        across, up = (clamp(share, 0, 1).astype(np.float32) for share in (self.across, self.up))
        lower, upper = (
            (1 - across) * values[..., row, self.column]
            + across * values[..., row, self.column + 1]
            for row in (self.row, self.row + 1)
        )
        return np.where(self.inside, lower + up * (upper - lower), np.nan)


def locate(nodes_m: Points, points_m: Points) -> Places:
    """Inverts the bilinear map by Newton's method, from the nearest node.

    A node stands for the cell round it, so the mesh reaches half a cell past its outer nodes.
    """
    rows, columns = nodes_m.shape
    placed = np.flatnonzero(np.isfinite(nodes_m))
    _, nearest = KDTree(pairs(nodes_m.ravel()[placed])).query(pairs(points_m))
    y, x = np.divmod(placed[nearest], float(columns))
    for _ in range(_NEWTON_STEPS):
        row, column = clamp(y, 0, rows - 2).astype(int), clamp(x, 0, columns - 2).astype(int)
        up, across = y - row, x - column
        corner_m = nodes_m[row, column]
        bottom_m, side_m = nodes_m[row, column + 1] - corner_m, nodes_m[row + 1, column] - corner_m
        warp_m = nodes_m[row + 1, column + 1] - corner_m - bottom_m - side_m
        x_edge_m, y_edge_m = bottom_m + up * warp_m, side_m + across * warp_m
        miss_m = points_m - (corner_m + across * bottom_m + up * y_edge_m)
        area_m2 = _cross(x_edge_m, y_edge_m)
        sound = np.abs(area_m2) > 0  # a cell may be flat, or have no place
        x_step, y_step = (
            np.divide(each, area_m2, out=np.zeros_like(x), where=sound)
            for each in (_cross(miss_m, y_edge_m), _cross(x_edge_m, miss_m))
        )
        # No further than the next cell, which may be of quite another size.
        x, y = clamp(x + x_step, column - 1, column + 2), clamp(y + y_step, row - 1, row + 2)
        inside = (
            sound & (np.abs(2 * x + 1 - columns) <= columns) & (np.abs(2 * y + 1 - rows) <= rows)
        )
        settled = np.hypot(x_step, y_step) < _TOLERANCE_CELLS
        if settled[inside].all():
            break
    return Places(nodes_m, row, column, y - row, x - column, x_edge_m, y_edge_m, inside & settled)


def grid_axes(places: Places) -> tuple[Points, Points]:
    """Unit vectors along x, and along y to its left, whichever way the rows are stored."""
    y_m, x_m = (places.sample(each) for each in np.gradient(places.nodes_m))
    return np.exp(1j * np.angle(x_m)), np.exp(1j * np.angle(y_m)) * np.sign(_cross(x_m, y_m))


def _cross(one: Points, other: Points) -> Array:
    return (one.conj() * other).imag
