"""Getting home, for both missions: on the battery, against tides, and with no chart."""

import cmath
import math

import numpy as np
import pytest
import shapely
from fleet_missions import box, place
from guidance.hard_missions import HardMission
from guidance.vehicle.launch import MISSIONS, Launch

from seahelm.core.chart import Chart
from seahelm.core.messages import Control, Nav, Restart
from seahelm.guidance.vehicle.trail import MAX_POINTS, extended, retraced
from seahelm.models.sea import Sea

both = pytest.mark.parametrize("mission", MISSIONS)


def driven(boat, *corners_m):
    """By the operator, at 1 m/s."""
    boat.step()
    boat.tell(Control(boat.time, granted=False))
    for corner_m in corners_m:
        boat.waypoint_m = corner_m
        boat.until(lambda corner_m=corner_m: abs(boat.position_m - corner_m) < 6)
    boat.tell(Control(boat.time, granted=True))
    return boat


@pytest.mark.parametrize("endurance", [None, 2_500.0])
def test_a_tracking_vehicle_turns_home_in_time_and_stays_until_it_is_told(endurance):
    boat = Launch("track", goal_m=500, lasts_s=2_500.0, endurance=endurance)
    boat.until(lambda: boat.reply.state == "returning").until(boat.is_home)
    assert boat.battery == pytest.approx(0.15, abs=0.04)
    boat.battery = 1.0
    assert boat.sail(100).is_home()
    assert boat.reply.targets[0].accuracy < 2
    boat.order("resume")
    boat.until(lambda: abs(boat.position_m - 500) < 60, within_s=900)


def test_a_tracking_vehicle_with_no_gauge_may_be_a_ship_and_stays_out():
    boat = Launch("track", goal_m=200, lasts_s=1e9, endurance=None, fix_s=20)
    boat.gauge = lambda _: None
    assert (boat.sail(3_000).reply.state, boat.reply.battery) == ("tracking", None)


def test_with_no_chart_it_goes_back_round_a_pier_that_nobody_mentioned():
    pier = shapely.box(40, -500, 44, 200)
    boat = driven(Launch("track", fix_s=2), 30 + 210j, 55 + 210j, 55 - 50j)
    way_out = boat.wake
    boat.order("home")
    boat.until(boat.is_home, within_s=600)
    assert not boat.wake.intersects(pier)
    assert way_out.buffer(7).contains(boat.wake)  # the turn about is two radii wide


def test_it_keeps_to_its_trail_across_a_current():
    boat = Launch("track", fix_s=10)
    boat.current_mps = lambda _: 0.5j
    way_out = boat.sail(600).wake
    boat.order("home")
    boat.until(lambda: abs(boat.position_m) < 250).track_m.clear()
    assert way_out.buffer(3).contains(boat.until(lambda: boat.position_m.real < 80).wake)


@both
def test_it_gets_back_to_a_berth_that_is_within_the_margin_of_a_zone(mission):
    boat = Launch(mission, chart=Chart(keep_out=[box(-60 + 8j, 60 + 90j)])).sail(300)
    boat.order("home")
    boat.until(lambda: boat.reply.reason == "at home, as ordered", within_s=500)


@both
def test_a_boat_with_no_turning_circle_leaves_a_berth_where_it_faces_the_quay(mission):
    quay = Chart(land=[box(2 - 50j, 60 + 50j)])
    boat = Launch(mission, goal_m=-200, chart=quay, fix_s=1, turn_radius=0.0)
    boat.turn_radius_m = 0.01
    boat.until(lambda: boat.position_m.real < -100, within_s=300)
    assert boat.wake.bounds[2] < 2


def test_it_does_not_sail_its_loops_again():
    boat = Launch("track", goal_m=150).sail(2_000)
    boat.order("home")
    boat.until(boat.is_home, within_s=350)


@pytest.mark.parametrize(("fix_s", "cuts"), [(2, False), (20, True)])
def test_it_leaves_out_a_loop_that_closed_to_within_its_run_between_fixes(fix_s, cuts):
    boat = driven(Launch("track", fix_s=fix_s), 60, 300, 300 + 200j, 100 + 200j, 100 + 14j)
    boat.order("home")
    left_s = boat.clock_s
    assert (boat.until(boat.is_home).clock_s - left_s < 300) == cuts


def test_it_does_not_go_back_past_its_home_to_a_trail_that_it_overshot():
    trail_m = np.array([0, 60j, 150j, 55 - 85j])
    assert abs(retraced(trail_m, 35 + 0j, 300.0, 40.0)[-1]) < 1
    assert retraced(trail_m, 35 + 0j, 300.0, 2.0)[-2] == 150j


def test_a_trail_that_has_passed_through_the_berth_is_followed_back_only_to_there():
    """The loop that holds the berth is cut, when the last leg crosses the first."""
    corners_m = -300, -300 - 300j, 300 - 300j, 300 + 100j, 8 + 100j, 8 - 400j
    boat = driven(Launch("track", lasts_s=40_000.0), *corners_m)
    boat.order("home")
    boat.until(boat.is_home, within_s=450)


def test_a_stated_home_is_made_for_from_the_nearest_water_that_was_crossed():
    boat = driven(Launch("track", home=place(300 + 100j)), 400)
    boat.order("home")
    boat.until(lambda: boat.reply.reason == "at home, as ordered", within_s=250)
    assert abs(boat.position_m - (300 + 100j)) < 15


def test_carried_elsewhere_between_runs_it_does_not_set_off_over_unknown_ground():
    boat = Launch("track").sail(100)
    boat.tell(Restart(boat.time))
    boat.clock_s, boat.position_m, boat.waypoint_m = 7 * 86_400, 5_000j, None
    boat.order("home")
    assert boat.sail(60).position_m == 5_000j
    assert "no-way-home" in boat.warnings


def test_a_receivers_false_start_is_not_taken_for_home():
    boat = Launch("track")
    boat.tell(Nav(boat.time - 1, *place(-3_000), 0.0))
    boat.sail(300).order("home")
    boat.until(lambda: boat.reply.reason == "at home, as ordered", within_s=400)
    assert boat.is_home()


def test_a_long_trail_is_thinned_and_keeps_its_shape():
    meander_m = np.array([complex(5 * n, 50 * math.sin(n / 40)) for n in range(MAX_POINTS + 9)])
    trail_m = meander_m[:MAX_POINTS]
    for point_m in meander_m[MAX_POINTS:]:
        trail_m = extended(trail_m, point_m, 4.0)
    assert len(trail_m) < MAX_POINTS / 2
    kept = shapely.LineString(trail_m[:, None].view(float))
    assert shapely.distance(kept, shapely.points(meander_m[:, None].view(float))).max() < 0.6


@both
@pytest.mark.parametrize(
    ("peak_mps", "period_s", "phase_rad"),
    [(1.5, 44_712, 0.0), (0.8 + 0.6j, 44_712, -0.4), (1.2, 22_356, 0.0), (1.3, 86_164, 0.3)],
)
def test_it_is_home_before_a_tide_that_nobody_forecast(mission, peak_mps, period_s, phase_rad):
    boat = Launch(mission, goal_m=5_000, fix_s=15, lasts_s=21_600.0)
    boat.current_mps = lambda clock_s: (
        peak_mps * math.sin(math.tau * clock_s / period_s + phase_rad)
    )
    boat.until(lambda: "turned-home" in boat.warnings)
    assert max(map(abs, boat.track_m)) > 500
    boat.until(boat.is_home)
    assert abs(boat.current_mps(boat.clock_s)) < 1
    assert any(warning.code == "tide" for reply in boat.replies for warning in reply.warnings)


def test_a_strong_stream_does_not_set_it_below_its_line_home():
    boat = driven(Launch("collect", goal_m=5_000, fix_s=20, lasts_s=40_000.0), 600)
    boat.sail(300).current_mps = lambda _: 0.75j
    boat.sail(400).order("home")
    start_m, boat.track_m = boat.position_m, []
    boat.until(boat.is_home)
    below = (np.array(boat.track_m) / start_m).imag
    assert -0.1 < below.min() < below.max() < 0.015


class SlackWaterForecast:
    def at(self, points_m, clock_s):
        return np.zeros(np.broadcast(points_m, clock_s).shape, complex)


@pytest.mark.parametrize(("peak_mps", "turns_m"), [(0.0, (9_000, 9_360)), (0.8, (500, 7_000))])
def test_a_forecast_is_relied_on_only_while_it_is_borne_out(peak_mps, turns_m):
    """In still water, 85% of this battery goes 9,180 m and back. The gauge reads to 1%."""
    boat = Launch("collect", 10_000, fix_s=20, lasts_s=21_600.0, sea=Sea(SlackWaterForecast()))
    boat.current_mps = lambda clock_s: peak_mps * math.sin(math.tau * clock_s / 44_712)
    boat.until(lambda: boat.reply.state == "returning")
    assert turns_m[0] < abs(boat.position_m) < turns_m[1]
    assert boat.until(boat.is_home).battery > 0.02


def test_a_moderate_tide_does_not_end_a_mission_that_has_battery_to_spare():
    boat = Launch("track", goal_m=800, fix_s=20, lasts_s=200_000.0)
    boat.current_mps = lambda clock_s: 0.5 * math.sin(math.tau * clock_s / 44_712)
    assert {reply.state for reply in boat.sail(14_000).replies[5:]} == {"tracking"}


@both
@pytest.mark.parametrize("current_mps", [0j, 0.4, 0.3j])
def test_a_fouled_propeller_is_not_blamed_on_the_current(mission, current_mps):
    boat = Launch(mission, goal_m=3_000, lasts_s=20_000.0)
    boat.current_mps = lambda _: current_mps
    assert not boat.sail(400).warnings
    boat.power = 0.0
    boat.until(lambda: "no-way" in boat.warnings, within_s=130)
    assert "no-way" in boat.sail(900).warnings
    assert boat.reply.reason == "it is making too little way"
    boat.power = 1.0
    boat.until(lambda: "no-way" not in boat.warnings, within_s=130)


@both
def test_a_boat_that_is_slowed_by_weed_turns_home_for_the_speed_that_it_has(mission):
    boat = Launch(mission, goal_m=3_000).sail(500)
    boat.power = 0.55
    assert boat.until(boat.is_home).battery > 0.1


@both
def test_a_strong_current_from_the_start_is_not_blamed_on_the_propeller(mission):
    boat = Launch(mission, goal_m=3_000)
    boat.current_mps = lambda _: cmath.rect(0.6, 3)
    assert not any(reply.warnings for reply in boat.sail(900).replies)


@pytest.mark.parametrize("seed", range(12))
def test_a_mission_full_of_faults_ends_at_home_if_it_can(seed):
    mission = HardMission(seed).sail()
    assert not mission.aground
    assert not (mission.stranded and mission.could_get_home)


@both
def test_one_that_is_driven_from_its_berth_on_a_low_battery_is_not_left_out_there(mission):
    boat = Launch(mission)
    boat.battery = 0.19
    assert driven(boat, 150).sail(10).reply.state == "returning"
    boat.until(boat.is_home, within_s=200)


@both
def test_behind_an_area_that_closes_the_only_channel_it_waits_and_says_so(mission):
    boat = Launch(mission, chart=Chart(fence=[box(-100 - 60j, 1_000 + 60j)])).sail(300)
    boat.order("close", id="regatta", area=box(100 - 100j, 160 + 100j)[0])
    boat.order("home")
    assert (boat.sail(200).reply.state, boat.warnings) == ("holding", {"no-way-home"})
    boat.order("open", id="regatta")
    boat.until(boat.is_home, within_s=300)


@both
@pytest.mark.parametrize("gap_m", [24, 38])
def test_it_passes_a_closed_area_with_half_the_margins_if_there_is_no_other_way(mission, gap_m):
    chart = Chart(fence=[box(-100 - 60j, 1_000 + 60j)])
    boat = Launch(mission, chart=chart, margin=20.0).sail(300)
    boat.order("close", id="regatta", area=box(100 - 100j, complex(160, 60 - gap_m))[0])
    boat.order("home")
    boat.track_m = []
    wake = boat.until(boat.is_home, within_s=450).wake
    assert wake.distance(shapely.box(100, -100, 160, 60 - gap_m)) > 3
    assert wake.bounds[3] < 60 - 7


@pytest.mark.parametrize(
    "chart", [Chart(land=[box(-100 - 200j, 2 + 200j)]), Chart(fence=[box(3 - 200j, 1_000 + 200j)])]
)
def test_it_gets_back_to_a_first_fix_that_was_just_out_of_the_charted_water(chart):
    boat = Launch("track", chart=chart).sail(150)
    boat.order("home")
    boat.until(boat.is_home, within_s=200)
    assert boat.reply.reason == "at home, as ordered"


@both
def test_it_goes_home_round_a_gap_that_leaves_it_no_room_to_turn(mission):
    moles = [box(190 + 15j, 210 + 150j), box(190 - 150j, 210 - 15j)]
    boat = Launch(mission, chart=Chart(land=moles), turn_radius=7.0, margin=8.0)
    driven(boat, 400).order("home")
    boat.track_m = []
    assert boat.until(boat.is_home).wake.distance(shapely.Point(200, 0)) > 100
