"""Fills `sensor_msgs/NavSatFix`, whose fields are the same in ROS 1 and ROS 2."""

from __future__ import annotations

from typing import Any

COVARIANCE_TYPE_KNOWN = 3
DEPTH_VARIANCE_M2 = 1e8
"""Replies give no variance for the depth. This one keeps a filter from trusting the altitude."""


def fill_estimate(message: Any, target: dict[str, Any]) -> None:
    """The covariance is east, north and up by rows. Altitude counts from the sea's surface."""
    (east_east, east_north), (north_east, north_north) = target["cov"]
    message.header.frame_id = target["id"]
    message.status.status = message.status.STATUS_FIX
    message.latitude, message.longitude = target["lat"], target["lon"]
    message.altitude = -target["depth"]
    message.position_covariance = [
        *(east_east, east_north, 0.0),
        *(north_east, north_north, 0.0),
        *(0.0, 0.0, DEPTH_VARIANCE_M2),
    ]
    message.position_covariance_type = COVARIANCE_TYPE_KNOWN
