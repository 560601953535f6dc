"""Where a run stands: its vehicles, and a layer for its mission."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from seahelm.core.messages import BoatStatus, Command, Nav, Range, Reply, Status, Tick, Waypoint
from seahelm.runtime.journal import CollectHeader, Entry, Header, Journal
from seahelm.runtime.reducer.debris import DebrisLayer
from seahelm.runtime.reducer.target import TargetLayer

_NOT_STEERED: tuple[Status, ...] = ("waiting", "holding", "done")


@dataclass(slots=True)
class VehicleRecord:
    """`fix` is the last that was accepted, at `clock_s`. `piece` is the one being chased."""

    name: str
    state: Status = "waiting"
    reason: str | None = None
    fix: Nav | None = None
    clock_s: float = 0.0
    battery: float | None = None
    spare_s: float | None = None
    waypoint: Waypoint | None = None
    piece: str | None = None

    def take_status(self, status: Reply | BoatStatus, command: Command | None) -> None:
        self.state, self.reason = status.state, status.reason
        # A vehicle that holds may still be on its way to a safer place to do so.
        steered = self.state not in _NOT_STEERED or (
            self.state == "holding" and isinstance(status, Reply)
        )
        if command or not steered:
            self.waypoint = command if isinstance(command, Waypoint) else None
        if self.state in _NOT_STEERED:
            self.piece = None


class RunState:
    """`clock_s` is guidance's: it counts from the start, never falls, and moves only with fixes
    and ranges. `elapsed_s` also counts the ticks since, and `time` is the events' own for it.
    """

    def __init__(self, header: Header) -> None:
        self.header, names = header, header.settings.boat_names()
        self.vehicles = {name: VehicleRecord(name) for name in names}
        self.layer = (
            DebrisLayer(header) if isinstance(header, CollectHeader) else TargetLayer(header)
        )
        self.home = header.settings.home
        self.finish = header.settings.finish if isinstance(header, CollectHeader) else None
        self.clock_s = self.elapsed_s = 0.0
        self.time: float | None = None
        self.refused, self.last_refusal = 0, ""

    @classmethod
    def resuming(cls, journal: Journal) -> "RunState":
        """A state to be given the entries from a restart on. Home may be the very first fix."""
        run, beginning = cls(journal.header), cls(journal.header)
        for entry in takewhile(lambda _: not beginning.home, journal):
            beginning.add(entry)
        run.home = beginning.home
        return run

    def add(self, entry: Entry) -> bool:
        """Whether the event was accepted. It takes microseconds."""
        event, reply = entry.event, entry.reply
        if event is None or reply.error is not None:
            self.refused, self.last_refusal = self.refused + 1, reply.error or ""
            return False
        moved = reply.clock is not None and (reply.clock > self.clock_s or not any(self.fixes()))
        if moved and isinstance(event, Nav | Range):
            self.clock_s = self.elapsed_s = reply.clock or 0.0
            self.time = event.time
        if vehicle := self.vehicles.get(reply.boat or ""):
            self.time = event.time if self.time is None else self.time
            if isinstance(event, Nav):
                vehicle.fix, vehicle.clock_s = event, self.clock_s
                self.home = self.home or (event.lat, event.lon)
            elif isinstance(event, Tick | Range) and vehicle.fix:
                elapsed_s = vehicle.clock_s + event.time - vehicle.fix.time
                if elapsed_s > self.elapsed_s:
                    self.elapsed_s, self.time = elapsed_s, event.time
            vehicle.take_status(reply, reply.command)
            vehicle.battery, vehicle.spare_s = reply.battery, reply.spare
            vehicle.piece = reply.piece
        for status in reply.fleet:
            if status.boat in self.vehicles:
                self.vehicles[status.boat].take_status(status, reply.command)
        self.layer.add(entry, self)
        return True

    def fixes(self) -> Iterator[tuple[VehicleRecord, Nav]]:
        """The vehicles that have been heard from."""
        return ((each, each.fix) for each in self.vehicles.values() if each.fix)

    def label(self, name: str) -> str:
        """What a vehicle is called in front of people."""
        return f"Boat {name}" if isinstance(self.layer, DebrisLayer) else "Vehicle"
