"""What stands round a relay in a test: guidance in this process, an audience and a clock."""

import json

import msgspec

from seahelm.core.messages import TrackEvent
from seahelm.links.stdio import Unreadable, parse


class Surroundings:
    def __init__(self, guidance, kinds=TrackEvent):
        self.guidance, self.kinds, self.state, self.now_s = guidance, kinds, None, 0.0
        self.events, self.replies, self.warnings = [], [], []

    def clock(self):
        return self.now_s

    def ask(self, event):
        event = parse(json.dumps(event).encode(), self.kinds)
        if isinstance(event, Unreadable):
            return {"error": event.error, "command": None}
        self.state, reply = self.guidance.step(self.state, event)
        return msgspec.to_builtins(reply)

    def require_alive(self):
        pass

    def publish(self, event, reply, here):
        self.events.append(event)
        self.replies.append(reply)

    def warn(self, text):
        self.warnings.append(text)
