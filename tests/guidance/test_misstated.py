"""What the operator states is a prior. The ranges overrule it, and a warning names the flag."""

import math
import re
from itertools import count, cycle

import numpy as np
import pytest
from scripted_sea import EPOCH_S, Boat

from seahelm.core.messages import Range

TARGET = 70 + 40j


def number_in(text):
    return float(re.search(r"\d+\.?\d*", text)[0])


def test_a_mission_as_stated_gives_no_warning():
    boat = Boat(current=0.1j)
    boat.sail(120, TARGET)
    assert not any(reply.warnings for reply in boat.replies)


def test_a_mooring_that_parts_is_followed_and_never_done():
    def adrift(time_s):
        return TARGET + 0.15j * max(time_s - 300, 0)

    boat = Boat(accuracy=0.6)
    boat.sail(170, adrift)
    error_m, held = boat.miss(adrift(boat.time_s))
    assert error_m < 2
    assert held
    assert "--target-speed" in (text := boat.warned()["target-speed"])
    assert number_in(text) == pytest.approx(0.15, abs=0.03)
    assert "done" not in {reply.state for reply in boat.replies}


@pytest.mark.parametrize("fault", ["delay", "depth", "adrift"])
def test_the_ellipse_holds_the_truth_before_a_wrong_flag_has_shown(fault):
    def target(time_s):
        return TARGET + (0.2j * time_s if fault == "adrift" else 0)

    held = []
    for heading in (1, 1j, -1):
        boat = Boat(target_depth=18.0 if fault == "depth" else 30.0)
        boat.heading, boat.spoil = heading, lambda range_m: range_m + 15 * (fault == "delay")
        boat.sail(3, target)
        for _ in range(32):
            reply = boat.sail(1, target)
            held.append(boat.miss(target(reply.clock))[1])
    assert np.mean(held) >= 0.9


def test_a_wrong_depth_is_overruled():
    boat = Boat(target_depth=18.0, range_noise=0.3)
    estimate = boat.sail(140, TARGET).targets[0]
    assert boat.miss(TARGET)[0] < 0.3
    assert abs(estimate.depth - 30) < 2.5 * estimate.depth_sd
    assert "--target-depth" in (text := boat.warned()["target-depth"])
    assert number_in(text) == pytest.approx(30, abs=2)


def test_noise_ten_times_the_stated_is_learned():
    boat, random = Boat(range_noise=0.3), np.random.default_rng(1)
    boat.spoil = lambda range_m: range_m + random.normal(0, 3)
    estimate = boat.sail(140, TARGET).targets[0]
    assert boat.miss(TARGET)[1]
    assert estimate.accuracy < 3
    assert "--range-noise" in (text := boat.warned()["range-noise"])
    assert number_in(text) == pytest.approx(3, rel=0.25)


@pytest.mark.parametrize("stated_s", [0.0, 0.05])
def test_a_delay_is_taken_off_whether_it_is_stated_or_not(stated_s):
    boat = Boat(turnaround=stated_s, range_noise=0.3)
    boat.spoil = lambda range_m: range_m + 750 * 0.05
    boat.sail(140, TARGET)
    assert boat.miss(TARGET)[0] < 0.3
    if stated_s:
        assert not boat.warned()
    else:
        assert number_in(boat.warned()["turnaround"]) == pytest.approx(0.05, abs=0.005)


def test_a_lever_arm_that_nobody_stated_is_learned():
    boat = Boat(range_noise=0.2)
    boat.antenna_ahead_m = 6.0
    boat.sail(140, TARGET)
    assert boat.miss(TARGET)[1]
    assert re.search(r"--lever-forward -[567]\.", boat.warned()["lever"])


def test_round_trips_given_as_ranges_are_halved():
    boat = Boat()
    boat.spoil = lambda range_m: 2 * range_m
    estimate = boat.sail(100, TARGET).targets[0]
    assert boat.miss(TARGET)[0] < 1
    assert "range-scale" in boat.warned()
    assert estimate.sound_speed == pytest.approx(1500, abs=30)


def test_ranges_that_fit_nothing_are_said_to_and_never_finish_a_mission():
    boat, random = Boat(accuracy=30.0), np.random.default_rng(1)
    boat.spoil = lambda _: random.uniform(5, 1000)
    boat.sail(80, TARGET)
    assert {"misfit", "range-noise"} & set(boat.warned())
    assert "done" not in {reply.state for reply in boat.replies}


@pytest.mark.parametrize("error_deg", [14, -25])
def test_the_compass_error_is_learned(error_deg):
    boat = Boat(current=0.2 + 0.1j, turn_radius=30.0)
    boat.compass_deg = error_deg
    boat.sail(150, TARGET)
    learned_deg = int(re.search(r"[+-]\d+", boat.warned()["compass"])[0])
    assert learned_deg == pytest.approx(error_deg, abs=2)


def test_a_current_is_not_taken_for_a_compass_error():
    boat = Boat(current=0.4j, turn_radius=30.0)
    boat.sail(100, 500 + 0j)
    assert boat.state.fleet.vehicles[0].navigation.compass.error_rad == 0


@pytest.mark.parametrize("depth_m", [800.0, 6000.0])
def test_an_unknown_depth_is_found_from_right_above(depth_m):
    boat = Boat(target_depth=None, speed=3.0, ping_interval=30.0, max_range=9000.0)
    for _ in range(12):
        estimate = boat.sail(10, 0j, depth_m).targets[0]
        assert boat.miss(0j)[0] < 1.5 * estimate.accuracy
    assert boat.miss(0j)[0] < 3
    assert abs(estimate.depth - depth_m) < 2.5 * estimate.depth_sd < 100


@pytest.mark.parametrize(("sends_depth", "most_m"), [(True, 3), (False, 10)])
def test_a_target_that_dives_is_followed(sends_depth, most_m):
    def target(time_s):
        return TARGET + 0.2 * time_s

    def depth_m(time_s):
        return 80 + 60 * math.sin(time_s / 500)

    boat = Boat(target_depth=None, target_speed=0.4, ping_interval=9.0)
    boat.sends_depth = sends_depth
    boat.sail(100, target, depth_m)
    misses = []
    for _ in range(12):
        estimate = boat.sail(8, target, depth_m).targets[0]
        then_s = boat.time_s - 3
        off_m = abs(estimate.depth - depth_m(then_s))
        misses.append((*boat.miss(target(then_s)), off_m < 2 * estimate.depth_sd + 1))
    error_m, held, depth_held = np.mean(misses, axis=0)
    assert error_m < most_m
    assert held > 0.8
    assert depth_held > 0.8


def test_a_moored_target_that_sent_its_depth_once_is_fixed_as_well_as_any():
    boat = Boat(target_depth=None)
    boat.sends_depth = True
    boat.sail(1, TARGET)
    boat.sends_depth = False
    assert boat.sail(70, TARGET).targets[0].accuracy < 1.2
    assert boat.miss(TARGET)[1]


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_wild_readings_leaves_a_finite_estimate(seed):
    boat, random = Boat(target_depth=None, target_speed=None), np.random.default_rng(seed)
    for _ in range(60):
        boat.fix_sd = float(random.choice([0, 1, 1e5]))
        boat.time_s += float(random.choice([0.1, 5, 3000]))
        boat.tell(boat.fix())
        range_m, depth_m = 10 ** random.uniform(-3, 5), random.choice([None, -100.0, 0.0, 12e3])
        reply = boat.tell(Range(EPOCH_S + boat.time_s, "1", range_m, target_depth=depth_m))
        assert np.isfinite([reply.targets[0].accuracy, reply.targets[0].depth_sd]).all()


def test_a_range_that_freezes_is_no_evidence():
    boat = Boat(hold_after=200.0)
    before = boat.sail(60, TARGET).targets[0]
    boat.spoil = lambda _: 61.5
    reply = boat.sail(40, TARGET)
    assert "61.5" in boat.warned()["frozen"]
    assert reply.state == "holding"
    assert reply.targets[0].accuracy >= before.accuracy * 0.95
    assert boat.miss(TARGET)[1]


@pytest.mark.parametrize("placeholder_m", [0.0, 999.0])
def test_a_placeholder_for_every_other_answer_is_left_out(placeholder_m):
    boat, lost = Boat(), cycle([False, True, True, False])
    boat.spoil = lambda range_m: placeholder_m if next(lost) else range_m
    boat.sail(160, TARGET)
    assert boat.miss(TARGET)[0] < 1
    assert "misfit" not in boat.warned()


def test_a_lock_outlasts_a_burst_of_garbage():
    boat, ramp = Boat(), count(400.0, 0.5)
    accuracy_m = boat.sail(80, TARGET).targets[0].accuracy
    boat.spoil = lambda _: next(ramp)
    boat.sail(10, TARGET)
    boat.spoil = lambda range_m: range_m
    assert boat.sail(4, TARGET).targets[0].accuracy < 2 * accuracy_m
    assert boat.miss(TARGET)[0] < 1


def coverage_with_an_unstated_delay(seed):
    random, times_s = np.random.default_rng(seed), 30.0 * np.arange(200)
    courses_rad = random.uniform(0, 7) + random.normal(0, 0.1, 200).cumsum()
    path = 300 + np.cumsum(9 * np.exp(1j * courses_rad))
    boat = Boat(turn_radius=100, ping_interval=30, target_depth=60, target_speed=0.4)
    boat.spoil, held = lambda range_m: range_m + 37.5, []
    for _ in range(160):
        boat.sail(1, lambda time_s: np.interp(time_s, times_s, path), depth_m=60)
        at_last_fix = np.interp(boat.time_s - 10, times_s, path)
        held.append(boat.replies[-1].targets and boat.miss(at_last_fix)[1])
    return np.mean(held[80:])


def test_the_ellipse_holds_a_wandering_target_with_an_unstated_delay():
    assert np.mean([coverage_with_an_unstated_delay(seed) for seed in range(4)]) > 0.93
