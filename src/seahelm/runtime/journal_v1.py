"""Supplies what version 1 of the journal lacks, so that no reader needs to know of it.

Its replies gave no clock or battery, named no boat when tracking, and left the state of each boat
after a stop or restart unsaid. The rules here are those of the guidance that wrote it.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from seahelm.core.messages import FIRST_BOAT, BoatStatus, Event, Nav, Range, Reply, Restart, Stop

_LONGEST_GAP_S = 30 * 86_400.0
_LATEST_START_S = 86_400.0


def header(fields: dict[str, Any]) -> dict[str, Any]:
    if isinstance(settings := fields.get("settings"), dict) and "battery_reserve" in settings:
        settings["reserve"] = settings.pop("battery_reserve")
    return fields


class ReplyMigration:
    """Takes a run's replies in order. A tracking run has no stated time of departure."""

    def __init__(self, boats: Sequence[str], departure: float | None) -> None:
        self._tracking, self._clock_s, self._time = departure is None, 0.0, departure
        self._statuses = {name: BoatStatus(name, "waiting") for name in boats}
        self._fixes: dict[str, tuple[float, float]] = {}
        self._batteries: dict[str, float] = {}

    def __call__(self, event: Event | None, reply: Reply) -> Reply:
        if event is None or reply.error is not None:
            return reply
        boat, fleet = FIRST_BOAT if self._tracking else reply.boat, reply.fleet
        if boat in self._statuses:
            self._statuses[boat] = BoatStatus(boat, reply.state, reply.reason)
            if isinstance(event, Stop | Restart):
                return replace(reply, fleet=(self._statuses[boat],))
            if isinstance(event, Nav):
                self._take_fix(boat, event)
            elif isinstance(event, Range) and reply.sounding and boat in self._fixes:
                time, clock_s = self._fixes[boat]
                self._clock_s = max(self._clock_s, clock_s + event.time - time)
        elif isinstance(event, Stop | Restart):
            reason = event.reason if isinstance(event, Stop) else "the run was restarted"
            self._statuses = {name: _held(each, reason) for name, each in self._statuses.items()}
            fleet = tuple(self._statuses.values())
        clock, battery = self._clock_s if self._fixes else None, self._batteries.get(boat or "")
        return replace(reply, boat=boat, fleet=fleet, clock=clock, battery=battery)

    def _take_fix(self, boat: str, fix: Nav) -> None:
        """Boats may keep different clocks, and any of them may be set."""
        if boat in self._fixes:
            time, clock_s = self._fixes[boat]
            clock_s += fix.time - time if 0 < fix.time - time <= _LONGEST_GAP_S else 0.0
        else:
            late_s = 0.0 if self._time is None else fix.time - self._time
            clock_s = self._clock_s + (late_s if 0 <= late_s <= _LATEST_START_S else 0.0)
        self._fixes[boat] = fix.time, clock_s
        if clock_s >= self._clock_s:
            self._clock_s, self._time = clock_s, fix.time
        if fix.battery is not None:
            self._batteries[boat] = fix.battery


def _held(status: BoatStatus, reason: str) -> BoatStatus:
    """Every boat holds, bar those that are done or that somebody else is steering."""
    exempt = status.state == "done" or (status.state == "waiting" and status.reason)
    return status if exempt else BoatStatus(status.boat, "holding", reason)
