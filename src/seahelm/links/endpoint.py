"""One vehicle on a port of its own, read against a clock."""

from collections.abc import Iterator, Sequence
from math import inf

from seahelm.core.messages import Control, Nav, Reply, Tick
from seahelm.links.clock import Clock
from seahelm.links.connection import Connection
from seahelm.links.devices import LinkHealth, VehicleDriver

TICK_S = 1.0
SHORTEST_FIX_INTERVAL_S = 0.18
"""Faster fixes add nothing but length to the journal. This passes five a second, with jitter."""
STALL_S = 3.0
SETTLING_S = 8.0


class VehicleEndpoint:
    """`now_s` is when it was last read. `done` says whether guidance has finished with it."""

    def __init__(self, connection: Connection[VehicleDriver]) -> None:
        self.connection, self.done = connection, False
        self.now_s = self._fixed_s = self._answered_s = -inf

    def news(self, now_s: float) -> Iterator[Nav | Control]:
        before_s, self.now_s = self.now_s, now_s
        if now_s - before_s > STALL_S:
            self.connection.drain(now_s)
        for event in self.connection.driver.receive(self.connection.read(now_s), now_s):
            if isinstance(event, Nav):
                if now_s - self._fixed_s < SHORTEST_FIX_INTERVAL_S:
                    continue
                self._fixed_s = now_s
            yield event

    def tick(self) -> Iterator[Tick]:
        """One, if nothing has been answered of late."""
        if self.now_s - self._answered_s >= TICK_S:
            yield Tick(self.now_s)

    def obey(self, reply: Reply) -> None:
        self.connection.driver.obey(reply, self.now_s)
        if not reply.error:
            self._answered_s = self.now_s
        self.done = reply.state == "done"

    def flush(self) -> None:
        self.connection.flush(self.now_s)

    def health(self) -> LinkHealth:
        return self.connection.health(self.now_s)


def settle(vehicles: Sequence[VehicleEndpoint], clock: Clock) -> None:
    """See each one's standing command delivered."""
    connections = [vehicle.connection for vehicle in vehicles]
    deadline_s = clock.now_s() + SETTLING_S
    while (now_s := clock.now_s()) < deadline_s:
        for connection in connections:
            # Reading first, so that a takeover is seen before anything more is sent.
            connection.driver.receive(connection.read(now_s), now_s)
            connection.flush(now_s)
        if all(connection.driver.settled for connection in connections):
            return
        clock.wait()
