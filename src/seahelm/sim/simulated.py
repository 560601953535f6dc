"""A simulated tracking mission, stepped as fast as guidance answers."""

from collections.abc import Iterator

from seahelm.core.chart import Chart
from seahelm.core.messages import Event, Range, Reply
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.vehicle.ownship import BERTH_RADIUS_M
from seahelm.links.interface import Idle, Link
from seahelm.sim.target_world import TargetWorld

FIXES_A_PING = 4


class SimulatedLink(Link):
    """It ends after `pings` intervals, or when guidance is done."""

    def __init__(self, settings: TrackSettings, chart: Chart, pings: int, start_s: float) -> None:
        self.world, self._pings = TargetWorld(settings, chart, start_s), pings
        self._pinged: list[str] = []

    def events(self, idle: Idle = bool) -> Iterator[Event]:
        world = self.world
        for _ in range(self._pings * FIXES_A_PING):
            yield world.vehicle.fix(world.now_s)
            while self._pinged:
                yield Range(world.now_s, self._pinged.pop(0), world.range_m())
            if world.vehicle.done:
                return
            world.advance(world.now_s + world.ping_interval_s / FIXES_A_PING)

    def send(self, reply: Reply) -> None:
        self._pinged += reply.ping
        vehicle = self.world.vehicle
        vehicle.obey(reply)
        # One that holds at home is tied up there, and does not go flat and drift away.
        at_home = abs(vehicle.position_m) < BERTH_RADIUS_M + 2 * self.world.settings.turn_radius
        vehicle.moored |= at_home and reply.state == "holding" and vehicle.waypoint_m is None

    def truth(self) -> tuple[float, float]:
        return self.world.truth()
