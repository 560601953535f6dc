"""From the shapes of a chart to the tables of a `Harbour`."""

import math

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import TINY, Array, Mask, Points, Vector
from seahelm.core.shapes import contains, edges, pairs, segments, vertices
from seahelm.models.harbour import BEYOND, LAND, SHORE_SOURCES, WATER, WATER_SOURCES, Harbour
from seahelm.planning.roadmap import Roadmap, shrunk

_FAR_M = 1e6
_FLOATS_OFF_M = 1.0
_OFFING_SIGHTS, _NARROWS_SIGHTS, _INSET_M = 0.7, 0.72, 0.5
_PLASTIC = 1.324717957244746  # its powers spread points evenly over a square


def tabulate(
    afloat: BaseGeometry,
    land: BaseGeometry,
    roadmap: Roadmap,
    fairway: BaseGeometry,
    sight_m: float,
    side: int = 256,
    nodes: int = 256,
) -> Harbour:
    """Litter is `afloat` anywhere within the fence. Boats make for places in the `fairway`."""
    shapely.prepare([afloat, land, fairway])
    west, south, east, north = afloat.bounds
    cell_m = np.array([east - west, north - south]) / (side - 4)
    corner_m, diagonal_m = np.array([west, south]) - 2 * cell_m, math.hypot(*cell_m)
    across_m = corner_m[:, None] + cell_m[:, None] * (np.arange(side) + 0.5)
    centres_m = (across_m[0] + 1j * across_m[1][:, None]).ravel()

    near_land = land.intersection(afloat.buffer(8 * diagonal_m))
    rings = shapely.MultiLineString(list(shapely.get_rings(shapely.get_parts(near_land))))
    walls = rings.intersection(afloat.buffer(4 * diagonal_m))
    open_edge = afloat.boundary.difference(near_land.buffer(_FLOATS_OFF_M))
    wall_m, dry = _nearest_m(walls, centres_m, diagonal_m), contains(land, centres_m)
    exit_m = _nearest_m(open_edge, centres_m, diagonal_m) - centres_m
    normal = np.exp(1j * np.angle(centres_m - wall_m)) * np.where(dry, -1, 1)
    # A cell that the wall cuts is water, so that litter can come right up to the wall.
    ashore = dry & (abs(centres_m - wall_m) > diagonal_m / 2)
    beyond = ~ashore & ~contains(afloat, np.where(dry, wall_m + normal / 10, centres_m))

    edge_m = _nearest_m(fairway.boundary, centres_m, diagonal_m)
    in_fairway = contains(fairway, centres_m)
    station_m = np.where(in_fairway, centres_m, edge_m)
    nodes_m = _nodes_m(
        roadmap, centres_m[in_fairway] if in_fairway.any() else edge_m, fairway, nodes
    )
    return Harbour(
        corner_m,
        cell_m,
        np.select([beyond, ashore], [BEYOND, LAND], WATER).astype(np.int8),
        _vectors(wall_m + _FLOATS_OFF_M * normal),
        _vectors(normal),
        _vectors(exit_m / (abs(exit_m) ** 2 + TINY)),
        _vectors(station_m),
        in_fairway & (abs(edge_m - centres_m) > diagonal_m / 2),
        abs(station_m - centres_m) < sight_m + diagonal_m / 2,
        _visible_node(afloat, station_m, abs(station_m - wall_m), nodes_m),
        _vectors(nodes_m),
        *_ways(roadmap, nodes_m),
        *_sources(afloat, walls, diagonal_m),
    )


def fairway_of(water: BaseGeometry, roadmap: Roadmap, sight_m: float) -> BaseGeometry:
    """Where patrols go: far enough out that the lookout is not wasted on the quay."""
    clear = shrunk(roadmap.region.intersection(water), _INSET_M)
    roomy = clear.intersection(shrunk(water, _OFFING_SIGHTS * sight_m))
    narrows = clear.difference(roomy.buffer(_NARROWS_SIGHTS * sight_m))
    return roomy.union(narrows).buffer(0)


def _sources(afloat: BaseGeometry, walls: BaseGeometry, off_m: float) -> tuple[Vector, Array, Mask]:
    """Their places, evenly round the edge and then over the water; spacings; which are on walls."""
    spacing_m = afloat.length / SHORE_SOURCES, math.sqrt(afloat.area / WATER_SOURCES)
    shore_m = vertices(afloat.boundary.interpolate((np.arange(SHORE_SOURCES) + 0.5) * spacing_m[0]))
    if not (inner := shrunk(afloat, off_m)).is_empty:
        shore_m = _nearest_m(inner.boundary, shore_m, off_m)
    sources_m = np.append(shore_m, _spread_m(afloat, WATER_SOURCES, shore_m))
    on_wall = abs(_nearest_m(walls, shore_m, off_m) - shore_m) < off_m + spacing_m[0] / 2
    return (
        _vectors(sources_m),
        np.repeat(spacing_m, [SHORE_SOURCES, WATER_SOURCES]),
        np.append(on_wall, np.zeros(WATER_SOURCES, bool)),
    )


def _vectors(points_m: Points) -> Vector:
    return np.array([points_m.real, points_m.imag])


def _nearest_m(lines: BaseGeometry, points_m: Points, piece_m: float) -> Points:
    """The nearest place on some lines, or a far one if there are none."""
    starts_m, ends_m = edges(shapely.segmentize(lines, piece_m))
    if not len(starts_m):
        return points_m + _FAR_M
    _, piece = KDTree(pairs((starts_m + ends_m) / 2), compact_nodes=False).query(pairs(points_m))
    start_m, span_m = starts_m[piece], (ends_m - starts_m)[piece]
    return start_m + span_m * np.clip(((points_m - start_m) / span_m).real, 0, 1)


def _spread_m(region: BaseGeometry, count: int, spares_m: Points) -> Points:
    """Points all over a region. One that is too thin to hit often gets `spares_m` as well."""
    west, south, east, north = region.bounds
    tries = np.arange(int(min(3 * count * region.envelope.area / (region.area + 1), 500_000)))
    points_m = west + (east - west) * (tries / _PLASTIC % 1)
    points_m = points_m + 1j * (south + (north - south) * (tries / _PLASTIC**2 % 1))
    return np.resize(np.append(points_m[contains(region, points_m)], spares_m), count)


def _nodes_m(roadmap: Roadmap, spares_m: Points, fairway: BaseGeometry, count: int) -> Points:
    """Up to half are corners, round which ways bend."""
    corners_m = roadmap.corners_m[:: max(math.ceil(2 * len(roadmap.corners_m) / count), 1)]
    return np.append(corners_m, _spread_m(fairway, count - len(corners_m), spares_m))


def _visible_node(afloat: BaseGeometry, points_m: Points, room_m: Array, nodes_m: Points) -> Array:
    """For each point the nearest node, unless a wall hides that and not one of the next few."""
    apart_m, nearest = KDTree(pairs(nodes_m)).query(pairs(points_m), 4)
    node, doubtful = nearest[:, 0].copy(), np.flatnonzero(apart_m[:, 0] > room_m)
    for rank in nearest.T:
        seen = shapely.covers(afloat, segments(points_m[doubtful], nodes_m[rank[doubtful]]))
        node[doubtful[seen]], doubtful = rank[doubtful[seen]], doubtful[~seen]
    return node.astype(np.int32)


def _ways(roadmap: Roadmap, nodes_m: Points) -> tuple[Array, Array]:
    """Nodes that only narrows join are taken to be in sight. Guidance finds the real way."""
    direct_m, (one, other) = abs(nodes_m - nodes_m[:, None]), np.triu_indices(len(nodes_m), 1)
    links_m = np.zeros_like(direct_m)
    # The extra metre makes one leg shorter than two in line.
    links_m[one, other] = (
        roadmap.in_sight(nodes_m[one], nodes_m[other]) * (direct_m + 1)[one, other]
    )
    way_m, bend = dijkstra(links_m, directed=False, return_predecessors=True)
    bend = np.where(bend < 0, np.arange(len(nodes_m))[:, None], bend)
    return np.where(np.isinf(way_m), direct_m, way_m), bend.astype(np.int32)
