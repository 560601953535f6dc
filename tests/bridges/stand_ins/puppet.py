"""Lets a test work a ROS node in another Python: a line `[method, arguments]` gets one of JSON."""

import json
import sys
import time
from queue import SimpleQueue

DEADLINE_S = 60


class Puppet:
    """What the stand-ins for both generations of ROS share."""

    def __init__(self):
        self.journal, self.pings, self.estimates = SimpleQueue(), SimpleQueue(), SimpleQueue()

    def serve(self):
        for line in sys.stdin:
            method, arguments = json.loads(line)
            print(json.dumps(getattr(self, method)(**arguments)), flush=True)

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
            self.follow(reply)
            if exchange["event"]["type"] == kind:
                return {**exchange, "pings": pings, "estimates": estimates, **self.look()}

    def follow(self, reply):
        """Waits for the reply's command, where that travels by a topic of its own."""


def _estimate(message):
    return {
        "id": message.header.frame_id,
        "place": [message.latitude, message.longitude, message.altitude],
        "covariance": list(message.position_covariance),
        "known": message.position_covariance_type == message.COVARIANCE_TYPE_KNOWN,
    }
