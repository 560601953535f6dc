import math

import numpy as np
import pytest
from geographiclib.geodesic import Geodesic
from hypothesis import example, given
from hypothesis import strategies as st

from seahelm.core.geodesy import LocalFrame

lats = st.floats(-89.99, 89.99) | st.floats(85, 89.99)
lons = st.floats(-180, 180) | st.floats(179.99, 180)
bearings = st.floats(0, 360)


@given(lats, lons, bearings, st.floats(0, 10_000))
@example(0.0, 179.9999, 90.0, 5000.0)
@example(89.99, 0.0, 0.0, 5000.0)  # over the pole
def test_local_places_agree_with_geodesics(lat, lon, bearing, distance_m):
    end = Geodesic.WGS84.Direct(lat, lon, bearing, distance_m)
    along = np.array([math.sin(math.radians(bearing)), math.cos(math.radians(bearing))])
    local_m = LocalFrame(lat, lon).to_local(end["lat2"], end["lon2"])
    assert local_m == pytest.approx(distance_m * along, abs=0.005)


@given(lats, lons, st.floats(-7e5, 7e5), st.floats(-7e5, 7e5))
def test_a_round_trip_loses_nothing(lat, lon, east_m, north_m):
    frame = LocalFrame(lat, lon)
    there = frame.to_geodetic(np.array([east_m, north_m]))
    assert -180 <= there[1] <= 180
    assert frame.to_local(*there) == pytest.approx([east_m, north_m], abs=1e-5)


@given(lats, lons, bearings, st.floats(0, 100_000), bearings)
def test_a_heading_points_where_the_vehicle_goes(lat, lon, bearing, distance_m, heading):
    frame, here = LocalFrame(lat, lon), Geodesic.WGS84.Direct(lat, lon, bearing, distance_m)
    ahead = Geodesic.WGS84.Direct(here["lat2"], here["lon2"], heading, 1.0)
    step_m = frame.to_local(ahead["lat2"], ahead["lon2"]) - frame.to_local(
        here["lat2"], here["lon2"]
    )
    yaw_rad = frame.to_yaw_rad(heading, here["lat2"], here["lon2"])
    assert step_m == pytest.approx([math.cos(yaw_rad), math.sin(yaw_rad)], abs=1e-3)
    back = frame.to_heading_deg(yaw_rad, here["lat2"], here["lon2"])
    assert math.remainder(back - heading, 360) == pytest.approx(0, abs=1e-9)


def test_a_covariance_is_turned_onto_true_axes():
    # A quarter of the way round the pole, the plane's east is true south.
    turned = LocalFrame(89.9, 0).to_true_covariance(np.diag([9.0, 1.0]), 89.9, 90)
    assert turned == pytest.approx(np.diag([1.0, 9.0]), abs=1e-4)
