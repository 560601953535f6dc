"""Whole tracks of a simulated boat under the safety layer."""

import cmath
import math

import pytest
import shapely
from guidance.safety_sea import (
    Boat,
    abandon,
    at_the_wall,
    hostile_mission,
    layer_for,
    sail,
    towards,
    vector,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import box

from seahelm.core.geodesy import LocalFrame
from seahelm.formats.chart import read_chart
from seahelm.guidance.safety import KeepOut, SafetyLayer

HARBOUR = box(-50, -40, 50, 40)
SEA = box(-200, -200, 200, 200)


@pytest.mark.parametrize("seed", range(24))
def test_no_pilot_takes_a_boat_out_of_a_random_basin_or_stalls_it(seed):
    water, boat, pilot = hostile_mission(seed)
    voyage = sail(layer_for(water, boat), boat, pilot, radii=40, seed=seed)
    assert water.contains(voyage.line)
    assert None not in voyage.waypoints
    assert water.contains(shapely.MultiPoint([vector(point) for point in voyage.waypoints]))


@settings(max_examples=25)
@given(seed=st.integers(100, 10**6), radii=st.integers(2, 20))
def test_the_last_waypoint_is_safe_whenever_guidance_dies(seed, radii):
    water, boat, pilot = hostile_mission(seed)
    voyage = sail(layer_for(water, boat), boat, pilot, radii, seed)
    assert water.contains(abandon(boat, voyage.waypoints[-1]).line)


@settings(max_examples=40)
@given(gap=st.floats(4, 12), yaw=st.floats(-math.pi, math.pi), set_rad=st.floats(0, math.tau))
def test_a_boat_that_starts_by_a_wall_in_an_unknown_current_stays_in(gap, yaw, set_rad):
    boat = Boat(position=50 - gap, yaw=yaw, current=cmath.rect(0.3, set_rad))
    voyage = sail(layer_for(HARBOUR, boat), boat, towards(500), radii=8)
    assert HARBOUR.contains(voyage.line)


def test_a_small_boat_slides_along_a_wall_a_few_metres_off():
    boat = Boat(speed=0.4, current=0.02j)
    voyage = sail(layer_for(HARBOUR, boat), boat, at_the_wall(HARBOUR), radii=70)
    gaps = sorted(HARBOUR.boundary.distance(shapely.Point(vector(p))) for p in voyage.track)
    assert gaps[0] > 1
    assert gaps[len(gaps) // 2] < 4
    assert all(voyage.nearest(wall) < 5 for wall in (50, -50, 40j, -40j))


@pytest.mark.parametrize(
    "land",
    [shapely.Point(0, 0).buffer(50), box(-250, -10, 60, 10), box(-60, -0.2, 250, 0.2)],
    ids=["island", "headland", "pier"],
)
def test_a_pilot_that_steers_straight_is_taken_round(land):
    water, boat = SEA - land, Boat(position=-80j, yaw=math.pi / 2, current=0.1 + 0.1j)
    voyage = sail(layer_for(water, boat), boat, towards(80j), radii=70)
    assert water.contains(voyage.line)
    assert voyage.nearest(80j) < 5


@pytest.mark.parametrize(
    "land",
    [
        box(-40, -90, 40, 20) - box(-30, -100, 30, 10),
        box(-250, -31, 40, -30) | box(-40, 30, 250, 31),
        box(-250, -1, -4, 1) | box(-1, -1, 60, 1),
    ],
    ids=["deep bay", "chicane", "gap too narrow"],
)
def test_a_destination_out_of_sight_is_reached(land):
    water, boat = SEA - land, Boat(position=-60j, yaw=math.pi / 2, current=0.1 - 0.1j)
    voyage = sail(layer_for(water, boat), boat, lambda _: 80j, radii=80)
    assert water.contains(voyage.line)
    assert voyage.nearest(80j) < 5


def test_a_boat_that_starts_in_a_creek_facing_out_leaves_it():
    water, boat = HARBOUR | box(0, -4, 100, 4), Boat(position=90, yaw=math.pi)
    voyage = sail(layer_for(water, boat), boat, towards(500), radii=15)
    assert water.contains(voyage.line)
    assert min(point.real for point in voyage.track) < 45


def test_a_boat_that_starts_in_a_creek_facing_in_stops_short_of_its_head():
    water, boat = HARBOUR | box(0, -4, 100, 4), Boat(position=70)
    voyage = sail(layer_for(water, boat), boat, towards(500), radii=15)
    assert water.contains(voyage.line)
    assert voyage.waypoints[-1] is None


@pytest.mark.parametrize("radius", [3, 40])
def test_the_stand_off_is_kept_but_closely(radius):
    boat, keep_out = Boat(position=-70, current=0.25j), KeepOut(vector(0j), radius)
    voyage = sail(layer_for(SEA, boat), boat, towards(0), radii=60, keep_out=keep_out)
    assert radius < voyage.nearest(0) < radius + 6


def test_a_boat_inside_the_stand_off_is_led_out_and_stays_out():
    boat, keep_out = Boat(position=-10), KeepOut(vector(0j), 60)
    voyage = sail(layer_for(SEA, boat), boat, towards(0), radii=40, keep_out=keep_out)
    assert min(map(abs, voyage.track[len(voyage.track) // 2 :])) > 60


def test_the_fence_outranks_a_stand_off_that_covers_it():
    boat, keep_out = Boat(), KeepOut(vector(5 + 0j), 500)
    voyage = sail(layer_for(HARBOUR, boat), boat, towards(0), radii=40, keep_out=keep_out)
    assert HARBOUR.contains(voyage.line)
    assert None not in voyage.waypoints


def test_a_real_coast_is_kept_off(shared_data):
    chart = read_chart(None, shared_data / "coast" / "new_york_harbor.geojson")
    frame, boat = LocalFrame(40.69, -74.03), Boat(radius=60, fix_interval=20, current=-0.3)
    voyage = sail(SafetyLayer(chart, frame, 1.0, 60), boat, towards(-5000 + 500j), radii=90)
    lat, lon = frame.to_geodetic(shapely.get_coordinates(voyage.line).T)
    land = shapely.union_all([shapely.Polygon(outline, holes) for outline, *holes in chart.land])
    assert 0 < land.distance(shapely.linestrings(lon, lat)) < 0.001
