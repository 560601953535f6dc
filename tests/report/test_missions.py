"""A plan's files, read back by other people's software."""

import json
from datetime import UTC, datetime

import gpxpy
import numpy as np
import pytest
import shapely
from links.test_mavsdk import overheard
from made_up_plans import HOME, START_S, made_up, square
from mavsdk.plugins.mission_raw import MissionRaw
from pymavlink import mavwp

from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.report.exports.missions import PlanFiles

CHART = Chart([[square(0, 2_000)]], [[square(-1_000, 100)]], [[square(-1_000j, 100)]])
ROUTES = [[[600, 600 + 800j], [-300j]], [], [[900j]]]
NAMES = ["<b>net</b> & \x01rope", "crate", "buoy", "bottle", "drum"]
WAYPOINT, CHANGE_SPEED, INCLUSION, EXCLUSION = 16, 178, 5001, 5002


@pytest.fixture
def itinerary():
    return made_up(ROUTES, [1_500], CHART, 0.28, NAMES, pickup_time=44.5)[0]


@pytest.fixture
def folder(itinerary, tmp_path):
    PlanFiles.of(itinerary).write(tmp_path / "out", itinerary.sighted)
    return tmp_path / "out"


def listing(folder):
    return sorted(path.name for path in folder.glob("[!.]*"))


def places(trip):
    return np.array([(stop.lat, stop.lon) for stop in trip.stops])


def test_each_trip_has_its_own_missions(folder):
    stems = ["boat-1-trip-1", "boat-1-trip-2", "boat-3-trip-1"]
    missions = [stem + suffix for stem in stems for suffix in (".plan", ".waypoints")]
    assert listing(folder) == [*missions, "routes.geojson", "routes.gpx"]


def test_mavsdk_imports_both_kinds_of_mission(itinerary, folder):
    def waypoints(imported):
        items = [item for item in imported.mission_items if item.command == WAYPOINT]
        return np.array([(item.x / 1e7, item.y / 1e7, item.param1) for item in items])

    with overheard(as_autopilot=False) as (system, _, _):
        importer = MissionRaw(system)
        for trip in itinerary.trips:
            stem = folder / f"boat-{trip.boat}-trip-{trip.number}"
            plan = importer.import_qgroundcontrol_mission(f"{stem}.plan")
            text = importer.import_mission_planner_mission(f"{stem}.waypoints")
            holds_s = [0, *[45] * len(trip.pieces), 0]
            expected = np.column_stack([places(trip), holds_s])
            for found in waypoints(plan), waypoints(text):
                # What comes before the route is home, which MAVSDK adds for ArduPilot.
                assert np.allclose(found[-len(expected) :], expected, rtol=0, atol=2e-7)
                assert np.allclose(found[: -len(expected)], (*HOME, 0), rtol=0, atol=2e-7)
            fence = [(item.command, item.param1) for item in plan.geofence_items]
            assert fence == [(INCLUSION, 4)] * 4 + [(EXCLUSION, 4)] * 8
        importer.destroy()


def rover_speeds_mps(items):
    """Each leg's, as Rover's `AP_Mission` and `ModeAuto` have it.

    A leg's first speed item runs before the leg begins, and fails if the boat is keeping station.
    The boat starts at its first waypoint, so that leg is over before a second item can run.
    """
    speed_mps, loitering, changes_mps, first = 5.0, True, [], True
    for item in items:
        if item.command == CHANGE_SPEED:
            changes_mps.append(item.param2)
            continue
        speed_mps = [speed_mps, *changes_mps[loitering : 1 if first else None]][-1]
        yield speed_mps
        loitering, changes_mps, first = first or item.param1 > 0, [], False


def test_pymavlink_reads_home_first_and_a_ground_speed_for_each_leg(itinerary, folder):
    loader = mavwp.MAVWPLoader()
    loader.load(str(folder / "boat-1-trip-1.waypoints"))
    home, *items = loader.wpoints
    assert (home.seq, home.command, home.x, home.y) == (0, WAYPOINT, *HOME)
    found = [(item.x, item.y) for item in items if item.command == WAYPOINT]
    assert np.allclose(found, places(itinerary.trips[0]), rtol=0, atol=1e-7)
    # With 0.28 m/s to the east: downstream, across, and back on a 3-4-5 triangle's long side.
    # The plan starts each later leg 12.5 m downstream, where the boat has drifted with its piece.
    shares = [1, 800 / np.hypot(800, 12.46), 1_000 / np.hypot(800, 612.46)]
    homeward_mps = np.sqrt(1 - (0.8 * 0.28) ** 2) - 0.6 * 0.28
    wanted_mps = np.multiply([1.28, 0.96, homeward_mps], shares)
    assert list(rover_speeds_mps(items))[1:] == pytest.approx(wanted_mps, abs=0.005)
    assert {item.param1 for item in items if item.command == CHANGE_SPEED} == {1}


def test_gpx_has_a_timed_route_for_each_trip_and_names_stay_text(itinerary, folder):
    gpx = gpxpy.parse((folder / "routes.gpx").read_text(encoding="utf-8"))
    assert [point.name for point in gpx.waypoints] == ["<b>net</b> & \ufffdrope", *NAMES[1:4]]
    assert [each.name for each in gpx.routes] == [each.name for each in itinerary.trips]
    first = gpx.routes[0]
    assert first.length() == pytest.approx(600 + 800 + 1_000, rel=0.005)
    assert first.points[1].time == datetime.fromtimestamp(START_S + 600, UTC)


def test_geojson_has_the_zones_routes_pickups_and_what_was_left(itinerary, folder):
    features = json.loads((folder / "routes.geojson").read_bytes())["features"]
    by_kind = {}
    for feature in features:
        assert shapely.geometry.shape(feature["geometry"]).is_valid
        by_kind.setdefault(feature["properties"]["kind"], []).append(feature)
    counts = {kind: len(each) for kind, each in by_kind.items()}
    assert counts == {"fence": 1, "keep-out": 1, "route": 3, "pick-up": 4, "left": 1}
    line = by_kind["route"][0]["geometry"]["coordinates"]
    assert np.allclose(np.fliplr(line), places(itinerary.trips[0]), rtol=0, atol=1e-8)
    assert [each["properties"]["id"] for each in by_kind["pick-up"]] == NAMES[:4]
    assert by_kind["left"][0]["properties"]["reason"] == "no time"


def test_a_mission_too_long_for_the_autopilot_is_noted():
    places_m = 500 * np.exp(1j * np.linspace(0, 3, 660))
    (note,) = PlanFiles.of(made_up([[places_m]], pickup_time=0)[0]).notes
    assert "666 mission items" in note


def test_a_new_plan_clears_the_old_one_and_nothing_else(itinerary, folder):
    (folder / "boat-1.plan").write_text("mine")
    PlanFiles.of(made_up([[], [[100]]])[0]).write(folder, itinerary.sighted)
    new = ["boat-2-trip-1.plan", "boat-2-trip-1.waypoints", "routes.geojson", "routes.gpx"]
    assert listing(folder) == ["boat-1.plan", *new]


def test_a_plan_for_other_pieces_is_not_replaced(folder):
    other, _ = made_up([[[100]]])
    with pytest.raises(InputError, match="other inputs"):
        PlanFiles.of(other).write(folder, other.sighted)


def test_a_mission_that_was_saved_again_elsewhere_is_not_lost(itinerary, folder):
    path = folder / "boat-3-trip-1.waypoints"
    loader = mavwp.MAVWPLoader()
    loader.load(str(path))
    loader.save(str(path))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(InputError, match=r"boat-3-trip-1\.waypoints has been changed"):
        PlanFiles.of(made_up([[[100]]])[0]).write(folder, itinerary.sighted)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
