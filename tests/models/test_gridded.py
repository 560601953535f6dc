import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from seahelm.models.gridded import Gridded

CLOCK_S = np.array([-100.0, 0, 400, 450])
VELOCITY_MPS = np.random.default_rng(0).normal(size=(4, 5, 6, 2)) @ [1, 1j]
VELOCITY_MPS[2, 1, 3] = np.nan
FLOW = Gridded(-20 + 10j, 10, CLOCK_S, VELOCITY_MPS)


def test_it_agrees_with_scipy_inside_outside_and_round_a_gap():
    axes = (CLOCK_S, 10 + 10 * np.arange(5), -20 + 10 * np.arange(6))
    peer = RegularGridInterpolator(axes, VELOCITY_MPS, bounds_error=False)
    random = np.random.default_rng(1)
    points_m = random.uniform(-30, 40, 300) + 1j * random.uniform(0, 60, 300)
    clock_s = random.uniform(-150, 500, (20, 1))
    expected = peer((clock_s, points_m.imag, points_m.real))
    assert 0.2 < np.isnan(expected).mean() < 0.8
    np.testing.assert_allclose(FLOW.at(points_m, clock_s), expected, atol=1e-6)


def test_plain_numbers_and_the_last_node():
    assert FLOW.at(30 + 50j, 450.0) == pytest.approx(VELOCITY_MPS[-1, -1, -1])
    assert FLOW.at(-20 + 10j, CLOCK_S) == pytest.approx(VELOCITY_MPS[:, 0, 0])
    assert np.isnan(FLOW.at(complex(np.nan, np.inf), 0.0))


def test_times_must_rise():
    with pytest.raises(ValueError, match="must rise"):
        Gridded(0j, 10, CLOCK_S[::-1], VELOCITY_MPS)
