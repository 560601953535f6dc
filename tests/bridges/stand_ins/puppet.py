"""Lets a test work a ROS node in another Python: a line `[method, arguments]` gets one of JSON."""

import json
import sys
import time
from queue import SimpleQueue

from std_msgs.msg import String

DEADLINE_S = 60


class Puppet:
    """What the stand-ins for both generations of ROS share."""

    def __init__(self):
        self.journal, self.pings, self.estimates = SimpleQueue(), SimpleQueue(), SimpleQueue()
        self.collects = SimpleQueue()

    def serve(self):
        for line in sys.stdin:
            method, arguments = json.loads(line)
            print(json.dumps(getattr(self, method)(**arguments)), flush=True)

    def event(self, **fields):
        self.events.publish(String(data=json.dumps(fields)))
        return self.outcome(fields["type"])

    def wait_until(self, condition):
        deadline_s = time.monotonic() + DEADLINE_S
        while not condition():
            assert time.monotonic() < deadline_s, "gave up waiting"
            time.sleep(0.02)

    def outcome(self, kind):
        """The bridge's next exchange of this kind, with what it published on its other topics."""
        while True:
            exchange = json.loads(self.journal.get(timeout=DEADLINE_S).data)
            reply = exchange["reply"]
            pings = [self.pings.get(timeout=DEADLINE_S).data for _ in reply["ping"]]
            estimates = [
                _estimate(self.estimates.get(timeout=DEADLINE_S)) for _ in reply["targets"]
            ]
            collect = reply.get("collect") and self.collects.get(timeout=DEADLINE_S).data
            self.follow(reply)
            if exchange["event"]["type"] == kind:
                published = {"pings": pings, "estimates": estimates, "collect": collect}
                return {**exchange, **published, **self.look()}

    def follow(self, reply):
        """Waits for the reply's command, where that travels by a topic of its own."""


def _estimate(message):
    return {
        "id": message.header.frame_id,
        "place": [message.latitude, message.longitude, message.altitude],
        "covariance": list(message.position_covariance),
        "known": message.position_covariance_type == message.COVARIANCE_TYPE_KNOWN,
    }
