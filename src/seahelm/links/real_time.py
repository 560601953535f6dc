"""A vehicle and a modem on ports of their own, read against a clock."""

from collections.abc import Iterator
from math import inf

from seahelm.core.messages import Event, Nav, Reply, Stop, Tick
from seahelm.links.clock import Clock
from seahelm.links.connection import Connection, ranges
from seahelm.links.devices import LinkHealth, ModemDriver, VehicleDriver
from seahelm.links.interface import Link

USUAL_LATENCY_S = 0.5
TICK_S = 1.0
SHORTEST_FIX_INTERVAL_S = 0.18
"""Faster fixes add nothing but length to the journal. This passes five a second, with jitter."""
STALL_S = 3.0
SETTLING_S = 8.0


class RealTimeLink(Link):
    """The run ends when guidance is done, or after `duration_s`."""

    def __init__(
        self,
        vehicle: Connection[VehicleDriver],
        modem: Connection[ModemDriver],
        clock: Clock,
        duration_s: float = inf,
    ) -> None:
        self._vehicle, self._modem = vehicle, modem
        self._clock, self._duration_s = clock, duration_s
        self._now_s = self._fixed_s = self._answered_s = -inf
        self._done = False

    def events(self) -> Iterator[Event]:
        end_s = self._clock.now_s() + self._duration_s
        while not self._done:
            yield from self._poll()
            if self._now_s - self._answered_s >= TICK_S:
                yield Tick(self._now_s)
            if self._now_s >= end_s:
                yield Stop(self._now_s, "the run's time is up")
                return
            self._vehicle.flush(self._now_s)
            self._modem.flush(self._now_s)
            self._clock.wait()

    def send(self, reply: Reply) -> None:
        self._vehicle.driver.obey(reply, self._now_s)
        for target in reply.ping:
            self._modem.driver.ping(target, self._clock.now_s())
        if not reply.error:
            self._answered_s = self._now_s
        self._done = reply.state == "done"

    def health(self) -> tuple[LinkHealth, ...]:
        return self._vehicle.health(self._now_s), self._modem.health(self._now_s)

    def settle(self) -> None:
        vehicle, deadline_s = self._vehicle, self._clock.now_s() + SETTLING_S
        while (now_s := self._clock.now_s()) < deadline_s:
            # Reading first, so that a takeover is seen before anything more is sent.
            vehicle.driver.receive(vehicle.read(now_s), now_s)
            vehicle.flush(now_s)
            if vehicle.driver.settled:
                return
            self._clock.wait()

    def close(self) -> None:
        self._vehicle.close()
        self._modem.close()

    def _poll(self) -> Iterator[Event]:
        before_s, now_s = self._now_s, self._clock.now_s()
        self._now_s = now_s
        if now_s - before_s > STALL_S:
            self._vehicle.drain(now_s)
        for event in self._vehicle.driver.receive(self._vehicle.read(now_s), now_s):
            if isinstance(event, Nav):
                if now_s - self._fixed_s < SHORTEST_FIX_INTERVAL_S:
                    continue
                self._fixed_s = now_s
            yield event
        yield from ranges(self._modem, now_s, time=now_s)
