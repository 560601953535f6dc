"""Getting home in a stream that is nearly as fast as the vehicle, or once it has been slowed."""

import cmath
import math
from itertools import groupby

import pytest
import shapely
from fleet_missions import box
from guidance.hard_missions import HardMission, InshoreMission
from guidance.vehicle.launch import MISSIONS, Launch

from seahelm.core.chart import Chart
from seahelm.guidance.vehicle.ownship import Ownship

both = pytest.mark.parametrize("mission", MISSIONS)


def steep_tide(peak_mps, phase_rad):
    return lambda clock_s: peak_mps * math.sin(math.tau * clock_s / 22_356 + phase_rad)


@both
def test_it_does_not_run_down_a_stream_that_is_about_to_outgrow_it(mission):
    boat = Launch(mission, goal_m=5_000, fix_s=10, lasts_s=8_000.0)
    boat.current_mps = steep_tide(1.3, 0.42)
    boat.until(lambda: "turned-home" in boat.warnings).until(boat.is_home)


@both
def test_having_stemmed_a_strong_current_and_found_it_steady_it_goes_on(mission):
    boat = Launch(mission, goal_m=1_000, fix_s=10, lasts_s=10_000.0)
    boat.current_mps = lambda _: 0.5 + 0j
    boat.until(lambda: boat.position_m.real > 800, within_s=1_500)
    assert "until it knows whether the current is growing" in {r.reason for r in boat.replies}


@both
def test_in_a_gentle_current_it_takes_no_such_precaution(mission):
    boat = Launch(mission, goal_m=3_000, fix_s=15, lasts_s=21_600.0)
    boat.current_mps = lambda _: 0.1 + 0.1j
    assert "returning" not in {reply.state for reply in boat.sail(1_200).replies}


@both
def test_a_hold_that_is_forgotten_before_the_tide_is_known_ends_before_it_can_close_the_way(
    mission,
):
    boat = Launch(mission, fix_s=20, lasts_s=20_000.0)
    boat.current_mps = steep_tide(1.3j, 0.1)
    boat.sail(300).order("hold")
    assert boat.sail(900).reply.state == "holding"
    assert abs(boat.until(boat.is_home).current_mps(boat.clock_s)) < 1


def test_it_gains_ground_above_home_before_a_stream_grows_too_strong_to_cross():
    boat = Launch("collect", goal_m=5_000, fix_s=20, lasts_s=12_000.0)
    boat.current_mps = steep_tide(1.2j, 0.0)
    boat.until(lambda: "turned-home" in boat.warnings)
    start_m, boat.track_m = boat.position_m, []
    above = [-(each_m / start_m).imag for each_m in boat.until(boat.is_home).track_m]
    assert max(above) > 0.03


def test_it_does_not_go_above_its_line_where_there_is_land():
    coast = shapely.box(-500, -500, 5_000, -25)
    chart = Chart(land=[box(-500 - 500j, 5_000 - 25j)])
    boat = Launch("collect", goal_m=5_000, chart=chart, fix_s=10, lasts_s=40_000.0)
    boat.sail(700).current_mps = lambda _: 0.75j
    boat.sail(200).order("home")
    assert boat.until(boat.is_home).wake.distance(coast) > 15


@both
@pytest.mark.parametrize("power", [0.55, 0.8])
def test_a_slowed_vehicle_goes_on_measuring_the_current(mission, power):
    boat = Launch(mission, goal_m=3_000, fix_s=30, lasts_s=40_000.0)
    boat.current_mps = lambda clock_s: cmath.rect(clock_s / 10_000, 2)
    boat.sail(600).power = power
    boat.sail(600).order("home")
    own = Ownship(boat.sail(600).guidance._context, boat.state.fleet, 0)
    assert own.speed_mps == pytest.approx(power, abs=0.04)
    assert own.current().now_mps == pytest.approx(boat.current_mps(boat.clock_s), abs=0.04)


@both
def test_one_that_is_too_slow_for_its_battery_warns_long_before_it_is_flat(mission):
    boat = Launch(mission, goal_m=3_000, fix_s=10).sail(1_200)
    assert "stranding" not in boat.warnings
    boat.power = 0.35
    assert boat.until(lambda: "stranding" in boat.warnings, within_s=400).battery > 0.6


def test_that_warning_does_not_come_and_go_when_it_is_touch_and_go():
    mission, warned = HardMission(3_008_223), []
    tell = mission._tell

    def noting(event):
        reply = tell(event)
        warned.append(any(each.code == "stranding" for each in reply.warnings))
        return reply

    mission._tell = noting
    assert mission.sail().stranded
    assert [given for given, _ in groupby(warned)] == [False, True]


def test_one_that_can_make_no_headway_on_its_trail_stems_the_stream():
    boat = Launch("track", goal_m=3_000, fix_s=10, lasts_s=40_000.0)
    boat.current_mps = lambda _: cmath.rect(0.55, -1.0)
    boat.sail(1_500).power = 0.5
    start_m = boat.sail(600).position_m
    assert abs(boat.sail(1_000).position_m - start_m) == pytest.approx(0.05 * 1_000, rel=0.1)


def test_with_few_fixes_it_stops_at_the_end_of_its_trail():
    boat = Launch("track", fix_s=50).sail(400)
    boat.order("home")
    boat.until(boat.is_home, within_s=600)


HARD_SEEDS = {
    "fouled by a shore": 204_844,
    "between land and a zone": 101_111,
    "round a zone": 101_000,
    "swept on to its berth": 208_571,
    "down a steep tide from the start": 316_575,
    "a failed cell after a reboot": 316_536,
    "fouled before the stream is known": 310_289,
    "fouled in a turn": 311_113,
    "fouled just before a pick-up": 316_355,
    "fouled during a hold": 316_937,
    "fouled, and about to run down past home": 401_381,
    "running in to a lee shore, with slow fixes": 500_823,
    "slow, with a gauge that reads high": 510_871,
    "a gap with no room to turn, on the way home": 605_653,
    "slightly fouled, down a stream": 603_233,
    "slightly fouled on one heading": 603_561,
    "fouled in a hold, far out": 602_241,
    "fouled in a hold, as the tide turns": 1_009_772,
    "fouled in a hold, on the way home": 1_000_847,
    "fouled, and still at work as a steep tide rises": 1_018_854,
    "rounding up to its berth, with slow fixes": 1_008_329,
    "fouled twice, and swept astern towards an island": 1_110_772,
    "fouled, and swept down on home with land beyond": 2_007_108,
    "fouled above home, in a basin that it could not keep to": 2_002_466,
    "fouled, and back beside home on a precaution": 3_006_987,
    "fouled in a hold, and dragged": 1_019_959,
    "slower than stated, down a steep tide": 4_014_929,
    "the same, and then fouled": 3_009_454,
    "rounded up above its berth, with no room to turn": 3_004_459,
    "left above its berth by two restarts": 5_006_791,
    "turned to face a shore between two slow fixes": 6_007_423,
}


@pytest.mark.parametrize("seed", HARD_SEEDS.values(), ids=HARD_SEEDS)
def test_a_hard_mission_ends_afloat_and_at_home_if_it_can(seed):
    mission = HardMission(seed).sail()
    assert not mission.aground
    assert not (mission.stranded and mission.could_get_home)


def test_one_that_is_in_a_closed_area_and_faces_another_gets_home():
    assert not InshoreMission(7_102_783).sail().stranded
