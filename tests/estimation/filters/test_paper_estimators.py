import jax
import numpy as np
import pytest
from scripted_sea import circle, follow, mission, ping_at

from seahelm.estimation.filters import LeastSquares, ParticleFilter, Smoothed

TIMES_S = np.arange(80) * 20.0


def solved(places, ranges_m, convert=lambda record: record):
    estimator, stated = LeastSquares(), convert(mission())
    state = estimator.start(stated)
    for place, range_m in zip(places, ranges_m, strict=True):
        state, _ = estimator.correct(state, stated, convert(ping_at(place, range_m)), None)
    return np.asarray(estimator.belief(state).position_m)


def test_least_squares_is_lstsq_over_the_last_thirty_ranges():
    places = np.array([circle()(time_s) for time_s in TIMES_S[:45]])
    ranges_m = np.hypot(abs(places - 30j), 80) + np.random.default_rng(0).normal(0, 3, 45)
    design = np.column_stack([2 * places.real, 2 * places.imag, -np.ones(45)])
    sides = abs(places) ** 2 - (ranges_m**2 - 80**2)
    expected_m = np.linalg.lstsq(design[-30:], sides[-30:])[0][:2]
    assert solved(places, ranges_m) == pytest.approx(expected_m, abs=0.01)


def test_least_squares_keeps_its_precision_in_float32_far_from_the_origin():
    target = 10_000 + 10_000j
    places = np.array([circle(target + 20)(time_s) for time_s in TIMES_S[:30]])
    ranges_m = np.hypot(abs(places - target), 80)
    position_m = solved(places, ranges_m, lambda record: jax.tree.map(jax.numpy.asarray, record))
    assert position_m.dtype == np.float32
    assert position_m == pytest.approx([10_000, 10_000], abs=0.05)


def test_particles_follow_a_moving_target_that_least_squares_lags():
    def target(time_s):
        return 0.2 * time_s

    def vehicle(time_s):
        return target(time_s) + circle(radius_m=70)(time_s)

    errors_m = [
        np.mean(
            [
                abs(miss)
                for _, miss, _ in follow(one, mission(target_speed=0.3), vehicle, target, TIMES_S)[
                    50:
                ]
            ]
        )
        for one in (ParticleFilter(), LeastSquares())
    ]
    assert errors_m[0] < 10 < errors_m[1]


def test_smoothing_is_a_mean_whose_weights_fall_with_age():
    plain, smooth = (
        follow(estimator, mission(), circle(), lambda _: 30j, TIMES_S[:12])
        for estimator in (LeastSquares(), Smoothed(LeastSquares(), 3))
    )
    expected = np.average([miss for _, miss, _ in plain[-3:]], weights=[1, 2, 3])
    assert smooth[-1][1] == pytest.approx(expected)
