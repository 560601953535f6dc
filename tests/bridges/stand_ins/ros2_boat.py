"""A boat's GPS, compass, modem and waypoint follower, on real rclpy."""

import math
from queue import SimpleQueue
from threading import Thread

import rclpy
from puppet import DEADLINE_S, Puppet
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from sensor_msgs.msg import Imu, NavSatFix, NavSatStatus, Range
from std_msgs.msg import String
from std_srvs.srv import SetBool


class Boat(Puppet):
    def __init__(self, node):
        super().__init__()
        self.waypoints, self.waypoint = SimpleQueue(), None
        self.gps = node.create_publisher(NavSatFix, "fix", 10)
        self.compass = node.create_publisher(Imu, "imu", 10)
        self.ranges = node.create_publisher(Range, "seahelm/range", 10)
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.subscriptions = [
            node.create_subscription(kind, f"seahelm/{topic}", put, qos)
            for topic, kind, put, qos in [
                ("journal", String, lambda message: self.journal.put(message), 10),
                ("ping", String, lambda message: self.pings.put(message), 10),
                ("estimate", NavSatFix, lambda message: self.estimates.put(message), 10),
                ("waypoint", NavSatFix, self._on_waypoint, latched),
            ]
        ]
        self.enabling = node.create_client(SetBool, "seahelm/enable")

    def connect(self):
        assert self.enabling.wait_for_service(DEADLINE_S)
        publishers = [self.gps, self.compass, self.ranges]
        self.wait_until(lambda: all(each.get_subscription_count() for each in publishers))
        self.wait_until(lambda: all(each.get_publisher_count() for each in self.subscriptions))

    def nav(self, time, lat, lon, heading, depth=0.0):
        imu, fix = Imu(), NavSatFix(latitude=lat, longitude=lon, altitude=-depth)
        imu.header.stamp = fix.header.stamp = _stamp(time)
        fix.status.status = NavSatStatus.STATUS_FIX
        half_yaw_rad = math.radians(90 - heading) / 2
        imu.orientation.z, imu.orientation.w = math.sin(half_yaw_rad), math.cos(half_yaw_rad)

        def sent_and_taken():
            # Two topics keep no order, so the fix may come before the first heading.
            self.compass.publish(imu)
            self.gps.publish(fix)
            return not self.journal.empty()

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
        return self.enabling.call(SetBool.Request(data=wanted), DEADLINE_S).success

    def follow(self, reply):
        if reply["command"]:
            self.waypoints.get(timeout=DEADLINE_S)

    def look(self):
        if self.waypoint is None:
            return {"goal": None, "holding": False}
        holding = self.waypoint.status.status == NavSatStatus.STATUS_NO_FIX
        place = [self.waypoint.latitude, self.waypoint.longitude]
        return {"goal": None if holding else place, "holding": holding, "place": place}

    def _on_waypoint(self, message):
        self.waypoint = message
        self.waypoints.put(message)


def _stamp(time):
    return Time(nanoseconds=round(time * 1e9)).to_msg()


rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
node = rclpy.create_node("stand_in")
boat = Boat(node)
Thread(target=rclpy.spin, args=(node,), daemon=True).start()
boat.serve()
