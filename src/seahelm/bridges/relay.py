"""What every bridge does between a vehicle and guidance, and who has leave to steer."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from seahelm.bridges.client import GuidanceProcess

FIX_SPACING_S = 0.9
"""Near a wall each fix may bring a new waypoint, and no autopilot wants ten of those a second."""


class NavEvent(NamedTuple):
    """The fields of a `nav` event."""

    time: float
    lat: float
    lon: float
    heading: float
    depth: float = 0.0

    @property
    def valid(self) -> bool:
        # Navigation filters give 0, 0 until they have a position.
        return all(map(math.isfinite, self)) and (self.lat, self.lon) != (0, 0)


class ControlLostError(Exception):
    """Somebody else has the vehicle, or it will not obey."""


class Autopilot(Protocol):
    """Any method may raise `ControlLostError`. After that, nothing is called before `engage`."""

    def engage(self, here: NavEvent) -> None: ...

    def supervise(self, here: NavEvent) -> None:
        """Called several times a second, and before every command."""

    def go_to(self, here: NavEvent, lat: float, lon: float) -> None: ...

    def hold(self, here: NavEvent) -> None: ...


class Outputs(Protocol):
    def publish(self, event: dict[str, Any], reply: dict[str, Any]) -> None: ...

    @property
    def warn(self) -> Callable[[str], None]: ...


class Relay:
    """Steers nothing until it is enabled, and after a takeover nothing until it is enabled again.

    One thread makes all the calls.
    """

    def __init__(
        self,
        guidance: GuidanceProcess,
        vehicle: Autopilot,
        outputs: Outputs,
        fix_timeout_s: float,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._guidance, self._vehicle, self._outputs = guidance, vehicle, outputs
        self._fix_timeout_s, self._clock = fix_timeout_s, clock
        self._here: NavEvent | None = None
        self._fixed_at_s = self._offered_time_s = self._event_time_s = -math.inf
        self._navigating = False
        self._disabled_because: str | None = "steering has not been enabled"
        self._reported_reason: str | None = None

    def take_fix(self, fix: NavEvent) -> None:
        if not fix.valid or 0 <= fix.time - self._offered_time_s < FIX_SPACING_S:
            return
        self._offered_time_s = fix.time
        event = {"type": "nav", **fix._asdict()}
        reply = self._guidance.ask(event)
        if "error" not in reply:
            self._here, self._fixed_at_s, self._navigating = fix, self._clock(), True
        self._carry_out(event, reply)
        self._tell_control()

    def take_range(self, stamp_s: float, target: str, range_m: float) -> None:
        """A range that is not finite is a ping that got no answer."""
        if self._here is None or stamp_s > self._here.time + self._fix_timeout_s:
            # A stamp from another clock would make every later fix seem to go back in time.
            self._outputs.warn("dropped a range that is stamped well after the last fix")
            return
        time_s = max(stamp_s, self._event_time_s)
        heard_m = range_m if math.isfinite(range_m) else None
        self._exchange("range", time_s, target=target, range=heard_m, age=time_s - stamp_s)

    def enable(self, wanted: bool) -> tuple[bool, str]:
        """Whether the request was met, and a message for the operator."""
        if not wanted:
            self.stop()
        elif self._here is None or not self._navigating:
            return False, "there is no navigation"
        elif self._disabled_because:
            self._disabled_because = None
            with self._disabling_on_takeover():
                self._vehicle.engage(self._here)
        self._tell_control()
        return wanted != bool(self._disabled_because), self._disabled_because or "steering"

    def watch(self) -> None:
        """Notices what no message announces. Call it several times a second."""
        self._guidance.require_alive()
        if self._navigating and self._clock() - self._fixed_at_s > self._fix_timeout_s:
            self._navigating = False
            self._outputs.warn("navigation is lost")
            self._command({"type": "hold"})
        else:
            self._command(None)
        self._tell_control()

    def stop(self) -> None:
        """Leaves the vehicle holding, if it is ours. Needs nothing of guidance."""
        self._command({"type": "hold"})
        self._disabled_because = self._disabled_because or "steering has been disabled"

    def _tell_control(self) -> None:
        """Guidance must know when it is not obeyed, or it would take the drift for a current."""
        reason = self._disabled_because if self._navigating else "navigation is lost"
        if self._here and reason != self._reported_reason:
            self._reported_reason = reason
            self._exchange("control", self._event_time_s, granted=not reason, reason=reason)

    def _exchange(self, kind: str, time_s: float, **fields: object) -> None:
        event = {"type": kind, "time": time_s, **fields}
        self._carry_out(event, self._guidance.ask(event))

    def _carry_out(self, event: dict[str, Any], reply: dict[str, Any]) -> None:
        if "error" in reply:
            self._outputs.warn(f"seahelm refused an event: {reply['error']}")
            # A refusal repeats the last estimates, which are not for this event's time.
            reply = {**reply, "targets": []}
        else:
            self._event_time_s = event["time"]
        if self._navigating:
            self._command(reply["command"])
        self._outputs.publish(event, reply)

    def _command(self, command: dict[str, Any] | None) -> None:
        if self._here is None or self._disabled_because:
            return
        with self._disabling_on_takeover():
            self._vehicle.supervise(self._here)
            if command and command["type"] == "waypoint":
                self._vehicle.go_to(self._here, command["lat"], command["lon"])
            elif command:
                self._vehicle.hold(self._here)

    @contextmanager
    def _disabling_on_takeover(self) -> Iterator[None]:
        try:
            yield
        except ControlLostError as reason:
            self._disabled_because = str(reason)
            self._outputs.warn(f"not steering: {reason}")
