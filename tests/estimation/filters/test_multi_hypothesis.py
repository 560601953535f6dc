import cmath
import math

import numpy as np
import pytest
from scipy.optimize import least_squares
from scipy.signal import lfilter
from scripted_sea import circle, follow, mission

from seahelm.core.ellipse import accuracy_m, holds
from seahelm.estimation.filters import MultiHypothesis
from seahelm.guidance.tracking import reporting

FILTER = MultiHypothesis()
TIMES_S = np.arange(150) * 20.0


def moored(_):
    return 60 + 20j


def covered(belief, miss):
    return holds(belief.position_covariance_m2, [miss.real, miss.imag])


def escorting(target):
    return lambda time_s: target(time_s) + circle(radius_m=70, speed_mps=0.8)(time_s)


def test_it_ends_where_a_batch_fit_of_the_same_ranges_does():
    ranges_m, places = [], np.array([circle()(time_s) for time_s in TIMES_S])

    def keep(_, range_m):
        ranges_m.append(range_m)
        return range_m

    trusting, sea = MultiHypothesis(explanations=1), {"range_scale": 1.01, "spoil": keep}
    belief, *_ = follow(trusting, mission(), circle(), moored, TIMES_S, **sea)[-1]

    def residuals(guess):
        east, north, range_scale, depth, delay = guess
        return range_scale * np.hypot(abs(places - complex(east, north)), depth) + delay - ranges_m

    def with_priors(guess):
        return [*residuals(guess), (guess[2] - 1) / 0.015, (guess[3] - 80) / 2.7, guess[4] / 0.2]

    fit = least_squares(with_priors, [0, 0, 1, 80, 0])
    assert belief.position_m == pytest.approx(fit.x[:2], abs=0.1)
    best_m2 = np.linalg.inv(fit.jac.T @ fit.jac)[:2, :2]
    assert belief.position_covariance_m2 == pytest.approx(best_m2, rel=0.15)


@pytest.mark.parametrize("stated_depth_m", [84.0, None])
def test_it_learns_the_depth_and_the_speed_of_sound(stated_depth_m):
    def spiral(time_s):
        return cmath.rect(20 + time_s / 10, time_s / 150)

    stated = mission(target_depth=stated_depth_m, range_noise=0.3)
    belief, miss, _ = follow(
        FILTER, stated, spiral, moored, TIMES_S, range_scale=0.985, noise_m=0.3
    )[-1]
    assert abs(miss) < 0.2
    assert belief.depth_m == pytest.approx(80, abs=0.4)
    assert belief.range_scale == pytest.approx(0.985, abs=0.001)


def test_late_echoes_are_rejected_even_when_the_first_range_is_one():
    def spoil(number, range_m):
        return range_m + 30 + (37 * number) % 200 if number % 3 == 0 else range_m

    results = follow(FILTER, mission(), circle(), moored, TIMES_S, spoil=spoil)
    assert abs(results[-1][1]) < 0.6
    accepted = np.array([accepted for *_, accepted in results])[30:].reshape(-1, 3)
    assert not accepted[:, 0].any()
    assert accepted[:, 1:].mean() > 0.95


def test_a_straight_run_leaves_both_mirror_images_until_the_vehicle_turns():
    def vehicle(time_s):
        return complex(min(time_s, 600) - 300, -max(time_s - 600, 0))

    results = follow(FILTER, mission(), vehicle, lambda _: 150j, TIMES_S[:45])
    belief, miss, _ = results[30]
    assert covered(belief, miss)
    assert covered(belief, miss + 300j)
    assert abs(results[-1][1]) < 3


def test_it_recovers_from_a_wrong_lock():
    def moved(time_s):
        return 60 + 20j if time_s < 1000 else -90 - 40j

    results = follow(FILTER, mission(), circle(), moved, TIMES_S)
    assert abs(results[49][1]) < 1
    assert abs(results[75][1]) < 5
    assert abs(results[-1][1]) < 1


def test_it_admits_to_a_long_silence_and_picks_up_after_it():
    def target(time_s):
        return 0.25 * time_s if time_s < 2000 else 500 + 0.25j * (time_s - 2000)

    def spoil(number, range_m):
        return None if number == 100 else range_m

    times_s = [*TIMES_S[:100], *(5000 + TIMES_S[:80])]
    results = follow(
        FILTER, mission(target_speed=0.4), escorting(target), target, times_s, spoil=spoil
    )
    before, after = (accuracy_m(results[n][0].position_covariance_m2) for n in (99, 100))
    assert after > 50 * before
    assert abs(results[-1][1]) < 5


def test_uneven_ping_times_do_not_matter():
    def target(time_s):
        return (0.2 + 0.1j) * time_s

    times_s = np.cumsum(np.random.default_rng(2).exponential(20, 150))
    belief, miss, _ = follow(FILTER, mission(target_speed=0.4), escorting(target), target, times_s)[
        -1
    ]
    assert abs(miss) < 2
    assert belief.velocity_mps == pytest.approx([0.2, 0.1], abs=0.01)


@pytest.mark.parametrize(
    ("motion", "target"),
    [
        ("still", moored),
        ("straight", lambda time_s: 0.25 * time_s),
        ("turning", circle(radius_m=150, speed_mps=0.25)),
    ],
)
def test_it_tells_how_the_target_moves(motion, target):
    stated = mission(target_speed=None)
    results = follow(FILTER, stated, escorting(target), target, TIMES_S)
    verdicts = [reporting.motion(belief, 1.0) for belief, *_ in results[100:]]
    assert verdicts.count(motion) > 0.9 * len(verdicts)


@pytest.mark.parametrize(("noise_m", "depth_sd_m", "delay_sd_m"), [(1, 2.7, 0), (3, 25, 20)])
def test_the_ellipse_is_honest_whether_or_not_the_operator_is_right(
    noise_m, depth_sd_m, delay_sd_m
):
    def squared_distance(seed):
        random = np.random.default_rng([1, seed])
        range_scale, depth_m, delay_m = random.normal([1, 80, 0], [0.015, depth_sd_m, delay_sd_m])
        sea = {"range_scale": range_scale, "depth_m": depth_m, "noise_m": noise_m}
        sea["spoil"] = lambda _, range_m: range_m + delay_m
        belief, miss, _ = follow(
            FILTER, mission(), circle(), moored, TIMES_S[:120], seed=seed, **sea
        )[-1]
        miss_m = np.array([miss.real, miss.imag])
        return miss_m @ np.linalg.solve(belief.position_covariance_m2, miss_m)

    # Chi-squared with two degrees of freedom has a mean of 2, here with a standard error of 0.4.
    assert 0.8 < np.mean([squared_distance(seed) for seed in range(25)]) < 3.2


@pytest.mark.parametrize("range_m", [0.0, 1e-6, 40.0, 1e5])
def test_impossible_ranges_from_one_spot_leave_it_finite(range_m):
    stated = mission(target_speed=0.5)
    results = follow(FILTER, stated, moored, moored, TIMES_S[:40], spoil=lambda *_: range_m)
    belief = results[-1][0]
    assert math.isfinite(abs(results[-1][1]))
    assert np.linalg.eigvalsh(belief.position_covariance_m2).min() > 0


def wandering(seed, surge_share):
    """At 0.3 m/s, with a random turn at each ping, and a speed that varies over ten minutes."""
    random = np.random.default_rng([2, seed])
    turns_rad, surges = random.normal(size=(2, len(TIMES_S)))
    speeds_mps = 0.3 * (1 + surge_share * lfilter([0.25], [1, -0.968], surges))
    path = np.cumsum(20 * speeds_mps * np.exp(0.08j * turns_rad.cumsum()))
    return lambda time_s: np.interp(time_s, TIMES_S, path)


def late_beliefs(surge_share):
    for seed in range(12):
        target, stated = wandering(seed, surge_share), mission(target_speed=0.5)
        yield from follow(FILTER, stated, escorting(target), target, TIMES_S, seed=seed)[75:]


def test_a_steady_speed_is_remembered_through_the_turns():
    beliefs, misses, _ = zip(*late_beliefs(0.0), strict=True)
    speed_errors_mps = [abs(np.hypot(*each.velocity_mps) - 0.3) for each in beliefs]
    assert np.median(speed_errors_mps) < 0.005
    assert np.mean(list(map(covered, beliefs, misses))) > 0.9


def test_the_ellipse_holds_a_target_whose_speed_varies():
    beliefs, misses, _ = zip(*late_beliefs(0.2), strict=True)
    assert np.mean(list(map(covered, beliefs, misses))) > 0.9
