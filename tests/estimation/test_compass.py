import cmath
import math

import numpy as np
import pytest

from seahelm.estimation.current.compass import Compass
from seahelm.models.motion import Pose


def learned_deg(error_deg, turn_rate_radps, speed_mps=lambda _: 1.0, hourly_mps=0j):
    """At every fix of an hour."""
    compass, place, before, errors_rad = Compass.unchecked(np.float64(0)), 0j, None, []
    for time_s in range(0, 3600, 3):
        current = 0.3j + hourly_mps * time_s / 3600
        yaw_rad = turn_rate_radps * time_s
        pose = Pose(
            np.array([place.real, place.imag]), np.float64(yaw_rad + math.radians(error_deg))
        )
        pose = compass.corrected(pose)
        compass = compass.after(before, pose, 3.0, 1.0, 100.0) if before else compass
        place += 3 * (cmath.rect(speed_mps(yaw_rad), yaw_rad + 1.5 * turn_rate_radps) + current)
        before = pose
        errors_rad.append(compass.error_rad)
    return np.degrees(errors_rad)


@pytest.mark.parametrize("error_deg", [-30, 7, 14])
def test_a_circle_shows_the_error(error_deg):
    assert learned_deg(error_deg, 0.01)[500:] == pytest.approx(error_deg, abs=1)


def test_a_straight_line_cannot_tell_it_from_the_current():
    assert not learned_deg(14, 0.0).any()


def test_a_vehicle_that_slows_on_some_headings_keeps_its_compass():
    assert not learned_deg(0, 0.01, lambda yaw_rad: 0.6 + 0.3 * math.sin(yaw_rad))[500:].any()


@pytest.mark.parametrize("hourly_mps", [1, 1j, -1, -1j])
@pytest.mark.parametrize("turn_rate_radps", [0.002, -0.004])
def test_a_tide_that_rises_during_a_slow_circle_is_no_error(turn_rate_radps, hourly_mps):
    assert abs(learned_deg(0, turn_rate_radps, hourly_mps=hourly_mps)).max() < 2
