"""Steer from ROS 2: an ArduPilot boat through MAVROS, or any vehicle with standard messages."""

from __future__ import annotations

import math
from argparse import Namespace
from importlib.util import find_spec
from typing import Any

import rclpy
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rclpy.utilities import remove_ros_args
from sensor_msgs.msg import NavSatFix, NavSatStatus
from std_msgs.msg import Bool

from seahelm.bridges import launch
from seahelm.bridges.interface import Autopilot, NavEvent, Place
from seahelm.bridges.publishers import QUEUE_SIZE, Publishers
from seahelm.bridges.subscriptions import Subscriptions

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LAST_HOLD_S = 2


class WaypointTopic:
    """A hold is a waypoint like any other, where the vehicle is, so no follower can drop it."""

    def __init__(self, node: Node) -> None:
        self._waypoints = node.create_publisher(NavSatFix, "~/waypoint", LATCHED)
        self._holding = node.create_publisher(Bool, "~/holding", LATCHED)

    def engage(self, here: NavEvent) -> None:
        """Standard messages tell nothing of who has the vehicle."""

    def supervise(self, here: NavEvent) -> None:
        """A takeover reaches us only through `~/enable`."""

    def go_to(self, here: NavEvent, goal: Place, ground_speed_mps: float | None = None) -> None:
        self._publish(here, goal, holding=False)

    def hold(self, here: NavEvent) -> None:
        self._publish(here, here.place, holding=True)
        # The bridge may be about to end, and an unacknowledged message would end with it.
        for publisher in (self._waypoints, self._holding):
            publisher.wait_for_all_acked(Duration(seconds=LAST_HOLD_S))

    def _publish(self, here: NavEvent, goal: Place, holding: bool) -> None:
        # Followers also drop a fix whose altitude is not a number.
        altitude_m = here.altitude if math.isfinite(here.altitude) else 0.0
        waypoint = NavSatFix(latitude=goal.lat, longitude=goal.lon, altitude=altitude_m)
        waypoint.header.stamp, waypoint.status.status = _stamp(here.time), NavSatStatus.STATUS_FIX
        self._holding.publish(Bool(data=holding))
        self._waypoints.publish(waypoint)


def _stamp(time_s: float) -> Any:
    return Time(nanoseconds=round(time_s * 1e9)).to_msg()


def parse_arguments() -> Namespace:
    parser = launch.argument_parser(__doc__)
    parser.add_argument(
        "--mavros",
        nargs="?",
        const="mavros",
        metavar="NAMESPACE",
        help="steer an ArduPilot Rover through the MAVROS there (default: mavros)",
    )
    parser.add_argument(
        "--speed",
        type=launch.number_from(0.01),
        help="m/s, which the bridge also passes to seahelm; --mavros needs it",
    )
    parser.add_argument(
        "--submerged",
        action="store_true",
        help="for a driver that writes minus the depth as its fix's altitude",
    )
    arguments = parser.parse_args(remove_ros_args()[1:])
    if arguments.mavros and not arguments.speed:
        parser.error("--mavros needs --speed, or the boat would sail at its own WP_SPEED")
    if arguments.mavros and not find_spec("mavros_msgs"):
        parser.error("--mavros needs mavros_msgs; source the workspace that holds it")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    # rclpy's own handlers would shut the publishers down before the last hold.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    stopping, node = launch.stop_on_signals(), Node("seahelm")
    command = arguments.command + (["--speed", str(arguments.speed)] if arguments.speed else [])
    vehicle: Autopilot
    if arguments.mavros:
        from seahelm.bridges.mavros import SENSORS, MavrosTopics

        vehicle = MavrosTopics(node, arguments.mavros, arguments.speed).rover
        sensors = {role: f"{arguments.mavros}/{topic}" for role, topic in SENSORS.items()}
        command.append("--holds-ground-speed")
    else:
        vehicle, sensors = WaypointTopic(node), {}
    outputs = Publishers(
        lambda kind, name: node.create_publisher(kind, f"~/{name}", QUEUE_SIZE),
        _stamp,
        node.get_logger().warning,
    )
    with launch.relaying(command, vehicle, outputs, arguments.fix_timeout) as relay:
        Subscriptions(node, relay, sensors, arguments.submerged)
        while not stopping.is_set():
            rclpy.spin_once(node, timeout_sec=launch.WATCH_INTERVAL_S)
            relay.watch()
    rclpy.shutdown()
