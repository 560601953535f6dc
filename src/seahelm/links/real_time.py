"""Vehicles and modems on ports of their own, read against a clock."""

from collections.abc import Iterator, Mapping
from math import inf

from msgspec.structs import replace

from seahelm.core.messages import Event, Reply, Stop
from seahelm.links.clock import Clock
from seahelm.links.connection import Connection, ranges
from seahelm.links.devices import LinkHealth, ModemDriver, VehicleDriver
from seahelm.links.endpoint import VehicleEndpoint, settle
from seahelm.links.interface import Idle, Link

USUAL_LATENCY_S = 0.5
TIME_IS_UP = "the run's time is up"


class RealTimeLink(Link):
    """A vehicle and its modem. The run ends when guidance is done, or after `duration_s`."""

    def __init__(
        self,
        vehicle: Connection[VehicleDriver],
        modem: Connection[ModemDriver],
        clock: Clock,
        duration_s: float = inf,
    ) -> None:
        self._vehicle, self._modem = VehicleEndpoint(vehicle), modem
        self._clock, self._duration_s = clock, duration_s

    def events(self, idle: Idle = bool) -> Iterator[Event]:
        end_s = self._clock.now_s() + self._duration_s
        while not self._vehicle.done:
            now_s = self._clock.now_s()
            yield from self._vehicle.news(now_s)
            yield from ranges(self._modem, now_s, time=now_s)
            yield from self._vehicle.tick()
            if now_s >= end_s:
                yield Stop(now_s, TIME_IS_UP)
                return
            self._vehicle.flush()
            self._modem.flush(now_s)
            self._clock.wait()

    def send(self, reply: Reply) -> None:
        self._vehicle.obey(reply)
        for target in reply.ping:
            self._modem.driver.ping(target, self._clock.now_s())

    def health(self) -> tuple[LinkHealth, ...]:
        return self._vehicle.health(), self._modem.health(self._vehicle.now_s)

    def settle(self) -> None:
        settle([self._vehicle], self._clock)

    def close(self) -> None:
        self._vehicle.connection.close()
        self._modem.close()


class RealTimeFleet(Link):
    """Boats by name. The run ends when they are all done, or after `duration_s`."""

    def __init__(
        self, boats: Mapping[str, Connection[VehicleDriver]], clock: Clock, duration_s: float = inf
    ) -> None:
        self._boats = {name: VehicleEndpoint(connection) for name, connection in boats.items()}
        self._clock, self._duration_s = clock, duration_s

    def events(self, idle: Idle = bool) -> Iterator[Event]:
        end_s = self._clock.now_s() + self._duration_s
        while not all(boat.done for boat in self._boats.values()):
            now_s = self._clock.now_s()
            for name, boat in self._boats.items():
                yield from (replace(event, boat=name) for event in boat.news(now_s))
                yield from (replace(event, boat=name) for event in boat.tick())
            if now_s >= end_s:
                yield Stop(now_s, TIME_IS_UP)
                return
            for boat in self._boats.values():
                boat.flush()
            self._clock.wait()

    def send(self, reply: Reply) -> None:
        for name, boat in self._boats.items():
            if reply.boat in (name, None):
                boat.obey(reply)

    def health(self) -> tuple[LinkHealth, ...]:
        return tuple(boat.health() for boat in self._boats.values())

    def settle(self) -> None:
        settle(list(self._boats.values()), self._clock)

    def close(self) -> None:
        for boat in self._boats.values():
            boat.connection.close()
