"""Between shapely's geometries and points that are complex numbers, east + i north."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Mask, Points


def pairs(points_m: Points) -> Array:
    """East and north along a new last axis."""
    return np.asarray(points_m, complex)[..., None].view(float)


def places(points_m: Points) -> Array:
    return shapely.points(pairs(points_m))


def lines(points_m: Points) -> Array:
    """Lines that run along the last axis."""
    return shapely.linestrings(pairs(points_m))


def segments(from_m: Points, to_m: Points) -> Array:
    ends_m = np.empty((*np.broadcast(from_m, to_m).shape, 2), complex)
    ends_m[..., 0], ends_m[..., 1] = from_m, to_m
    return lines(ends_m)


def vertices(geometry: BaseGeometry | Array) -> Points:
    return shapely.get_coordinates(geometry).view(complex)[:, 0]


def edges(geometry: BaseGeometry | Array) -> tuple[Points, Points]:
    """The start and the end of every straight piece of some lines."""
    coordinates, line = shapely.get_coordinates(shapely.get_parts(geometry), return_index=True)
    corners_m = coordinates.view(complex)[:, 0]
    joined = (line[:-1] == line[1:]) & (corners_m[:-1] != corners_m[1:])
    return corners_m[:-1][joined], corners_m[1:][joined]


def contains(region: BaseGeometry | Array, points_m: Points) -> Mask:
    return shapely.contains_xy(region, np.real(points_m), np.imag(points_m))
