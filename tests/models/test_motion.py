import math

import numpy as np
import pytest

from seahelm.estimation.current.local import Current, observe_current
from seahelm.models.motion import Pose, chase, passage

f = np.float64


@pytest.mark.parametrize(
    ("turn_rad", "distance_m", "expected_m"),
    [
        (0.0, 30.0, [30, 0]),
        (math.pi / 2, 5 * math.pi, [10, 10]),
        (-math.pi / 2, 5 * math.pi + 7, [10, -17]),
    ],
)
def test_a_passage_is_an_arc_and_then_a_line(turn_rad, distance_m, expected_m):
    assert passage(f(0), f(turn_rad), f(distance_m), f(10)) == pytest.approx(expected_m)


def test_a_vehicle_cannot_turn_inside_its_circle():
    pose = chase(Pose(np.zeros(2), f(0)), np.array([-50.0, 1.0]), f(3), f(10), np.zeros(2))
    assert pose.yaw_rad == pytest.approx(0.3)


def test_circling_reveals_the_current_despite_a_wrong_speed():
    current, set_mps = Current.unknown(np.zeros(2)), np.array([0.2, -0.1])

    def pose(time_s):
        yaw_rad = f(1.1 * time_s / 20)
        return Pose(
            20 * np.array([math.sin(yaw_rad), -math.cos(yaw_rad)]) + set_mps * time_s, yaw_rad
        )

    for time_s in range(0, 900, 3):
        current = observe_current(current, pose(time_s), pose(time_s + 3), 3.0, f(1), f(20))
    assert current.velocity_mps == pytest.approx(set_mps, abs=0.015)
    assert current.sd_mps(f(1)) < 0.06
