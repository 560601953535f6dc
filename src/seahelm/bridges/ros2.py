"""Steer any vehicle from ROS 2, with standard messages."""

from __future__ import annotations

import math
from typing import Any

import rclpy
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rclpy.utilities import remove_ros_args
from sensor_msgs.msg import Imu, NavSatFix, NavSatStatus, Range
from std_srvs.srv import SetBool

from seahelm.bridges import launch
from seahelm.bridges.publishers import QUEUE_SIZE, Publishers
from seahelm.bridges.relay import NavEvent, Relay

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LAST_HOLD_S = 2
HEADING_LIFETIME_S = 2.0


class WaypointTopic:
    """Holds share the waypoints' topic, since two topics would not keep their order.

    A hold is the vehicle's own position marked NO_FIX: a follower that ignores the mark stops too.
    """

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(NavSatFix, "~/waypoint", LATCHED)

    def engage(self, here: NavEvent) -> None:
        """Standard messages tell nothing of who has the vehicle."""

    def supervise(self, here: NavEvent) -> None:
        """A takeover reaches us only through `~/enable`."""

    def go_to(self, here: NavEvent, lat: float, lon: float) -> None:
        self._publish(here.time, lat, lon, NavSatStatus.STATUS_FIX)

    def hold(self, here: NavEvent) -> None:
        self._publish(here.time, here.lat, here.lon, NavSatStatus.STATUS_NO_FIX)
        # The bridge may be about to end, and an unacknowledged message would end with it.
        self._publisher.wait_for_all_acked(Duration(seconds=LAST_HOLD_S))

    def _publish(self, time_s: float, lat: float, lon: float, status: int) -> None:
        waypoint = NavSatFix(latitude=lat, longitude=lon, altitude=math.nan)
        waypoint.header.stamp, waypoint.status.status = _stamp(time_s), status
        self._publisher.publish(waypoint)


class Subscriptions:
    """Pairs each position with the latest heading."""

    def __init__(self, node: Node, relay: Relay, submerged: bool) -> None:
        self._relay, self._submerged = relay, submerged
        self._heading_deg, self._heading_time_s = math.nan, -math.inf
        node.create_subscription(Imu, "imu", self._on_imu, qos_profile_sensor_data)
        node.create_subscription(NavSatFix, "fix", self._on_fix, qos_profile_sensor_data)
        node.create_subscription(Range, "~/range", self._on_range, qos_profile_sensor_data)
        node.create_service(SetBool, "~/enable", self._on_enable)

    def _on_imu(self, imu: Imu) -> None:
        # By the message's definition, -1 marks a device that gives no orientation.
        if imu.orientation_covariance[0] != -1:
            self._heading_deg, self._heading_time_s = _heading_deg(imu.orientation), _time_s(imu)

    def _on_fix(self, fix: NavSatFix) -> None:
        time_s = _time_s(fix)
        headed = abs(time_s - self._heading_time_s) <= HEADING_LIFETIME_S
        if headed and fix.status.status >= NavSatStatus.STATUS_FIX:
            depth_m = -fix.altitude if self._submerged else 0.0
            self._relay.take_fix(
                NavEvent(time_s, fix.latitude, fix.longitude, self._heading_deg, depth_m)
            )

    def _on_range(self, echo: Range) -> None:
        self._relay.take_range(_time_s(echo), echo.header.frame_id, echo.range)

    def _on_enable(self, request: Any, response: Any) -> Any:
        response.success, response.message = self._relay.enable(request.data)
        return response


def _heading_deg(orientation: Any) -> float:
    """From a quaternion in east-north-up axes, as REP 103 has them. NaN if it is all zeros."""
    x, y, z, w = orientation.x, orientation.y, orientation.z, orientation.w
    east, north = w * w + x * x - y * y - z * z, 2 * (w * z + x * y)
    return math.degrees(math.atan2(east, north)) % 360 if east or north else math.nan


def _time_s(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def _stamp(time_s: float) -> Any:
    return Time(nanoseconds=round(time_s * 1e9)).to_msg()


def main() -> None:
    parser = launch.argument_parser(__doc__)
    parser.add_argument(
        "--submerged",
        action="store_true",
        help="the fix's altitude is minus the depth (default: the vehicle is at the surface)",
    )
    arguments = parser.parse_args(remove_ros_args()[1:])
    # rclpy's own handlers would shut the publishers down before the last hold.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    stopping, node = launch.stop_on_signals(), Node("seahelm")
    vehicle = WaypointTopic(node)
    outputs = Publishers(
        lambda kind, name: node.create_publisher(kind, f"~/{name}", QUEUE_SIZE),
        _stamp,
        node.get_logger().warning,
    )
    with launch.relaying(arguments.command, vehicle, outputs, arguments.fix_timeout) as relay:
        Subscriptions(node, relay, arguments.submerged)
        while not stopping.is_set():
            rclpy.spin_once(node, timeout_sec=launch.WATCH_INTERVAL_S)
            relay.watch()
    rclpy.shutdown()
