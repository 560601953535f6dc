"""A Sparus II's navigator, captain, safety supervisor and modem, on real rospy."""

import math
import os
from contextlib import suppress
from functools import partial
from xmlrpc.client import ServerProxy

import rospy
from captain_model import GOTO, KEEP_POSITION, TRANSITIONS, CaptainModel
from cola2_msgs.msg import CaptainStatus, NavSts, SafetySupervisorStatus
from cola2_msgs.srv import Goto
from puppet import DEADLINE_S, Puppet
from sensor_msgs.msg import NavSatFix, Range
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger


class Sparus(Puppet):
    def __init__(self):
        super().__init__()
        self.captain = CaptainModel()
        for service in TRANSITIONS:
            kind = Goto if service == "enable_goto" else Trigger
            rospy.Service(f"captain/{service}", kind, partial(self._answer, service))
        publisher = partial(rospy.Publisher, queue_size=10, tcp_nodelay=True)
        self.navigation = publisher("navigator/navigation", NavSts)
        self.status = publisher("captain/captain_status", CaptainStatus, latch=True)
        self.supervisor = publisher("safety_supervisor/status", SafetySupervisorStatus)
        self.ranges = publisher("seahelm/range", Range)
        self.subscribers = [
            rospy.Subscriber(f"seahelm/{topic}", kind, queue.put, tcp_nodelay=True)
            for topic, kind, queue in [
                ("journal", String, self.journal),
                ("ping", String, self.pings),
                ("estimate", NavSatFix, self.estimates),
            ]
        ]

    def connect(self):
        self.status.publish(self.captain.state)
        rospy.wait_for_service("seahelm/enable", DEADLINE_S)
        ends = [self.navigation, self.status, self.supervisor, self.ranges, *self.subscribers]
        self.wait_until(lambda: all(end.get_num_connections() for end in ends))

    def nav(self, time, lat, lon, heading, depth=0.0):
        message = NavSts()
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
        goto = self.captain.goto if self.captain.state == GOTO else None
        return {
            "goal": goto and [goto["final_x"], goto["final_y"]],
            "holding": self.captain.state == KEEP_POSITION,
            "goto": goto,
            "calls": len(self.captain.calls),
        }

    def _answer(self, service, request):
        fields = {name: getattr(request, name) for name in request.__slots__}
        refusal = self.captain.call(service, **fields)
        return refusal is None, refusal or ""


rospy.init_node("stand_in", disable_signals=True)
Sparus().serve()
