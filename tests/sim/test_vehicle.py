import cmath
import math

import numpy as np
import pytest

from seahelm.core.geodesy import LocalFrame
from seahelm.core.settings import VehicleSettings
from seahelm.sim.vehicle import Performance, SimulatedVehicle


def sailed(waypoint_m):
    performance = Performance(VehicleSettings(turn_radius=3.0), 1.0, 0.0)
    random = np.random.default_rng(0)
    vehicle = SimulatedVehicle("1", performance, LocalFrame(41.0, 3.0), (0j, 0.0), random)
    vehicle.steer_to(*vehicle.place(waypoint_m))
    for _ in range(2):
        vehicle.advance(10.0)
    return vehicle


@pytest.mark.parametrize("bearing_deg", [30, 60, 90, -120])
def test_with_slow_fixes_it_arrives_on_the_tangent_to_its_turn(bearing_deg):
    waypoint_m = cmath.rect(8, math.radians(bearing_deg))
    side = math.copysign(1, bearing_deg)
    from_centre_m = waypoint_m - 3j * side
    tangent_rad = cmath.phase(from_centre_m) + side * math.asin(3 / abs(from_centre_m))
    vehicle = sailed(waypoint_m)
    assert abs(vehicle.position_m - waypoint_m) < 1
    assert abs(math.remainder(vehicle.yaw_rad - tangent_rad, math.tau)) < math.radians(8)
