from itertools import combinations

import numpy as np
import pytest
import shapely
from planning_sea import FRAME, chart, scattered
from scipy.sparse.csgraph import floyd_warshall

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.settings import Margins
from seahelm.core.shapes import vertices
from seahelm.formats.chart import read_chart
from seahelm.planning.distances import lengths_from_m, lengths_m
from seahelm.planning.roadmap import length_m
from seahelm.planning.waterway import Waterway

MARGIN_M = 20


def waterway(margin_m=MARGIN_M, **layers):
    return Waterway(chart(**layers), FRAME, Margins.all_of(margin_m), 5_000)


def line(path_m):
    return shapely.LineString(np.column_stack([path_m.real, path_m.imag]))


def test_there_is_a_way_out_of_the_crook_between_two_hazards():
    """The nearest clear water is a sharp tip, which the boat sees from the side."""
    west = shapely.box(-300, 500, 0, 900)
    east = shapely.Polygon([(60, 600), (100, 600), (100, 690), (22, 690)])
    water = waterway(land=[west], keep_out=[east])
    for east_m, north_m in np.random.default_rng(0).uniform((2, 640), (20, 700), (60, 2)):
        assert water.path(complex(east_m, north_m), 0j) is not None


def harbour(basin_m):
    """Home is at the head of a channel that is 24 m wide, with a bend. The sea is to the north."""
    channel = shapely.LineString([(0, 0), (300, 0), (300, 600)]).buffer(12, quad_segs=1)
    basin = shapely.box(-10, -basin_m, 2 * basin_m, basin_m)
    return waterway(land=[shapely.box(-6_000, -6_000, 6_000, 500) - channel - basin])


def test_a_way_round_a_wall_has_the_length_of_a_taut_string():
    water = waterway(keep_out=[shapely.box(500, -300, 501, 300)])
    path_m = water.path(0, 1_001)
    slant_m = abs(500 + 300j)
    arc_m = MARGIN_M * (np.arctan2(300, 500) + np.arcsin(MARGIN_M / slant_m))
    taut_m = 2 * (np.sqrt(slant_m**2 - MARGIN_M**2) + arc_m) + 1
    assert (path_m[0], path_m[-1]) == (0, 1_001)
    assert taut_m <= length_m(path_m) <= 1.01 * taut_m
    assert water.land.is_empty


@pytest.mark.parametrize(
    ("gaps_m", "crosses_at_m"), [((30, 40), 0), ((20, 40), 200), ((20, 22), 200), ((22, 20), 0)]
)
def test_a_narrow_gap_is_passed_only_if_there_is_no_wider(gaps_m, crosses_at_m):
    """A wall runs right across the fence, with one gap straight ahead and one 200 m north."""
    gaps = [
        shapely.box(0, at - gap / 2, 999, at + gap / 2)
        for at, gap in zip((0, 200), gaps_m, strict=True)
    ]
    wall = shapely.box(100, -999, 120, 999) - shapely.union_all(gaps)
    layers = chart(fence=[shapely.box(-50, -300, 300, 300)], land=list(wall.geoms))
    water = Waterway(layers, FRAME, Margins.all_of(5), 5_000, narrowest_m=15)
    crossing = line(water.path(0, 220)).intersection(shapely.LineString([(110, -999), (110, 999)]))
    assert crossing.y == pytest.approx(crosses_at_m, abs=20)


def test_both_sides_of_the_margin():
    water = waterway(
        fence=[shapely.box(-900, -900, 900, 900)], land=[shapely.box(99, -99, 299, 99)]
    )
    points_m = np.array([879, 881, 78, 80, 200, np.nan])
    assert water.contains(points_m).tolist() == [True, False, True, False, False, False]
    assert water.in_sight(120j, 500 + 120j)
    assert not water.in_sight(118j, 500 + 118j)
    assert water.path(0, 200) is None
    assert water.path(0, np.nan) is None


@pytest.mark.parametrize(("gap_m", "passes"), [(41, True), (39, False)])
def test_a_gap_must_be_two_margins_wide(gap_m, passes):
    wall = shapely.box(400, -6_000, 500, 6_000) - shapely.box(0, 200, 900, 200 + gap_m)
    assert (waterway(land=wall.geoms).path(0, 1_000) is not None) == passes


@pytest.mark.parametrize("seed", range(4))
def test_ways_are_as_short_as_by_brute_force(seed):
    islands = [
        shapely.MultiPoint(
            [(each.real, each.imag) for each in centre_m + scattered(seed + n, 4, 400)]
        )
        for n, centre_m in enumerate(scattered(seed, 6, 900))
    ]
    water = waterway(0, land=shapely.convex_hull(islands))
    ends_m = scattered(seed + 9, 14, 1_200)
    ends_m = ends_m[water.contains(ends_m)]
    nodes_m = np.concatenate([ends_m, vertices(water.land)])
    solid = water.land.buffer(-1e-3)
    links_m = np.zeros((len(nodes_m),) * 2)
    for pair in combinations(range(len(nodes_m)), 2):
        leg = line(nodes_m[list(pair)])
        links_m[pair] = 0 if solid.intersects(leg) else leg.length
    shortest_m = floyd_warshall(links_m, directed=False)[: len(ends_m), : len(ends_m)]

    assert (shortest_m > abs(ends_m - ends_m[:, None]) + 10).any()
    assert lengths_m(water, ends_m, ends_m) == pytest.approx(shortest_m, abs=0.5)
    for from_m, row_m in zip(ends_m, shortest_m, strict=True):
        assert lengths_from_m(water, from_m, ends_m) == pytest.approx(row_m, abs=0.5)
        assert length_m(water.path(from_m, ends_m[0])) == pytest.approx(row_m[0], abs=0.5)


def test_an_answer_does_not_depend_on_what_was_asked_before():
    islands = [shapely.box(x, y, x + 99, y + 99) for x in range(0, 900, 200) for y in (-150, 51)]
    ends_m = scattered(0, 40, 900)
    used = waterway(land=islands)
    paths_m = [used.path(end_m, -100) for end_m in ends_m]
    assert sum(path_m is not None and len(path_m) > 3 for path_m in paths_m) > 5
    for end_m, path_m in zip(ends_m, paths_m, strict=True):
        assert np.array_equal(waterway(land=islands).path(end_m, -100), path_m)


def test_a_boat_leaves_a_quay_squarely_and_comes_straight_back_in():
    water = waterway(land=[shapely.box(-6_000, -6_000, 6_000, -2)])
    assert water.path(0, 900 + 50j) == pytest.approx([0, 18j, 900 + 50j], abs=0.2)
    assert water.path(1 + 9j, 0).tolist() == [1 + 9j, 0]


@pytest.mark.parametrize("basin_m", [5, 60])
def test_a_boat_that_keeps_asking_gets_down_a_narrow_channel_and_back(basin_m):
    water = harbour(basin_m)
    for at_m, to_m in [(0, -800 + 900j), (-800 + 900j, 0)]:
        left_m = np.inf
        while at_m != to_m:
            path_m = water.path(at_m, to_m)
            assert line(path_m).distance(water.land) > 5
            assert length_m(path_m) < left_m
            left_m = length_m(path_m)
            at_m = to_m if left_m < 30 else vertices(line(path_m).interpolate(30))[0]


def test_a_quay_on_the_open_sea_opens_no_narrows():
    lagoon = shapely.box(500, -900, 900, -500) | shapely.box(690, -600, 710, 0)
    water = waterway(land=[shapely.box(-6_000, -6_000, 6_000, -2) - lagoon])
    assert water.contains(700 - 700j)
    assert water.path(0, 700 - 700j) is None


def test_a_boat_beyond_the_fence_comes_back_round_the_land():
    water = waterway(
        fence=[shapely.box(-900, -900, 900, 900)], land=[shapely.box(902, -30, 906, 30)]
    )
    path_m = water.path(915, 0)
    assert (path_m[0], path_m[-1]) == (915, 0)
    assert not line(path_m).intersects(water.land)


def test_a_way_from_within_a_zone_leaves_it_clear_of_land_and_of_other_zones():
    own, other = shapely.box(500, -400, 1_500, 400), shapely.box(400, -200, 500, 200)
    water = waterway(keep_out=[own, other], land=[shapely.box(450, 210, 900, 220)])
    path_m = water.path(560 + 150j, 0)
    assert (path_m[0], path_m[-1]) == (560 + 150j, 0)
    assert not line(path_m).intersects(water.land | other.buffer(-0.1))
    assert line(path_m).intersection(own).length < 500


@pytest.mark.parametrize("ends_m", [(-5j, 300j), (300j, -5j)])
def test_an_end_may_be_charted_just_ashore(ends_m):
    path_m = waterway(land=[shapely.box(-900, -900, 900, -2)]).path(*ends_m)
    assert length_m(path_m) == pytest.approx(305, abs=0.1)


def test_a_pond_that_is_all_margin_is_still_crossed():
    water = waterway(fence=[shapely.box(-15, -15, 15, 15)])
    assert not water.contains(0j)
    assert water.path(10j, 0).tolist() == [10j, 0]


def test_an_intricate_shore_is_smoothed_outwards():
    turn = np.linspace(0, 2 * np.pi, 24_000, endpoint=False)
    shore_m = 2_500 + (1_500 + 8 * np.sin(400 * turn)) * np.exp(1j * turn)
    water = waterway(5, land=[shapely.Polygon(line(shore_m))])
    assert 5 <= line(water.path(0, 4_500)).distance(water.land) < 15


@pytest.mark.parametrize(
    ("name", "home"),
    [
        ("monterey_bay", (36.64, -121.92)),
        ("new_york_harbor", (40.68, -74.03)),
        ("sant_feliu_de_guixols", (41.77, 3.035)),
    ],
)
def test_real_coasts(shared_data, name, home):
    coast = read_chart(None, shared_data / "coast" / f"{name}.geojson")
    water = Waterway(Chart(land=coast.land), LocalFrame(*home), Margins.all_of(MARGIN_M), 12_000)
    ends_m = scattered(0, 100, 8_000)
    paths_m = [water.path(0, end_m) for end_m in ends_m[water.contains(ends_m)]]
    paths_m = [path_m for path_m in paths_m if path_m is not None]
    assert any(len(path_m) > 2 for path_m in paths_m)
    assert min(line(path_m).distance(water.land) for path_m in paths_m) >= MARGIN_M
