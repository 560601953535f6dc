"""A Sparus II's navigator, captain, safety supervisor and modem, on real rospy."""

import math
import os
from contextlib import suppress
from functools import partial
from xmlrpc.client import ServerProxy

import rospy
from captain_model import IDLE, KEEP_POSITION, SECTION, TRANSITIONS, CaptainModel
from cola2_msgs.msg import CaptainStatus, NavSts, SafetySupervisorStatus
from cola2_msgs.srv import Section
from puppet import DEADLINE_S, Puppet
from sensor_msgs.msg import BatteryState, NavSatFix, Range
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger


class Sparus(Puppet):
    def __init__(self):
        super().__init__()
        self.captain = CaptainModel()
        for service in TRANSITIONS:
            kind = Section if service == "enable_section" else Trigger
            rospy.Service(f"captain/{service}", kind, partial(self._answer, service))
        publisher = partial(rospy.Publisher, queue_size=10, tcp_nodelay=True)
        self.navigation = publisher("navigator/navigation", NavSts)
        self.status = publisher("captain/captain_status", CaptainStatus, latch=True)
        self.supervisor = publisher("safety_supervisor/status", SafetySupervisorStatus)
        self.ranges = publisher("seahelm/range", Range)
        self.batteries = publisher("batteries/status", BatteryState)
        self.events = publisher("seahelm/event", String)
        self.subscribers = [
            rospy.Subscriber(f"seahelm/{topic}", kind, queue.put, tcp_nodelay=True)
            for topic, kind, queue in [
                ("journal", String, self.journal),
                ("ping", String, self.pings),
                ("collect", String, self.collects),
                ("estimate", NavSatFix, self.estimates),
            ]
        ]

    def connect(self):
        self.status.publish(self.captain.state)
        rospy.wait_for_service("seahelm/enable", DEADLINE_S)
        ends = [self.navigation, self.status, self.supervisor, self.ranges, *self.subscribers]
        ends += [self.batteries, self.events]
        self.wait_until(lambda: all(end.get_num_connections() for end in ends))

    def nav(self, time, lat, lon, heading, depth=0.0, battery=None, sd=0.0):
        if battery:
            self.batteries.publish(BatteryState(charge=100 * battery, present=True))
        message = NavSts()
        message.position_variance.north = message.position_variance.east = sd**2
        message.header.stamp = rospy.Time.from_sec(time)
        message.global_position.latitude, message.global_position.longitude = lat, lon
        message.position.depth = depth
        message.orientation.yaw = math.remainder(math.radians(heading), math.tau)
        self.status.publish(self.captain.state)
        self.navigation.publish(message)
        return self.outcome("nav")

    def range(self, time, target, range):
        message = Range(range=math.inf if range is None else range)
        message.header.stamp, message.header.frame_id = rospy.Time.from_sec(time), target
        self.ranges.publish(message)
        return self.outcome("range")

    def enable(self, wanted):
        return rospy.ServiceProxy("seahelm/enable", SetBool)(wanted).success

    def take_over(self, state):
        self.captain.state = state
        self.status.publish(state)
        return self.outcome("control")

    def lose_navigation(self, seconds):
        """The pilot gives up after 2 s."""
        rospy.sleep(seconds)
        self.captain.state = IDLE
        self.status.publish(IDLE)

    def abort(self):
        message = SafetySupervisorStatus()
        message.recovery_action.error_level = 2
        self.supervisor.publish(message)
        return self.outcome("control")

    def kill_node(self):
        """As `rosnode kill` does."""
        master = ServerProxy(os.environ["ROS_MASTER_URI"])
        _, _, node = master.lookupNode("/test", rospy.resolve_name("seahelm"))
        with suppress(ConnectionError):  # the node may end before it answers
            ServerProxy(node).shutdown("/test", "asked to")

    def look(self):
        section = self.captain.section if self.captain.state == SECTION else None
        return {
            "goal": section and [section["final_x"], section["final_y"]],
            "holding": self.captain.state == KEEP_POSITION,
            "section": section,
            "calls": len(self.captain.calls),
        }

    def _answer(self, service, request):
        fields = {name: getattr(request, name) for name in request.__slots__}
        refusal = self.captain.call(service, **fields)
        return refusal is None, refusal or ""


rospy.init_node("stand_in", disable_signals=True)
Sparus().serve()
