"""Keeps the latest picture of a run, and tells it as JSON."""

import time
from collections.abc import Callable

import msgspec
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.chart import Chart
from seahelm.core.ellipse import outline_m
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import TargetEstimate
from seahelm.core.water import open_water
from seahelm.guidance.settings import TrackSettings
from seahelm.links.devices import LinkHealth
from seahelm.report.live import _words
from seahelm.report.live._picture import Picture, place, update
from seahelm.runtime.journal import Entry

TRACK_POINTS_A_TURN_RADIUS = 5
SHORTEST_PATIENCE_S = 5.0
CHART_DETAIL_M = 0.1


class Lookout:
    """One thread observes while others read. Pictures never change, so none of them waits."""

    def __init__(
        self, settings: TrackSettings, chart: Chart, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._settings, self._chart, self._clock = settings, chart, clock
        self._picture = Picture()
        self._health: tuple[LinkHealth, ...] = ()
        self._observed_s = clock()
        self._chart_json = msgspec.json.encode([])

    def observe(self, entry: Entry, health: tuple[LinkHealth, ...]) -> None:
        spacing_m = self._settings.turn_radius / TRACK_POINTS_A_TURN_RADIUS
        picture = update(self._picture, entry, spacing_m)
        if picture.frame and not self._picture.frame and (self._chart.fence or self._chart.land):
            shores = rings_of(open_water(self._chart, picture.frame), CHART_DETAIL_M)
            self._chart_json = msgspec.json.encode(shores)
        self._picture, self._health, self._observed_s = picture, health, self._clock()

    def chart_json(self) -> bytes:
        """The rings of the water that the vehicle may use, once there is a first fix."""
        return self._chart_json

    def state_json(self) -> bytes:
        picture, silent_s = self._picture, self._clock() - self._observed_s
        patience_s = max(SHORTEST_PATIENCE_S, 2 * self._settings.ping_interval)
        state = {
            "title": f"Tracking target {self._settings.target}",
            "stale": _words.silence(silent_s) if silent_s > patience_s else None,
            "facts": [fact._asdict() for fact in _words.facts(picture)],
            "links": [_words.link(link)._asdict() for link in self._health],
            # A run that starts afresh on the same port has another origin.
            "editions": {"chart": picture.frame and (picture.frame.lat, picture.frame.lon)},
            "map": _map(picture),
            "fenced": bool(self._chart.fence),
        }
        return msgspec.json.encode(state)


def _map(picture: Picture) -> dict[str, object] | None:
    frame, fix, waypoint = picture.frame, picture.fix, picture.waypoint
    if frame is None or fix is None:
        return None
    return {
        "origin": (frame.lat, frame.lon),
        "vehicle": place(frame, fix.lat, fix.lon),
        "yaw_rad": frame.to_yaw_rad(fix.heading, fix.lat, fix.lon),
        "track": picture.track,
        "waypoint": waypoint and place(frame, waypoint.lat, waypoint.lon),
        "targets": [_target(frame, target) for target in picture.reply.targets],
    }


def _target(frame: LocalFrame, target: TargetEstimate) -> dict[str, object]:
    centre_m = frame.to_local(target.lat, target.lon)
    offsets_m = outline_m(np.array(target.cov)).T @ frame.true_axes(target.lat, target.lon)
    return {"centre": centre_m.tolist(), "ellipse": (centre_m + offsets_m).round(3).tolist()}


def rings_of(area: BaseGeometry, detail_m: float) -> list[object]:
    rings = shapely.get_rings(shapely.get_parts(shapely.simplify(area, detail_m)))
    return [shapely.get_coordinates(ring).round(2).tolist() for ring in rings]
