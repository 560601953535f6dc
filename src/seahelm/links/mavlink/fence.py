"""Reads the autopilot's own fence, and reads it again, for nothing says when it has changed."""

import math
from typing import NamedTuple

from seahelm.core.geofence import AutopilotFence
from seahelm.links.mavlink.fence_geometry import FenceItem, fence_of
from seahelm.links.mavlink.parameters import Parameters
from seahelm.links.mavlink.telemetry import Telemetry
from seahelm.links.mavlink.wire import Message, Wire, dialect, place_of

PARAMETERS = tuple(
    f"FENCE_{name}" for name in ("ENABLE", "TYPE", "ACTION", "RADIUS", "MARGIN", "OPTIONS")
)
REREAD_S = 20.0
RETRY_S = 1.0
PATIENCE_S = 3.0
"""An autopilot that has said nothing of a fence by then is taken to have none."""
HOME_CIRCLE, POLYGONS = 2, 4  # in FENCE_TYPE
UNION = 2  # in FENCE_OPTIONS
_FENCE = dialect.MAV_MISSION_TYPE_FENCE


class _Sources(NamedTuple):
    enabled: bool
    items: tuple[FenceItem, ...] = ()
    home_circle: FenceItem | None = None
    margin_m: float = 0.0
    union: bool = False


class FenceReader:
    """`limits` is None until it is known."""

    def __init__(self, telemetry: Telemetry, parameters: Parameters) -> None:
        self.limits: AutopilotFence | None = None
        self._telemetry, self._parameters = telemetry, parameters
        self._download = _Download()
        self._sources: _Sources | None = None
        self._shows_one = False
        self._reread_s = self._made_s = -math.inf
        self._asked_s = math.inf

    @property
    def enabled(self) -> bool:
        """A switch can overrule FENCE_ENABLE, and only SYS_STATUS shows that.

        But SYS_STATUS hides a fence whose action is to report, though Rover still stops at it.
        """
        values, status = self._parameters.values, self._telemetry.latest("SYS_STATUS")
        if status and status.onboard_control_sensors_enabled & dialect.MAV_SYS_STATUS_GEOFENCE:
            return True
        return bool(values.get("FENCE_ENABLE")) and not (status and values.get("FENCE_ACTION"))

    def is_unread(self, now_s: float) -> bool:
        """Whether there may be a fence that `limits` does not show."""
        if self.enabled:
            return not self._shows_one
        return self.limits is None and now_s - self._asked_s < PATIENCE_S

    def reread(self) -> None:
        self._reread_s = -math.inf

    def note(self, message: Message) -> None:
        self._download.note(message)

    def update(self, now_s: float) -> bool:
        """Whether `limits` has changed."""
        before, sources = self.limits, self._gathered()
        # Home follows a disarmed Rover wherever it is carried.
        may_wait = self._shows_one and not self._telemetry.armed and now_s < self._made_s + REREAD_S
        if sources is None or sources == self._sources or may_wait:
            return False
        limits = fence_of(sources.items, sources.home_circle, sources.margin_m, sources.union)
        self.limits, self._sources, self._made_s = limits or before, sources, now_s
        self._shows_one = sources.enabled and limits is not None
        return self.limits != before

    def send_what_is_due(self, wire: Wire, now_s: float) -> None:
        self._asked_s = min(self._asked_s, now_s)
        if self.enabled and self.is_unread(now_s):
            self._reread_s = min(self._reread_s, now_s + RETRY_S)
        if now_s >= self._reread_s:
            self._reread_s = now_s + REREAD_S
            self._parameters.ask(PARAMETERS)
            if self.enabled:
                home = dialect.MAVLINK_MSG_ID_HOME_POSITION
                wire.command(dialect.MAV_CMD_REQUEST_MESSAGE, home)
                self._download.begin()
        if not self.enabled:
            self._download = _Download()
        self._download.send_what_is_due(wire, now_s)

    def _gathered(self) -> _Sources | None:
        """None while any is lacking."""
        values = self._parameters.values
        if not {"FENCE_ENABLE", "FENCE_TYPE", "FENCE_RADIUS", "FENCE_MARGIN"} <= values.keys():
            return None
        if not self.enabled:
            return _Sources(enabled=False) if self._telemetry.latest("SYS_STATUS") else None
        kinds, circle = int(values["FENCE_TYPE"]), None
        if kinds & HOME_CIRCLE:
            if not (home := self._telemetry.latest("HOME_POSITION")):
                return None
            centre = place_of(home.latitude, home.longitude)
            kind = dialect.MAV_CMD_NAV_FENCE_CIRCLE_INCLUSION
            circle = FenceItem(kind, values["FENCE_RADIUS"], *centre)
        if (items := self._download.items if kinds & POLYGONS else ()) is None:
            return None
        union = bool(int(values.get("FENCE_OPTIONS", 0)) & UNION)
        return _Sources(True, items, circle, values["FENCE_MARGIN"], union)


class _Download:
    """MAVLink's mission protocol. `items` is the last list that came whole."""

    def __init__(self) -> None:
        self.items: tuple[FenceItem, ...] | None = None
        self._count: int | None = None
        self._so_far: list[FenceItem] = []
        self._due_s = math.inf

    def begin(self) -> None:
        if self._due_s == math.inf:
            self._count, self._so_far, self._due_s = None, [], -math.inf

    def note(self, message: Message) -> None:
        if message.mission_type != _FENCE or self._due_s == math.inf:
            return
        if message.get_type() == "MISSION_COUNT":  # also if the list has shrunk meanwhile
            self._count, self._so_far, self._due_s = message.count, [], -math.inf
        elif message.seq == len(self._so_far) < (self._count or 0):
            place = place_of(message.x, message.y)
            self._so_far.append(FenceItem(message.command, message.param1, *place))
            self._due_s = -math.inf

    def send_what_is_due(self, wire: Wire, now_s: float) -> None:
        if now_s < self._due_s:
            return
        self._due_s = now_s + RETRY_S
        if self._count is None:
            wire.out.mission_request_list_send(*wire.peer, _FENCE)
        elif len(self._so_far) < self._count:
            wire.out.mission_request_int_send(*wire.peer, len(self._so_far), _FENCE)
        else:
            self.items, self._due_s = tuple(self._so_far), math.inf
            wire.out.mission_ack_send(*wire.peer, dialect.MAV_MISSION_ACCEPTED, _FENCE)
