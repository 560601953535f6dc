"""Single answers of the safety layer, on both sides of each limit."""

import cmath
import math
import random

import numpy as np
import pytest
import shapely
from guidance.safety_sea import FRAME, Boat, abandon, layer_for, polygons, vector
from shapely import box

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.guidance.safety import KeepOut, SafetyLayer, Situation
from seahelm.guidance.safety._approach import approach_m
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._shore import Shore
from seahelm.models.motion import Pose

BASIN = box(-100, -100, 100, 100)
EAST, NORTH, WEST = 0.0, math.pi / 2, math.pi


def situation(position=0j, yaw=EAST, current=0j, sd=0.02, reaction=1.0):
    return Situation(Pose(vector(position), yaw), vector(current), sd, reaction)


def passes(layer, situation, wanted, keep_out=None):
    wanted = vector(wanted)
    return layer.screen(situation, wanted, keep_out) is wanted


def degrees_box(west, south, east, north):
    return [[(west, south), (east, south), (east, north), (west, north), (west, south)]]


@pytest.fixture(scope="module")
def basin():
    return layer_for(BASIN, Boat(radius=5))


def test_no_chart_passes_everything_however_far_away():
    layer = SafetyLayer(Chart(), FRAME, 1.0, 5.0)
    assert passes(layer, situation(3e6), 3e6 - 1)
    assert layer.contains(vector(3e6))
    assert layer.in_sight(vector(0j), vector(3e6))


def test_the_first_metres_of_a_long_leg_are_screened_too():
    rock = box(30, 3, 45, 12)  # the current sets the vehicle onto it
    layer = SafetyLayer(Chart(land=polygons(rock)), FRAME, 1.0, 5.0)
    assert not passes(layer, situation(current=0.2j), 3_000)
    assert passes(layer, situation(-500j, current=0.2j), 500 - 500j)


def test_a_waypoint_by_the_wall_passes_only_along_it(basin):
    assert passes(basin, situation(96 + 0j, NORTH), 96 + 13j)
    assert not passes(basin, situation(83 + 13j, EAST), 96 + 13j)


def test_a_boat_that_reaches_its_waypoint_between_two_fixes_can_leave_it(basin):
    rng, arrivals = random.Random(0), 0
    while arrivals < 200:
        current = cmath.rect(rng.uniform(0, 0.35), rng.uniform(0, math.tau))
        boat = Boat(rng.uniform(65, 92), rng.uniform(0, math.tau), current=current)
        boat.radius_scale = rng.uniform(0.9, 1.2)
        wanted = complex(rng.uniform(86, 98), rng.uniform(-25, 25))
        if passes(basin, situation(boat.position, boat.yaw, current, 0.2, 40), wanted):
            arrivals += 1
            assert abandon(boat, wanted)
            there = situation(boat.position, boat.yaw, current, 0.2, 40)
            assert basin.screen(there, vector(0j)) is not None


def test_a_waypoint_outside_becomes_one_inside_on_the_nearer_side(basin):
    answer = basin.screen(situation(94 + 0j, 0.8), vector(104 + 10j))
    assert basin.contains(answer)
    assert 0.8 < math.atan2(answer[1], answer[0] - 94) < NORTH


def test_a_turn_that_would_swing_into_the_wall_is_refused(basin):
    assert passes(basin, situation(85 + 0j, EAST), 75 + 30j)
    assert not passes(basin, situation(95 + 0j, EAST), 75 + 30j)


def test_the_current_and_its_doubt_count(basin):
    start, wanted = 89 + 0j, 70 + 30j
    assert passes(basin, situation(start, current=-0.4), wanted)
    assert passes(basin, situation(start), wanted)
    assert not passes(basin, situation(start, current=0.4), wanted)
    assert not passes(basin, situation(start, sd=0.2), wanted)


@pytest.mark.parametrize("east", np.linspace(20, 30, 11))
def test_no_post_slips_between_the_points_of_a_long_leg(east):
    layer = layer_for(BASIN - box(east, -0.05, east + 0.1, 0.05), Boat())
    assert not passes(layer, situation(0.5j, sd=0), 80 + 0.5j)


def test_a_creek_is_entered_only_if_there_is_room_to_turn_in_it():
    for width, entered in (9, False), (30, True):
        layer = layer_for(BASIN | box(0, -width / 2, 300, width / 2), Boat())
        assert passes(layer, situation(95 + width / 4 * 1j), 130 + width / 4 * 1j) == entered


def test_a_gap_is_passed_if_there_is_room_beyond_it():
    layer = layer_for(BASIN - box(0, 4, 2, 100) - box(0, -100, 2, -4), Boat())
    assert passes(layer, situation(-5 + 0j), 15 + 0j)


def test_an_alternative_lies_beyond_the_next_fix(basin):
    answer = basin.screen(situation(70 + 0j, reaction=40), vector(200 + 0j))
    assert math.dist(answer, (70, 0)) > 35


@pytest.mark.parametrize(
    ("east", "yaw", "holds"),
    [(97, EAST, True), (100.5, WEST, False), (100.5, EAST, True), (105, EAST, False)],
    ids=["facing the wall", "just out, coming back", "just out, leaving", "well out"],
)
def test_a_vehicle_in_trouble_holds_unless_it_has_a_way_out(basin, east, yaw, holds):
    answer = basin.screen(situation(east + 0j, yaw), vector(50 + 0j))
    assert (answer is None) == holds
    assert holds or basin.contains(answer)


def test_a_vehicle_on_land_holds():
    layer = SafetyLayer(Chart(land=polygons(box(-900, -900, 900, 900))), FRAME, 1.0, 5.0)
    assert layer.screen(situation(), vector(10 + 0j)) is None


def test_a_fence_under_land_leaves_nowhere_to_go():
    chart = Chart(fence=polygons(BASIN), land=polygons(BASIN.buffer(10)))
    assert SafetyLayer(chart, FRAME, 1.0, 5.0).screen(situation(), vector(10 + 0j)) is None


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_what_is_not_finite_gives_a_hold(basin, bad):
    assert basin.screen(situation(), np.array([bad, 0])) is None
    assert basin.screen(situation(sd=bad), vector(10 + 0j)) is None
    assert basin.screen(situation(reaction=bad), vector(10 + 0j)) is None


def test_the_stand_off_guards_the_way_and_not_only_the_waypoint():
    layer, keep_out = SafetyLayer(Chart(), FRAME, 1.0, 5.0), KeepOut(vector(30 + 0j), 10.0)
    assert not passes(layer, situation(), 60 + 0j, keep_out)
    assert passes(layer, situation(15j), 60 + 15j, keep_out)


def test_sight_is_blocked_by_land():
    layer = layer_for(BASIN - box(0, -10, 1, 10), Boat())
    assert layer.in_sight(vector(-20 + 11j), vector(20 + 11j))
    assert not layer.in_sight(vector(-20 + 9j), vector(20 + 9j))


@pytest.mark.parametrize("origin_lon", [179.999, -179.999])
@pytest.mark.parametrize(
    "fence",
    [
        [degrees_box(179.99, -17.01, 180.01, -16.99)],
        [degrees_box(179.99, -17.01, 180, -16.99), degrees_box(-180, -17.01, -179.99, -16.99)],
    ],
    ids=["whole", "split"],
)
def test_the_antimeridian_is_no_wall(fence, origin_lon):
    frame = LocalFrame(-17, origin_lon)
    layer = SafetyLayer(Chart(fence), frame, 1.0, 5.0)
    assert passes(layer, situation(-200 + 0j), 200 + 0j)
    assert not layer.contains(frame.to_local(-17, -179.98))


def test_long_edges_follow_their_parallel():
    frame = LocalFrame(70.5, 0)
    layer = SafetyLayer(Chart([degrees_box(-5, 70, 5, 71)]), frame, 1.0, 5.0)
    for lat, inside in (70.00001, True), (69.99999, False), (70.99999, True), (71.00001, False):
        assert layer.contains(frame.to_local(lat, 0.123)) == inside


def test_land_over_the_antipode_stays_there():
    layer = SafetyLayer(Chart(land=[degrees_box(150, -60, 200, -30)]), FRAME, 1.0, 5.0)
    assert passes(layer, situation(), 20 + 0j)


def test_a_fence_may_cover_the_pole():
    frame = LocalFrame(89.99, 30)
    layer = SafetyLayer(Chart([degrees_box(-180, 89.9, 180, 90)]), frame, 1.0, 5.0)
    assert all(layer.contains(frame.to_local(89.95, lon)) for lon in (-170, -60, 0, 170))
    assert not layer.contains(frame.to_local(89.85, 0))


def test_overlapping_fences_join_and_land_is_taken_out():
    fence = polygons(box(-50, -50, 10, 50)) + polygons(box(0, -50, 50, 50))
    layer = SafetyLayer(Chart(fence, polygons(shapely.Point(0, 30).buffer(5))), FRAME, 1.0, 5.0)
    assert passes(layer, situation(-20 + 0j), 20 + 0j)
    assert not layer.contains(vector(30j))


def test_a_hold_that_might_work_is_not_traded_for_a_turn_in_an_unknown_current(basin):
    wanted = vector(50 + 0j)
    assert basin.screen(situation(97.6 + 0j, -0.85, sd=0.2, reaction=1.5), wanted) is None
    assert basin.screen(situation(97.6 + 0j, -0.85, sd=0.01, reaction=1.5), wanted) is not None


@pytest.mark.parametrize("interval_s", [5, 10])
def test_a_bad_fix_does_not_loop_a_boat_round_its_waypoint_and_into_the_wall(interval_s):
    rng, layer = np.random.default_rng(0), layer_for(BASIN, Boat(speed=1.5, radius=3))
    passed = []
    for _ in range(150):
        fix, yaw = complex(rng.uniform(94, 96), rng.uniform(96.5, 98.3)), rng.uniform(-0.6, 0)
        believed = situation(fix, yaw, reaction=interval_s)._replace(fix_sd_m=0.5)
        wanted = layer.approach_m(believed, 99.7 + 99.7j, 1.8, np.isfinite)
        for error in 1.3 * np.exp(1j * np.arange(6)) if abs(wanted - fix) < 6 else ():
            boat = Boat(fix + error, yaw, speed=1.5, radius=3)
            for _ in range(10 * interval_s):
                if abs(wanted - boat.position) > 1:  # where its autopilot stops
                    boat.advance(wanted, 0.1)
                    passed.append(boat.position)
    assert len(passed) > 1_000
    assert shapely.contains_xy(BASIN, np.real(passed), np.imag(passed)).all()


def test_a_run_in_has_a_waypoint_from_wherever_the_piece_is_within_reach():
    shore = Shore(shapely.box(-50, -50, 50, 0), 0.1)
    for north_m in np.arange(-1.6, -4, -0.2):
        motion = Motion(1j * north_m, 1 + 0j, 2.0, 0j, 0.0, 2.0, False)
        waypoint_m = approach_m(motion, shore, 1.4, -1.5j, 1.8, shore.contains)
        assert shore.contains(waypoint_m)
