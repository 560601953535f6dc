"""The tide filter, against streams that are known exactly."""

import math

import numpy as np
import pytest

from seahelm.estimation.current.sets import Set
from seahelm.estimation.current.tide import Tide


def after(stream_mps, minutes, seed=0):
    """A boat that is 5% slower than it thinks, and turns every ten minutes."""
    tide, random = Tide.unknown(1.0), np.random.default_rng(seed)
    for minute in range(minutes):
        heading, noise_mps = 1j ** (minute // 10), complex(*random.normal(0, 0.02, 2))
        set_ = Set(0j, heading, stream_mps(60.0 * minute) - 0.05 * heading + noise_mps)
        tide = tide.update(60.0 * minute, set_, 1.0)
    return tide


@pytest.mark.parametrize("seed", range(3))
def test_an_hour_after_slack_water_it_foresees_the_peak(seed):
    def ebb_mps(clock_s):
        return (0.8 + 0.6j) * math.sin(math.tau * clock_s / 44_712)

    tide, peak_s = after(ebb_mps, 60, seed), np.float64(44_712 / 4)
    error_mps = tide.stream_mps(peak_s) - ebb_mps(peak_s)
    assert abs(error_mps) < min(0.2, 2 * tide.set_sd_mps(peak_s, 0j))
    assert tide.mean[-1] == pytest.approx(-0.05, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_a_steady_current_is_not_expected_to_rise_and_is_allowed_not_to_slacken(seed):
    tide, later_s = after(lambda _: 0.3 + 0j, 30, seed), np.float64(7_200)
    assert abs(tide.change_mps(later_s)) < 0.05
    assert tide.stream_mps(later_s).real + 2 * tide.set_sd_mps(later_s, 0j) > 0.3


@pytest.mark.parametrize(("weed", "race_mps"), [(0.2, 0.0), (0.0, -0.2), (0.6, 0.0), (0.0, -0.6)])
def test_a_loss_of_way_is_put_down_to_weed_until_a_turn_tells(weed, race_mps):
    tide = Tide.unknown(1.0)
    for minute in range(24):
        heading = 1 + 0j if minute < 20 else -1 + 0j
        lost_mps = (race_mps - weed * heading) * (minute >= 10)
        tide = tide.update(60.0 * minute, Set(0j, heading, 0.2j + lost_mps), 1.0)
        if minute == 19:
            assert tide.speed_share(1.0) == pytest.approx(1 - weed + race_mps, abs=0.08)
    assert tide.speed_share(1.0) == pytest.approx(1 - weed, abs=0.03)
    assert tide.stream_mps(tide.clock_s) == pytest.approx(0.2j + race_mps, abs=0.04)
