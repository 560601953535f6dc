"""The autopilot's parameters. They are only ever read."""

import math
from collections.abc import Iterable

from seahelm.links.mavlink.wire import Message, Wire

RETRY_S = 1.5
TRIES = 3
"""ArduPilot does not answer for a parameter that it lacks."""


class Parameters:
    def __init__(self) -> None:
        self.values: dict[str, float] = {}
        self._tries_left: dict[str, int] = {}
        self._due_s = -math.inf

    @property
    def settled(self) -> bool:
        """Whether all that was asked for has come, or has been given up."""
        return not self._tries_left

    def ask(self, names: Iterable[str]) -> None:
        self._tries_left |= dict.fromkeys(names, TRIES)

    def note(self, message: Message) -> None:
        """ArduPilot also sends a value unasked, when somebody sets it."""
        name = message.param_id
        if (name in self._tries_left or name in self.values) and math.isfinite(message.param_value):
            self.values[name] = message.param_value
            self._tries_left.pop(name, None)

    def send_what_is_due(self, wire: Wire, now_s: float) -> None:
        if self._tries_left and now_s >= self._due_s:
            self._due_s = now_s + RETRY_S
            self._tries_left = {name: left - 1 for name, left in self._tries_left.items() if left}
            for name in self._tries_left:
                wire.out.param_request_read_send(*wire.peer, name.encode(), -1)
