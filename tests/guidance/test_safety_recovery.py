"""Getting out of trouble: back inside, off a quay, past another boat, and clear of a lee shore."""

import math

import pytest
from guidance.safety_sea import FRAME, Boat, abandon, sail, towards, vector
from guidance.safety_trials import (
    QUAY,
    encounter,
    in_a_stream,
    layer_on,
    leaves_berth,
    meeting,
    place,
    recovery,
)
from guidance.test_safety import EAST, NORTH, WEST, degrees_box, situation
from shapely import box

from seahelm.core.chart import Chart
from seahelm.guidance.safety import SafetyLayer

BASIN = box(-100, -100, 100, 100)
ANYWHERE = vector(900 + 900j)


def code(layer, situation):
    warning = layer.trouble(situation)
    return warning and warning.code


def way_out(layer, situation):
    return complex(*layer.screen(situation, ANYWHERE))


@pytest.mark.parametrize("seed", range(6))
def test_a_boat_outside_or_in_a_closed_area_gets_back_and_stays_there(seed):
    found = recovery(seed)
    assert found.back
    assert not any([found.aground, found.trespassed, found.strayed_again, found.holding])
    assert found.run < 2 * found.straight + 50


@pytest.mark.parametrize(
    ("east", "holds", "expected"),
    [(115, False, "outside"), (590, False, "outside"), (610, True, "outside-holding")],
)
def test_only_a_boat_that_is_a_little_outside_comes_back(east, holds, expected):
    layer, outside = layer_on(Boat(), BASIN), situation(east + 0j, NORTH)
    answer = layer.screen(outside, ANYWHERE)
    assert (answer is None) == holds
    assert holds or layer.contains(answer)
    assert code(layer, outside) == expected


def test_a_fence_with_swapped_coordinates_gives_a_hold_and_a_hint():
    layer = SafetyLayer(Chart([degrees_box(46.9, -5.1, 47.1, -4.9)]), FRAME, 1.0, 5.0)
    assert layer.screen(situation(), ANYWHERE) is None
    assert "longitude first" in layer.trouble(situation()).text


def test_the_way_back_goes_round_land_unless_that_is_too_far():
    boat = Boat(130, WEST)
    mole = box(105, -150, 110, 150)
    voyage = sail(layer_on(boat, BASIN, mole), boat, towards(0), 70)
    assert BASIN.contains(place(boat.position))
    assert not mole.intersects(voyage.line)
    far_round = layer_on(boat, BASIN, box(105, -900, 110, 900))
    assert far_round.screen(situation(130 + 0j, NORTH), ANYWHERE) is None


def test_the_way_out_of_a_zone_allows_for_the_current_and_the_turn():
    layer = layer_on(Boat(), zones=[box(-40, -900, 50, 900)])
    assert way_out(layer, situation(yaw=NORTH)).real < -40
    assert way_out(layer, situation(yaw=NORTH, current=0.3)).real > 50
    assert way_out(layer, situation(yaw=EAST)).real > 50
    assert code(layer, situation()) == "in-zone"


def test_another_zone_is_crossed_only_if_there_is_no_other_way():
    own = box(-30, -90, 200, 90)
    beside = layer_on(Boat(), zones=[own, box(-60, -200, -30, 200)])
    assert abs(way_out(beside, situation(yaw=WEST)).imag) > 90
    ring = layer_on(Boat(), zones=[own, own.buffer(20) - own])
    assert way_out(ring, situation(yaw=WEST)).real < -50


def test_a_boat_in_one_zone_that_faces_another_clips_it_only_if_it_must_go_home():
    zones = [box(-20, -20, 20, 20), box(3, -60, 90, 60)]
    layer, homeward = layer_on(Boat(), zones=zones), situation()._replace(homeward=True)
    assert layer.screen(situation(), ANYWHERE) is None
    assert code(layer, situation()) == "cannot-turn"
    boat = Boat()
    assert abandon(boat, way_out(layer, homeward)).line.bounds[2] < 1.5 * boat.radius
    assert boat.position.real < 3
    assert layer_on(Boat(pivots=True), zones=zones).screen(homeward, ANYWHERE) is None


def test_a_zone_is_not_left_through_the_fence_nor_into_a_pocket():
    fence = box(-100, -50, 900, 50)
    layer = layer_on(Boat(), fence, zones=[box(200, -60, 320, 60)])
    assert way_out(layer, situation(280 + 40j, NORTH)).real < 280
    assert way_out(layer, situation(280 + 0j, EAST)).real < 280


def test_a_boat_on_the_very_edge_of_a_zone_is_led_away_from_it():
    chart = Chart(keep_out=[degrees_box(FRAME.lon, FRAME.lat, -4.99, 47.01)])
    answer = way_out(SafetyLayer(chart, FRAME, 1.0, 5.0), situation(yaw=WEST))
    assert answer.real < -5


def test_a_zone_that_covers_all_the_water_gives_a_hold():
    layer = layer_on(Boat(), BASIN, zones=[BASIN.buffer(5)])
    assert layer.screen(situation(), ANYWHERE) is None
    assert code(layer, situation()) == "in-zone-holding"


@pytest.mark.parametrize("east", [-23, -12], ids=["facing the margin", "within it"])
def test_a_boat_in_or_at_a_zones_margin_goes_on_without_entering_the_zone(east):
    zone, boat = box(0, -50, 60, 50), Boat(east, EAST)
    voyage = sail(layer_on(boat, zones=[zone], zone_margin_m=20), boat, lambda _: 150, 70)
    assert not zone.intersects(voyage.line)
    assert voyage.nearest(150) < 5


def test_a_berth_within_a_zones_margin_can_be_reached():
    zone, boat = box(8, -50, 60, 50), Boat(-80, radius=3)
    for berths_m, reached in ([0j], True), ([], False):
        layer = layer_on(boat, zones=[zone], zone_margin_m=20, berths_m=berths_m)
        voyage = sail(layer, Boat(-80, radius=3), lambda _: 0j, 30)
        assert (voyage.nearest(0) < 5) == reached


@pytest.mark.parametrize(
    ("land", "east", "yaw", "expected"),
    [
        (QUAY, 3, NORTH, "ashore"),
        (QUAY, 3, EAST, "cannot-turn"),
        (QUAY, 6, WEST, "ashore-holding"),
        (box(0, -90, 4, 90), 1.5, WEST, "ashore-holding"),
    ],
    ids=["alongside", "facing in", "too far in", "thin pier"],
)
def test_a_fix_just_inside_charted_land(land, east, yaw, expected):
    layer, ashore = layer_on(Boat(), land=land), situation(east + 0j, yaw)
    answer = layer.screen(ashore, vector(-50 + 0j))
    assert code(layer, ashore) == expected
    assert answer[0] < -2 if expected == "ashore" else answer is None


@pytest.mark.parametrize("seed", range(6))
def test_a_boat_that_pivots_leaves_a_berth_where_it_faces_the_quay(seed):
    voyage, land = leaves_berth(seed, pivots=True)
    assert not land.intersects(voyage.line)
    assert voyage.track[-1].real < -30


@pytest.mark.parametrize(
    ("radius", "pivots", "at_rest", "leaves", "expected"),
    [
        (5, False, True, False, "cannot-turn"),
        (5, True, False, False, None),
        (5, True, True, True, None),
        (0.5, False, False, True, None),
    ],
)
def test_one_that_cannot_pivot_says_so(radius, pivots, at_rest, leaves, expected):
    layer = layer_on(Boat(radius=radius, pivots=pivots), land=QUAY)
    berthed = situation(-1.5 + 0j)._replace(at_rest=at_rest)
    assert (layer.screen(berthed, vector(-50 + 0j)) is not None) == leaves
    assert code(layer, berthed) == expected


def test_a_pond_too_small_to_move_in_has_no_safe_way():
    assert code(layer_on(Boat(), box(-1.5, -1.5, 1.5, 1.5)), situation()) == "no-safe-way"


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4])
def test_boats_that_give_way_keep_the_margin_and_get_past(seed):
    from_land, apart, arrived = meeting(seed)
    assert from_land > 19
    assert apart > 10
    assert arrived


def test_without_a_margin_they_give_way_towards_the_land():
    assert meeting(0, margin=0)[0] < 15


def test_a_boat_that_blocks_a_channel_for_good_is_passed_through_the_margin():
    from_land, apart, arrived = meeting(7)
    assert 5 < from_land < 19
    assert apart > 10
    assert arrived


def test_a_berth_inside_the_margin_is_reached_and_left_past_a_moored_boat():
    for start, yaw, goal in (-60 + 0j, EAST, -6 + 0j), (-6 + 0j, WEST, -60 + 0j):
        boats = [Boat(-16 + 8j, radius=3), Boat(start, yaw, radius=3)]
        _, track = encounter(QUAY, boats, [None, goal], 120)
        assert abs(track[-1] - goal) < 8


@pytest.mark.parametrize("seed", [0, 7, 8, 16, 19])
def test_a_stream_faster_than_the_boat_does_not_set_it_ashore(seed):
    assert in_a_stream(seed, 1, 1.5) == (False, False)


@pytest.mark.parametrize("seed", range(3))
def test_nor_does_one_nearly_as_fast(seed):
    assert in_a_stream(seed, 0.8, 1) == (False, False)


def test_where_no_heading_escapes_it_stems_the_stream():
    layer = layer_on(Boat(), land=QUAY)
    answer = complex(*layer.screen(situation(-60 + 0j, WEST, current=1.3), vector(-60 + 90j)))
    assert abs(math.remainder(math.atan2(answer.imag, answer.real + 60) - WEST, math.tau)) < 0.3


def test_a_fast_stream_along_the_shore_changes_no_waypoint():
    wanted = vector(-300 + 30j)
    layer = layer_on(Boat(), land=QUAY)
    assert layer.screen(situation(-300 + 0j, NORTH, current=1.2j), wanted) is wanted
