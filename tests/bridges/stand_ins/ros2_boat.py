"""A boat's GPS, compass, modem and waypoint follower, on real rclpy."""

import json
import math
from threading import Thread

import rclpy
from puppet import DEADLINE_S, Puppet
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from sensor_msgs.msg import BatteryState, Imu, NavSatFix, NavSatStatus, Range
from std_msgs.msg import Bool, Float64, String
from std_srvs.srv import SetBool

SEA_SURFACE_M = 49.0
"""Above the ellipsoid, as off Girona."""


class Boat(Puppet):
    sensors = ("fix", "imu", "battery")

    def __init__(self, node):
        super().__init__()
        self.gps, self.compass, self.batteries = (
            node.create_publisher(kind, topic, qos_profile_sensor_data)
            for kind, topic in zip((NavSatFix, Imu, BatteryState), self.sensors)
        )
        self.ranges = node.create_publisher(Range, "seahelm/range", 10)
        self.events = node.create_publisher(String, "seahelm/event", 10)
        self.depths = node.create_publisher(Float64, "seahelm/depth", 10)
        self.publishers = [self.gps, self.compass, self.batteries]
        self.publishers += [self.ranges, self.events, self.depths]
        self.subscriptions = [
            node.create_subscription(kind, f"seahelm/{topic}", put, 10)
            for topic, kind, put in [
                ("journal", String, self._on_journal),
                ("ping", String, lambda message: self.pings.put(message)),
                ("collect", String, lambda message: self.collects.put(message)),
                ("estimate", NavSatFix, lambda message: self.estimates.put(message)),
            ]
        ]
        self.enabling = node.create_client(SetBool, "seahelm/enable")
        self.enabled, self.fixes_taken = False, 0
        self.follow_commands(node)

    def follow_commands(self, node):
        self.waypoint, self.holding = None, False
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.subscriptions += [
            node.create_subscription(NavSatFix, "seahelm/waypoint", self._on_waypoint, latched),
            node.create_subscription(Bool, "seahelm/holding", self._on_holding, latched),
        ]

    def connect(self):
        assert self.enabling.wait_for_service(DEADLINE_S)
        self.wait_until(lambda: all(each.get_subscription_count() for each in self.publishers))
        self.wait_until(lambda: all(each.get_publisher_count() for each in self.subscriptions))

    def nav(self, time, lat, lon, heading, depth=0.0, battery=None, sd=0.0, **oddities):
        if battery:
            self.batteries.publish(BatteryState(percentage=battery, present=True))
        if depth:
            self.depths.publish(Float64(data=depth))
        altitude = oddities.get("altitude", SEA_SURFACE_M - depth)
        imu, fix = Imu(), NavSatFix(latitude=lat, longitude=lon, altitude=altitude)
        fix.position_covariance[0] = fix.position_covariance[4] = sd**2
        fix.position_covariance_type = oddities.get("covariance_type", 2)
        imu.header.stamp = fix.header.stamp = _stamp(time)
        fix.status.status = NavSatStatus.STATUS_FIX
        half_yaw_rad = math.radians(90 - heading) / 2
        imu.orientation.z, imu.orientation.w = math.sin(half_yaw_rad), math.cos(half_yaw_rad)

        taken_before = self.fixes_taken

        def sent_and_taken():
            # Two topics keep no order, so the fix may come before the first heading.
            self.compass.publish(imu)
            self.gps.publish(fix)
            return self.fixes_taken > taken_before

        self.wait_until(sent_and_taken)
        return self.outcome("nav")

    def void_fix(self, time, lat, lon):
        fix = NavSatFix(latitude=lat, longitude=lon)
        fix.header.stamp, fix.status.status = _stamp(time), NavSatStatus.STATUS_NO_FIX
        self.gps.publish(fix)

    def range(self, time, target, range):
        message = Range(range=math.inf if range is None else range)
        message.header.stamp, message.header.frame_id = _stamp(time), target
        self.ranges.publish(message)
        return self.outcome("range")

    def enable(self, wanted):
        self.enabled = wanted
        return self.enabling.call(SetBool.Request(data=wanted), DEADLINE_S).success

    def follow(self, reply):
        command = reply["command"]
        if command and self.enabled:
            goal = [command["lat"], command["lon"]] if "lat" in command else None
            self.wait_until(lambda: self.look()["goal"] == goal)

    def look(self):
        goal = None if self.holding else self.waypoint
        return {"goal": goal, "holding": self.holding, "place": self.waypoint}

    def _on_journal(self, message):
        self.fixes_taken += json.loads(message.data)["event"]["type"] == "nav"
        self.journal.put(message)

    def _on_waypoint(self, message):
        """Like robot_localization, it drops a fix that is void or has no altitude."""
        if message.status.status >= NavSatStatus.STATUS_FIX and math.isfinite(message.altitude):
            self.waypoint = [message.latitude, message.longitude]

    def _on_holding(self, message):
        self.holding = message.data


def _stamp(time):
    return Time(nanoseconds=round(time * 1e9)).to_msg()


def serve(kind):
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("stand_in")
    boat = kind(node)
    Thread(target=rclpy.spin, args=(node,), daemon=True).start()
    boat.serve()


if __name__ == "__main__":
    serve(Boat)
