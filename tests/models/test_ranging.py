import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from seahelm.models.ranging import LeverArm, levelled, lever_offset_m, motion_offset_m, reported_m
from seahelm.models.refraction import SoundProfile, mean_speed_mps, path_m


def test_a_lever_arm_turns_as_scipy_turns_it():
    heading, pitch, roll = np.radians([50, 10, -20])
    north, east, down = Rotation.from_euler("ZYX", [heading, pitch, roll]).apply([-25, 3, 12])
    lever = levelled(LeverArm(-25, 3, 12), pitch, roll)
    assert [*lever_offset_m(lever, np.pi / 2 - heading), lever.down_m] == pytest.approx(
        [east, north, down]
    )


@pytest.mark.parametrize("fix_share", [0, 1])
def test_a_moving_ship_hears_the_range_from_midway(fix_share):
    sent_m, velocity_mps, trip_s = np.array([-3000.0, 500]), np.array([4.0, 1]), 0.0
    for _ in range(5):
        ends_m = (sent_m, sent_m + velocity_mps * trip_s)
        trip_s = sum(np.linalg.norm([*end, 4500]) for end in ends_m) / 1480 + 0.2
    midway_m = ends_m[fix_share] + motion_offset_m(velocity_mps, trip_s, fix_share)
    range_m = reported_m(np.linalg.norm([*midway_m, 4500]), 1500 / 1480, 0.2)
    assert range_m == pytest.approx(750 * trip_s, abs=0.03)


def test_rays_in_a_steady_gradient_take_the_time_of_circular_arcs():
    gradient, across_m = 0.017, np.array([0.0, 1000, 4000, 8000])
    profile = SoundProfile(np.array([0.0, 4000]), np.array([1480.0, 1548]))
    exact_s = np.arccosh(1 + gradient**2 * (across_m**2 + 4000**2) / (2 * 1480 * 1548)) / gradient
    assert path_m(profile, across_m, 0.0, 4000.0) == pytest.approx(1500 * exact_s, abs=0.01)
    assert path_m(profile, across_m, 4000.0, 0.0) == pytest.approx(1500 * exact_s, abs=0.01)
    assert mean_speed_mps(profile, np.float64(0), 4000) == pytest.approx(4000 / exact_s[0])


def test_a_level_ray_travels_at_the_speed_there():
    profile = SoundProfile(np.array([0.0, 100]), np.array([1520.0, 1480]))
    assert path_m(profile, np.float64(302), 25.0, 25.0) == pytest.approx(300)


def test_jax_traces_the_same_rays():
    jax = pytest.importorskip("jax")
    profile = SoundProfile(np.array([0.0, 15, 30]), np.array([1535.0, 1535, 1490]))
    across_m = np.array([0.0, 100, 600])
    traced_m = jax.jit(path_m)(profile, across_m, 1.0, 80.0)
    assert np.asarray(traced_m) == pytest.approx(path_m(profile, across_m, 1.0, 80.0), abs=0.01)
