"""A journal read once into columns, for reports and exports.

Each table is a named tuple of equally long arrays, with a row for each event. `time_s` is the
vehicle's Unix time; `elapsed_s` counts from the start, and never falls, even if that clock is set
back. Plots and files want a gap where a value is missing, so here NaN marks one.
"""

from array import array
from math import nan
from typing import NamedTuple, TypeVar

import numpy as np

from seahelm.core.arrays import Array, Scalar
from seahelm.core.messages import Event, Nav, Range, Reply, Status, TargetEstimate
from seahelm.runtime.journal import Entry, Journal, TrackHeader

MAX_REFUSALS_KEPT = 50

Table = TypeVar("Table", "Track", "Estimates", "Pings")


class Track(NamedTuple):
    time_s: Scalar
    elapsed_s: Scalar
    lat: Scalar
    lon: Scalar


class Estimates(NamedTuple):
    time_s: Scalar
    elapsed_s: Scalar
    lat: Scalar
    lon: Scalar
    east_east_m2: Scalar
    east_north_m2: Scalar
    north_north_m2: Scalar
    accuracy_m: Scalar
    true_lat: Scalar
    true_lon: Scalar

    @property
    def covariance_m2(self) -> Array:
        return np.array(
            [[self.east_east_m2, self.east_north_m2], [self.east_north_m2, self.north_north_m2]]
        )


class Pings(NamedTuple):
    """The place is the transducer's. `kept` is 1 or 0 for a range that the estimator weighed."""

    time_s: Scalar
    elapsed_s: Scalar
    range_m: Scalar
    lat: Scalar
    lon: Scalar
    depth_m: Scalar
    kept: Scalar
    residual_m: Scalar
    estimate_lat: Scalar
    estimate_lon: Scalar
    accuracy_m: Scalar


class Spell(NamedTuple):
    """A stretch of the run in one state, for one reason."""

    time_s: float
    elapsed_s: float
    length_s: float
    state: Status
    reason: str | None


class Refusal(NamedTuple):
    """`after_s` is the time of the last good event, since a bad one's own cannot be trusted."""

    after_s: float | None
    error: str
    offered: Event | str | None


class History(NamedTuple):
    """`fix` is the last estimate. Only the first of the `refused` events are in `refusals`."""

    header: TrackHeader
    vehicle: Track
    truth: Track
    estimates: Estimates
    pings: Pings
    spells: list[Spell]
    refusals: list[Refusal]
    refused: int
    fix: TargetEstimate | None
    end_s: float | None
    length_s: float


def read_history(journal: Journal) -> History:
    assert isinstance(journal.header, TrackHeader)
    recorder = _Recorder(journal.header)
    for entry in journal:
        recorder.add(entry)
    return recorder.history()


def rows(table: Table, which: Array) -> Table:
    """The rows that an index, slice or mask picks."""
    return type(table)(*(column[which] for column in table))


def latest_each_time(table: Table) -> Table:
    """A fix and a range often share a time, and a track wants one place for it."""
    return rows(table, np.diff(table.time_s, append=np.inf) != 0)


class _Recorder:
    """Packs rows as plain doubles, at a small fraction of the memory that entries take."""

    def __init__(self, header: TrackHeader) -> None:
        self._header = header
        self._vehicle, self._truth, self._estimates, self._pings = (array("d") for _ in range(4))
        self._spells: list[Spell] = []
        self._refusals: list[Refusal] = []
        self._refused = 0
        self._fix: TargetEstimate | None = None
        self._now_s: float | None = None
        self._elapsed_s = 0.0
        self._transducer = (nan, nan, nan)

    def add(self, entry: Entry) -> None:
        event, reply = entry.event, entry.reply
        if event is None or reply.error is not None:
            self._add_refusal(entry)
            return
        if self._now_s is not None:
            self._elapsed_s += max(event.time - self._now_s, 0)
        self._now_s = event.time
        target = self._header.settings.target
        estimate = next((each for each in reply.targets if each.id == target), None)
        if isinstance(event, Nav):
            self._vehicle.extend(Track(event.time, self._elapsed_s, event.lat, event.lon))
            self._transducer = (event.lat, event.lon, nan if event.depth is None else event.depth)
        elif isinstance(event, Range) and str(event.target) == target:
            self._add_ping(event, reply, estimate)
        if entry.truth:
            self._truth.extend(Track(event.time, self._elapsed_s, *entry.truth))
        if estimate:
            self._add_estimate(event.time, estimate, entry.truth or (nan, nan))
        self._extend_spells(event.time, reply)

    def history(self) -> History:
        return History(
            header=self._header,
            vehicle=_columns(Track, self._vehicle),
            truth=_columns(Track, self._truth),
            estimates=_columns(Estimates, self._estimates),
            pings=_columns(Pings, self._pings),
            spells=self._spells,
            refusals=self._refusals,
            refused=self._refused,
            fix=self._fix,
            end_s=self._now_s,
            length_s=self._elapsed_s,
        )

    def _extend_spells(self, time_s: float, reply: Reply) -> None:
        if self._spells:
            last = self._spells[-1]
            self._spells[-1] = last._replace(length_s=self._elapsed_s - last.elapsed_s)
            if (last.state, last.reason) == (reply.state, reply.reason):
                return
        self._spells.append(Spell(time_s, self._elapsed_s, 0.0, reply.state, reply.reason))

    def _add_refusal(self, entry: Entry) -> None:
        self._refused += 1
        if len(self._refusals) < MAX_REFUSALS_KEPT:
            offered = entry.event or entry.unreadable
            self._refusals.append(Refusal(self._now_s, entry.reply.error or "", offered))

    def _add_ping(self, event: Range, reply: Reply, estimate: TargetEstimate | None) -> None:
        heard = reply.sounding
        self._pings.extend(
            (event.time, self._elapsed_s, nan if event.range is None else event.range)
        )
        self._pings.extend((heard.lat, heard.lon, heard.depth) if heard else self._transducer)
        self._pings.extend((heard.kept, heard.residual) if heard else (nan, nan))
        self._pings.extend(
            (estimate.lat, estimate.lon, estimate.accuracy) if estimate else (nan, nan, nan)
        )

    def _add_estimate(self, time_s: float, fix: TargetEstimate, truth: tuple[float, float]) -> None:
        self._fix = fix
        (east_east, east_north), (_, north_north) = fix.cov
        self._estimates.extend((time_s, self._elapsed_s, fix.lat, fix.lon))
        self._estimates.extend((east_east, east_north, north_north, fix.accuracy, *truth))


def _columns(table: type[Table], packed: "array[float]") -> Table:
    return table(*np.frombuffer(packed).reshape(-1, len(table._fields)).T)
