"""Keeps the latest state of a run, and tells it as JSON."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from threading import Event, Lock, Thread

import msgspec

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Nav
from seahelm.links.devices import LinkHealth
from seahelm.report.live import _cards, _shapes
from seahelm.report.run_wording import warning_text
from seahelm.report.wording import duration
from seahelm.runtime.journal import CollectHeader, Entry, Header, Journal
from seahelm.runtime.reducer.debris import DebrisLayer
from seahelm.runtime.reducer.state import RunState

MAX_TRACK_POINTS = 2_000
MAX_FLEET_TRACK_POINTS = 3 * MAX_TRACK_POINTS
TRACK_POINTS_A_TURN_RADIUS = 5
SHORTEST_PATIENCE_S, LONGEST_PATIENCE_S = 5.0, 60.0

_METRES_A_DEGREE = 111_200.0


@dataclass(slots=True)
class _RecentFixes:
    """`heard_s` is by this computer's clock, and `interval_s` by the vehicle's."""

    track: deque[tuple[float, float]]
    time: float = math.inf
    interval_s: float = 0.0
    heard_s: float = -math.inf

    def add(self, fix: Nav, heard_s: float, spacing_m: float) -> None:
        """Points are spaced by distance, so that a long hold does not push the track out."""
        self.time, self.interval_s, self.heard_s = fix.time, fix.time - self.time, heard_s
        if self.track:
            lat, lon = self.track[-1]
            east_deg = math.remainder(fix.lon - lon, 360) * math.cos(math.radians(lat))
            if _METRES_A_DEGREE * math.hypot(east_deg, fix.lat - lat) < spacing_m:
                return
        self.track.append((fix.lat, fix.lon))


class LiveModel:
    """One thread observes while others read. They share a lock, which guidance never takes.

    A fix costs a few microseconds. The rest waits for a browser to ask.
    """

    def __init__(self, header: Header, clock: Callable[[], float] = time.monotonic) -> None:
        self._run, self._clock = RunState(header), clock
        self._lock, self._caught_up = Lock(), Event()
        self._caught_up.set()
        self._health: tuple[LinkHealth, ...] = ()
        self._observed_s = self._opened_s = clock()
        points = min(MAX_TRACK_POINTS, MAX_FLEET_TRACK_POINTS // len(self._run.vehicles))
        self._recent = {name: _RecentFixes(deque(maxlen=points)) for name in self._run.vehicles}
        self._least_patience_s = SHORTEST_PATIENCE_S
        if isinstance(header, CollectHeader):
            self._spacing_m = header.settings.speed * header.settings.endurance / points
        else:
            self._spacing_m = header.settings.turn_radius / TRACK_POINTS_A_TURN_RADIUS
            self._least_patience_s = max(SHORTEST_PATIENCE_S, 2 * header.settings.ping_interval)

    def observe(self, entry: Entry, health: tuple[LinkHealth, ...]) -> None:
        self._caught_up.wait()
        self._health, self._observed_s = health, self._clock()
        self._take(entry, self._observed_s)

    def recall(self, journal: Journal) -> None:
        """Catches up on all that the journal holds now, in a thread of its own."""
        self._caught_up.clear()
        earlier = journal.entries(end=journal.path.stat().st_size)
        Thread(target=self._catch_up, args=(earlier,), daemon=True).start()

    def chart_json(self) -> bytes:
        with self._lock:
            closed = [each.polygon for each in self._run.orders.closed.values()]
        return msgspec.json.encode(_shapes.chart(self._run, closed))

    def debris_json(self) -> bytes:
        with self._lock:
            return msgspec.json.encode(_shapes.debris(self._run))

    def state_json(self) -> bytes:
        with self._lock:
            run, now_s = self._run, self._clock()
            silences_s = {
                name: now_s - each.heard_s
                for name, each in self._recent.items()
                if now_s - each.heard_s > self._patience_s(each)
            }
            frame = LocalFrame(*run.home or (0, 0))
            vehicles = [
                _shapes.vehicle(run, frame, each, fix, self._recent[each.name].track)
                | {"stale": each.name in silences_s}
                for each, fix in run.fixes()
            ]
            fences = str(hash(tuple(run.fences.values())))
            # A run that starts afresh on the same port has another chart.
            editions: dict[str, object] = {
                "chart": (self._opened_s, run.home, run.orders.edition, fences)
            }
            if isinstance(run.layer, DebrisLayer):
                editions["debris"] = self._opened_s, run.layer.edition
            state = {
                "mission": "collecting" if "debris" in editions else "tracking",
                "title": run.layer.title,
                "stale": self._staleness(now_s - self._observed_s),
                "warnings": [warning_text(run, each) for each in run.warnings.values()],
                "facts": list(_cards.facts(run, silences_s)),
                "links": [_cards.link(link) for link in self._health],
                "editions": editions,
                "map": run.home and {"vehicles": vehicles, "targets": _shapes.targets(run, frame)},
            }
        return msgspec.json.encode(state)

    def _catch_up(self, entries: Iterable[Entry]) -> None:
        try:
            for number, entry in enumerate(entries):
                self._take(entry, -math.inf)
                if number % 20 == 0:
                    time.sleep(0)  # or guidance would wait 5 ms each time for the interpreter
        finally:
            self._caught_up.set()

    def _take(self, entry: Entry, heard_s: float) -> None:
        with self._lock:
            accepted, recent = self._run.add(entry), self._recent.get(entry.reply.boat or "")
            if accepted and recent and isinstance(entry.event, Nav):
                recent.add(entry.event, heard_s, self._spacing_m)

    def _patience_s(self, recent: _RecentFixes) -> float:
        return max(min(3 * recent.interval_s, LONGEST_PATIENCE_S), self._least_patience_s)

    def _staleness(self, silent_s: float) -> str | None:
        if not self._caught_up.is_set():
            return "Stale: this page is catching up on the run before the restart."
        if silent_s > max(map(self._patience_s, self._recent.values())):
            return f"Stale: guidance has had no event for {duration(silent_s)}."
        return None
