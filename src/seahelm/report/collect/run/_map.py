"""The run as a film: the boats where they were, and the debris where it was believed to be."""

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.core.geodesy import LocalFrame
from seahelm.models.sea import Sea
from seahelm.report.collect.film import Course, Film, Flotsam, drift_times
from seahelm.report.thinning import MAX_POINTS, MAX_TRACK_POINTS, evenly
from seahelm.report.wording import duration
from seahelm.runtime.fleet_history import FleetHistory
from seahelm.runtime.ledger import TAKEN, PieceRecord

_VANISHING = (*TAKEN, "ashore", "no current data", "not found")
_LEAST_INTERVAL_S = 1.0


def film(history: FleetHistory, sea: Sea) -> Film:
    settings, length_s = history.header.settings, max(history.ledger.clock_s, 1.0)
    frame = settings.frame()
    places = np.array([(piece.lat, piece.lon) for piece in history.ledger.taken()]).reshape(-1, 2)
    return Film(
        history.header.chart,
        frame,
        sea.current,
        length_s,
        [_course(history, name, frame) for name, boat in history.ledger.boats.items() if boat.fix],
        _flotsam(history, frame, length_s),
        caption="Arrows show the forecast, and dots where guidance believed the pieces to be. "
        "Larger dots are worth more. A piece vanishes when it is collected, strands or is lost.",
        pickups_m=frame.to_point(*places.T).tolist(),
        finish_m=complex(frame.to_point(*settings.finish)) if settings.finish else None,
    )


def _course(history: FleetHistory, name: str, frame: LocalFrame) -> Course:
    """However much it is thinned, it passes through every pick-up."""
    track = history.voyages[name].track
    most = min(MAX_POINTS, MAX_TRACK_POINTS // len(history.voyages))
    pickups_s = [each.clock_s for each in history.ledger.attempts if each.boat == name]
    kept = np.union1d(evenly(track.lat.size, most), np.searchsorted(track.elapsed_s, pickups_s))
    points_m = frame.to_point(track.lat[kept], track.lon[kept])
    return Course(f"Boat {name}", track.elapsed_s[kept], points_m)


def _flotsam(history: FleetHistory, frame: LocalFrame, length_s: float) -> Flotsam:
    pieces = list(history.ledger.pieces.values())
    planned_s = np.array([scatter.elapsed_s for scatter in history.scatters])
    planned_m = np.full((len(planned_s), len(pieces)), np.nan, complex)
    for row, (_, places) in zip(planned_m, history.scatters, strict=True):
        row[: len(places)] = frame.to_point(*places.T)
    last_m = frame.to_point([piece.lat for piece in pieces], [piece.lon for piece in pieces])
    clock_s = np.linspace(0, length_s, drift_times(len(pieces)))
    points_m = np.empty((len(clock_s), len(pieces)), complex)
    for number, piece in enumerate(pieces):
        earlier = (planned_s < piece.clock_s) & np.isfinite(planned_m[:, number])
        knots_s = np.append(planned_s[earlier], piece.clock_s)
        knots_m = np.append(planned_m[earlier, number], last_m[number])
        points_m[:, number] = _sampled(knots_s, knots_m, clock_s, piece.fate in _VANISHING)
    return Flotsam(
        clock_s,
        points_m,
        [_label(piece) for piece in pieces],
        np.array([piece.value for piece in pieces]),
        np.array([piece.fate in TAKEN for piece in pieces]),
        np.array([piece.known_s for piece in pieces]),
        np.array([piece.clock_s if piece.fate in _VANISHING else np.inf for piece in pieces]),
    )


def _sampled(knots_s: Array, knots_m: Points, clock_s: Array, vanishes: bool) -> Points:
    """A piece that vanishes between two samples is aimed so as to vanish in the right place."""
    points_m: Points = np.interp(clock_s, knots_s, knots_m)
    after = int(np.searchsorted(clock_s, knots_s[-1]))
    if vanishes and 0 < after < len(clock_s):
        before_s, before_m = clock_s[after - 1], points_m[after - 1]
        velocity_mps = (knots_m[-1] - before_m) / max(knots_s[-1] - before_s, _LEAST_INTERVAL_S)
        points_m[after] = before_m + velocity_mps * (clock_s[after] - before_s)
    return points_m


def _label(piece: PieceRecord) -> str:
    fate: str = piece.fate
    if fate in TAKEN and piece.last_try:
        fate = f"boat {piece.last_try.boat} at {duration(piece.last_try.clock_s)}"
    return f"{piece.id}, worth {piece.value:g}: {fate}"
