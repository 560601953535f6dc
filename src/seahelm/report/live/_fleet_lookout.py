"""Keeps the latest picture of a collecting run, and tells it as JSON."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from threading import Lock

import msgspec
import numpy as np
import shapely

from seahelm.core.messages import Nav
from seahelm.core.water import project
from seahelm.links.devices import LinkHealth
from seahelm.report.live import _fleet_words, _words
from seahelm.report.live._lookout import SHORTEST_PATIENCE_S, rings_of
from seahelm.report.live._picture import MAX_TRACK_POINTS
from seahelm.runtime.journal import CollectHeader, Entry
from seahelm.runtime.ledger import BoatRecord, Ledger

MAX_FLEET_TRACK_POINTS = 3 * MAX_TRACK_POINTS
LONGEST_PATIENCE_S = 60.0
CHART_REACH_IN_BATTERIES = 3
CHART_DETAIL_M = 0.5

_METRES_A_DEGREE = 111_200.0
_LAYERS = {"afloat": "afloat", "collected": "collected", "unconfirmed": "unconfirmed"}

Place = tuple[float, float]


@dataclass(slots=True)
class _Wake:
    """`heard_s` is by this computer's clock, and None until a fix has come since the start."""

    track: deque[Place]
    heard_s: float | None = None
    patience_s: float = SHORTEST_PATIENCE_S


class FleetLookout:
    """One thread observes while others read. They share a lock, which guidance never takes.

    A fix costs a few microseconds. The rest waits for a browser to ask, and debris is projected
    again only when it has changed.
    """

    def __init__(self, header: CollectHeader, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings, self._frame, self._clock = header.settings, header.settings.frame(), clock
        self._ledger, self._lock = Ledger(header), Lock()
        self._health: tuple[LinkHealth, ...] = ()
        self._observed_s = self._opened_s = clock()
        range_m = self._settings.speed * self._settings.endurance
        points = min(MAX_TRACK_POINTS, MAX_FLEET_TRACK_POINTS // self._settings.boats)
        self._spacing_deg = range_m / points / _METRES_A_DEGREE
        self._wakes = {name: _Wake(deque(maxlen=points)) for name in self._ledger.boats}
        self._debris = (-1, b"")
        self._chart_json = self._charted(header, CHART_REACH_IN_BATTERIES * range_m)

    def observe(self, entry: Entry, health: tuple[LinkHealth, ...]) -> None:
        with self._lock:
            self._health, self._observed_s = health, self._clock()
            self._take(entry, self._observed_s)

    def recall(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            with self._lock:
                self._take(entry, None)
            yield entry
        with self._lock:
            self._ledger.break_off("the run was restarted")

    def chart_json(self) -> bytes:
        return self._chart_json

    def debris_json(self) -> bytes:
        """Points by layer. Every piece that was given up is on the same one."""
        with self._lock:
            if self._debris[0] != self._ledger.edition:
                layers = defaultdict(list)
                for piece in self._ledger.pieces.values():
                    layers[_LAYERS.get(piece.fate, "lost")].append((piece.lat, piece.lon))
                points = {layer: self._points(places) for layer, places in layers.items()}
                self._debris = self._ledger.edition, msgspec.json.encode(points)
            return self._debris[1]

    def state_json(self) -> bytes:
        with self._lock:
            ledger, now_s = self._ledger, self._clock()
            silent_s = now_s - self._observed_s
            patience_s = max(wake.patience_s for wake in self._wakes.values())
            silences = {name: _silence_s(wake, now_s) for name, wake in self._wakes.items()}
            facts = _fleet_words.facts(ledger, silences, self._settings.reserve)
            boats = [
                self._boat(name, boat, boat.fix) | {"stale": silences[name] is not None}
                for name, boat in ledger.boats.items()
                if boat.fix
            ]
            state = {
                "title": "Collecting debris",
                "stale": _words.silence(silent_s) if silent_s > patience_s else None,
                "facts": [fact._asdict() for fact in facts],
                "links": [_words.link(link)._asdict() for link in self._health],
                "editions": {"chart": self._opened_s, "debris": (self._opened_s, ledger.edition)},
                "map": {"boats": boats},
            }
        return msgspec.json.encode(state)

    def _take(self, entry: Entry, heard_s: float | None) -> None:
        fix, name = entry.event, entry.reply.boat or ""
        before = self._ledger.boats[name].fix if name in self._wakes else None
        if not (self._ledger.add(entry) and isinstance(fix, Nav) and name in self._wakes):
            return
        wake, interval_s = self._wakes[name], fix.time - before.time if before else 0.0
        wake.heard_s = heard_s
        wake.patience_s = min(max(3 * interval_s, SHORTEST_PATIENCE_S), LONGEST_PATIENCE_S)
        # Points are spaced by distance, so that a long hold does not push the track out.
        if not wake.track or _apart_deg(wake.track[-1], fix) >= self._spacing_deg:
            wake.track.append((fix.lat, fix.lon))

    def _boat(self, name: str, boat: BoatRecord, fix: Nav) -> dict[str, object]:
        waypoint = boat.waypoint
        return {
            "name": name,
            "vehicle": self._points([(fix.lat, fix.lon)])[0],
            "yaw_rad": self._frame.to_yaw_rad(fix.heading, fix.lat, fix.lon),
            "track": self._points(self._wakes[name].track),
            "waypoint": waypoint and self._points([(waypoint.lat, waypoint.lon)])[0],
            "route": self._points(self._route(boat)),
        }

    def _route(self, boat: BoatRecord) -> list[Place]:
        """What is left of the plan. A boat has done with all that came before its present piece."""
        trips = list(boat.trips)
        if boat.state == "done":
            return []
        if boat.state == "returning":
            trips[:1] = [[]]
        for number, trip in enumerate(trips):
            if boat.chasing in trip:
                trips[: number + 1] = [trip[trip.index(boat.chasing) :]]
                break
        route: list[Place] = []
        for trip in trips:
            pieces = filter(None, map(self._ledger.pieces.get, trip))
            route += [(piece.lat, piece.lon) for piece in pieces if piece.fate == "afloat"]
            route.append(self._settings.home)
        return [*route[:-1], self._settings.finish or self._settings.home] if route else []

    def _points(self, places: Sequence[Place]) -> list[list[float]]:
        local_m = self._frame.to_local(*np.array(places).reshape(-1, 2).T)
        return list(local_m.T.round(1).tolist())

    def _charted(self, header: CollectHeader, reach_m: float) -> bytes:
        """Only the land that a boat could come near, since a coast may be long and detailed."""
        chart, settings = header.chart, self._settings
        near = shapely.box(-reach_m, -reach_m, reach_m, reach_m)
        areas = {
            "land": project(chart.land, self._frame).intersection(near),
            "zones": project(chart.keep_out, self._frame),
            "fence": project(chart.fence, self._frame),
        }
        rings = {name: rings_of(area, CHART_DETAIL_M) for name, area in areas.items()}
        finish = self._points([settings.finish] if settings.finish else [])
        return msgspec.json.encode(rings | {"finish": finish})


def _silence_s(wake: _Wake, now_s: float) -> float | None:
    """None while its fixes keep coming, and infinite until they begin."""
    silent_s = math.inf if wake.heard_s is None else now_s - wake.heard_s
    return silent_s if silent_s > wake.patience_s else None


def _apart_deg(place: Place, fix: Nav) -> float:
    lat, lon = place
    east_deg = math.remainder(fix.lon - lon, 360) * math.cos(math.radians(lat))
    return math.hypot(east_deg, fix.lat - lat)
