import cmath
import math

import numpy as np
import pytest

from seahelm.estimation.current.compass import Compass
from seahelm.models.motion import Pose


def learned_deg(error_deg, turn_rate_radps, speed_mps=lambda _: 1.0, current=0.3j):
    compass, place, before = Compass.unchecked(np.float64(0)), 0j, None
    for time_s in range(0, 1500, 3):
        yaw_rad = turn_rate_radps * time_s
        pose = Pose(
            np.array([place.real, place.imag]), np.float64(yaw_rad + math.radians(error_deg))
        )
        pose = compass.corrected(pose)
        compass = compass.after(before, pose, 3.0, 1.0, 100.0) if before else compass
        place += 3 * (cmath.rect(speed_mps(yaw_rad), yaw_rad + 1.5 * turn_rate_radps) + current)
        before = pose
    return math.degrees(compass.error_rad)


@pytest.mark.parametrize("error_deg", [-30, 7, 14])
def test_a_circle_shows_the_error(error_deg):
    assert learned_deg(error_deg, 0.01) == pytest.approx(error_deg, abs=1)


def test_a_straight_line_cannot_tell_it_from_the_current():
    assert learned_deg(14, 0.0) == 0


def test_a_vehicle_that_slows_on_some_headings_keeps_its_compass():
    assert learned_deg(0, 0.01, lambda yaw_rad: 0.6 + 0.3 * math.sin(yaw_rad)) == 0
