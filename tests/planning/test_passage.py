import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planning_sea import Formula, eddy, tide
from scipy.integrate import solve_ivp

from seahelm.models.sea import Uniform
from seahelm.planning.passage import intercept_s, passage_s


@pytest.mark.parametrize(
    ("current_mps", "seconds"),
    [(0, 1_000), (0.25, 800), (-0.5, 2_000), (0.6j, 1_250), (3, 250), (-1, np.inf), (1.1j, np.inf)],
)
def test_a_steady_current_helps_hinders_or_forbids(current_mps, seconds):
    assert passage_s(Uniform(current_mps), np.array([0j, 1_000]), 0, 1) == pytest.approx(seconds)


def test_days_of_winding_trail_are_timed_from_a_sample_of_its_legs():
    random = np.random.default_rng(0)
    east_m, north_m = random.uniform(5, 40, (2, 2_000))
    path_m = np.append(0, np.ravel([east_m, 1j * north_m], "F").cumsum())
    seconds = east_m.sum() / 0.4 + north_m.sum() / 0.8
    assert passage_s(Uniform(-0.6), path_m, 0, 1) == pytest.approx(seconds, rel=0.03)


def test_a_path_may_repeat_its_points_or_go_nowhere():
    assert passage_s(Uniform(0.6), np.array([0, 0, 800j, 800j, 0]), 0, 1) == pytest.approx(2_000)
    assert passage_s(Uniform(0.6), np.array([5j, 5j]), 0, 1) == 0


@pytest.mark.parametrize("current", [tide(0.7 + 0.3j, 12_000), eddy(2_000 + 500j, 0.6, 1_000)])
def test_a_varying_current_agrees_with_an_integrator(current):
    path_m, clock_s = np.array([0, 4_000, 4_000 + 2_000j]), 3_000.0
    for from_m, leg_m in zip(path_m, np.diff(path_m), strict=False):
        course = leg_m / abs(leg_m)

        def pace(along_m, at_s, from_m=from_m, course=course):
            set_mps = current.at(from_m + along_m * course, at_s) / course
            return 1 / (set_mps.real + np.sqrt(1 - set_mps.imag**2))

        clock_s = solve_ivp(pace, (0, abs(leg_m)), [clock_s], rtol=1e-9).y[0, -1]
    assert passage_s(current, path_m, 3_000, 1) == pytest.approx(clock_s - 3_000, rel=1e-3)


def test_an_unknown_current_is_not_still_water():
    gap = Formula(lambda points_m, _: np.where(abs(points_m - 500) < 150, np.nan, 0))
    assert passage_s(gap, np.array([0j, 1_000]), 0, 1) == np.inf


def test_a_fair_current_gets_the_boat_in_before_the_data_ends():
    ending = Formula(lambda _, clock_s: np.where(clock_s < 700, 0.5, np.nan))
    assert passage_s(ending, np.array([0j, 1_000]), 0, 1) == pytest.approx(1_000 / 1.5)
    assert passage_s(ending, np.array([0j, 1_000]), 200, 1) == np.inf


@given(st.complex_numbers(max_magnitude=1e4), st.complex_numbers(max_magnitude=1.9))
def test_an_intercept_is_at_full_speed(offset_m, closing_mps):
    seconds = intercept_s(offset_m, closing_mps, 2.0)
    assert abs(offset_m - closing_mps * seconds) == pytest.approx(2 * seconds, abs=1e-6)


def test_no_intercept_of_what_outruns_the_boat():
    assert intercept_s(100 + 0j, -1.5 + 0j, 1.0) == np.inf
