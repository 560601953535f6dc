"""Text to and from the operator's side of the link, and the target for the ground station's map.

QGroundControl and Mission Planner show STATUSTEXT from any component of the vehicle's system, and
draw ADSB_VEHICLE as traffic. Rover and Sub have no ADS-B receiver, and only pass that message on.
"""

import math
import re
import zlib
from collections import deque

from seahelm.core.messages import Notice, Reply, TargetEstimate
from seahelm.links.mavlink.wire import Message, Wire, dialect, e7, enum_name

CHUNK_BYTES = 50
MOST_CHUNKS = 4
TEXT_S = MARK_S = 1.0
RESTATE_S = 60.0
"""For a ground station that has connected since."""
CLEAR_AFTER_S = 10.0
"""A warning that comes back sooner is not announced again."""
BACKLOG = 10
CONNECTING_S = 3.0
"""Until the link has been up this long, its own warnings are only those of starting."""
_UNASSIGNED_ICAO = 0xF00000
_MARK_FLAGS = dialect.ADSB_FLAGS_VALID_COORDS | dialect.ADSB_FLAGS_VALID_CALLSIGN
_NOT_PLAIN = re.compile(r"[^ -~]|[<>]")  # QGroundControl renders HTML


class GroundStation:
    """It says one thing a second at most, and of the states only the latest."""

    def __init__(self) -> None:
        self._state = self._stated = ""
        self._warnings: deque[str] = deque(maxlen=BACKLOG)
        self._held_s: dict[str, float] = {}
        self._targets: list[TargetEstimate] = []
        self._text_due_s = self._restate_s = self._mark_due_s = -math.inf
        self._texts, self._connected_s = 0, math.inf

    @property
    def settled(self) -> bool:
        return self._state == self._stated

    def note(self, reply: Reply, now_s: float) -> None:
        if reply.error or not (reply.boat or reply.fleet):
            return
        if reply.boat or len(reply.fleet) == 1 or reply.command:
            self._state = f"{reply.state}: {reply.reason}" if reply.reason else reply.state
        self._targets = reply.targets
        for warning in reply.warnings if now_s >= self._connected_s + CONNECTING_S else ():
            if warning.boat in (None, reply.boat):
                # Each link's warning has the same code, and begins with that link's name.
                key = warning.text.partition(":")[0] if warning.code == "link" else warning.code
                if now_s - self._held_s.get(key, -math.inf) > CLEAR_AFTER_S:
                    self._warnings.append(warning.text)
                self._held_s[key] = now_s

    def send_what_is_due(self, wire: Wire, now_s: float) -> None:
        self._connected_s = min(self._connected_s, now_s)
        if now_s >= self._text_due_s:
            if self._warnings:
                self._say(wire, dialect.MAV_SEVERITY_WARNING, self._warnings.popleft(), now_s)
            elif self._state and (not self.settled or now_s >= self._restate_s):
                self._stated, self._restate_s = self._state, now_s + RESTATE_S
                self._say(wire, dialect.MAV_SEVERITY_INFO, self._state, now_s)
        if self._targets and now_s >= self._mark_due_s:
            self._mark_due_s = now_s + MARK_S
            for target in self._targets:
                _mark(wire, target)

    def _say(self, wire: Wire, severity: int, words: str, now_s: float) -> None:
        """A long text goes in chunks that share an id, and a chunk that is not full ends it."""
        text = _plain(f"Seahelm: {words}")[: MOST_CHUNKS * CHUNK_BYTES - 1]
        self._text_due_s, self._texts = now_s + TEXT_S, self._texts % 65_535 + 1
        shared_id = self._texts if len(text) >= CHUNK_BYTES else 0
        for number, start in enumerate(range(0, len(text) + 1, CHUNK_BYTES)):
            wire.out.statustext_send(severity, text[start : start + CHUNK_BYTES], shared_id, number)


class NoticeReader:
    """Joins the chunks of the autopilot's texts."""

    def __init__(self) -> None:
        self._chunks: list[Message] = []
        self._begun_s = -math.inf

    def note(self, message: Message, now_s: float) -> list[Notice]:
        notices = self._ended(now_s) if self._chunks and message.id != self._chunks[0].id else []
        if not self._chunks:
            self._begun_s = now_s
        self._chunks.append(message)
        is_last = not message.id or len(message.text) < CHUNK_BYTES
        return notices + self._ended(now_s) if is_last else notices

    def overdue(self, now_s: float) -> list[Notice]:
        """A text whose last chunk was lost."""
        return self._ended(now_s) if self._chunks and now_s - self._begun_s > TEXT_S else []

    def _ended(self, now_s: float) -> list[Notice]:
        chunks, self._chunks = self._chunks, []
        severity = enum_name("MAV_SEVERITY", chunks[0].severity).lower()
        return [Notice(now_s, severity, "".join(chunk.text for chunk in chunks))]


def _mark(wire: Wire, target: TargetEstimate) -> None:
    east_mps, north_mps = target.velocity
    moving = target.motion in ("straight", "turning")
    wire.out.adsb_vehicle_send(
        _UNASSIGNED_ICAO + zlib.crc32(target.id.encode()) % 0x10000,
        *e7((target.lat, target.lon)),
        altitude_type=dialect.ADSB_ALTITUDE_TYPE_GEOMETRIC,
        altitude=0,
        heading=round(100 * math.degrees(math.atan2(east_mps, north_mps))) % 36_000 * moving,
        hor_velocity=0,
        ver_velocity=0,
        callsign=_plain(f"TGT {target.id}")[:8],
        emitter_type=dialect.ADSB_EMITTER_TYPE_POINT_OBSTACLE,
        tslc=0,
        flags=_MARK_FLAGS | dialect.ADSB_FLAGS_VALID_HEADING * moving,
        squawk=0,
    )


def _plain(text: str) -> bytes:
    return _NOT_PLAIN.sub("?", text).encode()
