"""What both bridges publish, in messages whose fields are the same in ROS 1 and ROS 2."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from sensor_msgs.msg import NavSatFix
from std_msgs.msg import String

QUEUE_SIZE = 10
COVARIANCE_TYPE_KNOWN = 3
DEPTH_VARIANCE_M2 = 1e8
"""Replies give no variance for the depth. This one keeps a filter from trusting the altitude."""


class Publishers:
    """`advertise` takes a message type and a private topic's name, and `stamp` a Unix time."""

    def __init__(
        self,
        advertise: Callable[[type, str], Any],
        stamp: Callable[[float], Any],
        warn: Callable[[str], None],
    ) -> None:
        self._stamp, self.warn = stamp, warn
        self._ping, self._journal = advertise(String, "ping"), advertise(String, "journal")
        self._estimate = advertise(NavSatFix, "estimate")

    def publish(self, event: dict[str, Any], reply: dict[str, Any]) -> None:
        for target_id in reply["ping"]:
            self._ping.publish(String(data=target_id))
        for target in reply["targets"]:
            self._estimate.publish(_estimate(target, self._stamp(event["time"])))
        self._journal.publish(String(data=json.dumps({"event": event, "reply": reply})))


def _estimate(target: dict[str, Any], stamp: Any) -> Any:
    """The covariance is east, north and up by rows. Altitude counts from the sea's surface."""
    (east_east, east_north), (north_east, north_north) = target["cov"]
    message = NavSatFix()
    message.header.stamp, message.header.frame_id = stamp, target["id"]
    message.status.status = message.status.STATUS_FIX
    message.latitude, message.longitude = target["lat"], target["lon"]
    message.altitude = -target["depth"]
    message.position_covariance = [
        *(east_east, east_north, 0.0),
        *(north_east, north_north, 0.0),
        *(0.0, 0.0, DEPTH_VARIANCE_M2),
    ]
    message.position_covariance_type = COVARIANCE_TYPE_KNOWN
    return message
