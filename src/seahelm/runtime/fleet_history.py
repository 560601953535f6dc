"""A collecting run's journal read once and thinned, for reports and exports.

As in `history`, NaN marks a missing value. Here `elapsed_s` counts from the departure.
"""

from array import array
from math import inf, nan
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Scalar
from seahelm.core.messages import Nav, Routes
from seahelm.runtime.history import MAX_REFUSALS_KEPT, Refusal, Spell, Track
from seahelm.runtime.journal import CollectHeader, Entry, Journal
from seahelm.runtime.ledger import BoatRecord, Ledger

FIX_SPACING_S = 0.9
"""This keeps one fix a second, with jitter."""
MAX_SCATTERS = 100


class Voyage(NamedTuple):
    """One boat's run. `battery` and `spare_s` have a value for each row of the track.

    A pick-up is part of a spell of sailing.
    """

    track: Track
    battery: Scalar
    spare_s: Scalar
    spells: list[Spell]


class Scatter(NamedTuple):
    """The latitude and longitude of each piece known at a plan, in the ledger's order."""

    elapsed_s: float
    places: Array


class FleetHistory(NamedTuple):
    """`ledger` is as the run left it. `declines` has the elapsed time and cause of each new one."""

    header: CollectHeader
    ledger: Ledger
    voyages: dict[str, Voyage]
    scatters: list[Scatter]
    declines: list[tuple[float, str]]
    refusals: list[Refusal]


def read_fleet_history(journal: Journal) -> FleetHistory:
    assert isinstance(journal.header, CollectHeader)
    recorder = _Recorder(journal.header)
    for entry in journal:
        recorder.add(entry)
    return recorder.history()


class _Recorder:
    def __init__(self, header: CollectHeader) -> None:
        self._header, self._ledger = header, Ledger(header)
        self._logs = {name: _Log(boat) for name, boat in self._ledger.boats.items()}
        self._scatters: list[Scatter] = []
        self._scatter_spacing_s = 1.0
        self._declines: list[tuple[float, str]] = []
        self._refusals: list[Refusal] = []
        self._begun = False

    def add(self, entry: Entry) -> None:
        ledger, event, reply = self._ledger, entry.event, entry.reply
        declined = ledger.declined
        if not ledger.add(entry):
            if len(self._refusals) < MAX_REFUSALS_KEPT:
                after_s, offered = ledger.time if self._begun else None, event or entry.unreadable
                self._refusals.append(Refusal(after_s, ledger.last_refusal, offered))
        elif log := self._logs.get(reply.boat or ""):
            if isinstance(event, Nav):
                self._begun = True
                log.add_fix(always=reply.collect)
            log.add_state(ledger)
        else:
            for log in self._logs.values():
                log.add_state(ledger)
            if isinstance(event, Routes) and event.declined not in (None, declined):
                self._declines.append((ledger.clock_s, event.declined or ""))
            if reply.debris is not None:
                self._add_scatter()

    def history(self) -> FleetHistory:
        ledger = self._ledger
        voyages = {name: log.voyage(ledger.clock_s) for name, log in self._logs.items()}
        return FleetHistory(
            self._header, ledger, voyages, self._scatters, self._declines, self._refusals
        )

    def _add_scatter(self) -> None:
        """Whenever there are too many, every other one goes, and they are taken half as often."""
        ledger, scatters = self._ledger, self._scatters
        if scatters and ledger.clock_s - scatters[-1].elapsed_s < self._scatter_spacing_s:
            return
        places = np.array([(piece.lat, piece.lon) for piece in ledger.pieces.values()])
        scatters.append(Scatter(ledger.clock_s, places.reshape(-1, 2)))
        if len(scatters) > MAX_SCATTERS:
            del scatters[1::2]
            self._scatter_spacing_s = ledger.clock_s / len(scatters)


class _Log:
    """Packs a boat's fixes as plain doubles."""

    def __init__(self, boat: BoatRecord) -> None:
        self._boat, self._rows, self._logged_s = boat, array("d"), -inf
        self._logged: Nav | None = None
        self._spells: list[Spell] = []
        self._doing: tuple[str, str | None] | None = None

    def add_fix(self, always: bool) -> None:
        boat, fix = self._boat, self._boat.fix
        due = always or boat.clock_s - self._logged_s >= FIX_SPACING_S
        if due and fix and fix is not self._logged:
            gauges = (nan if each is None else each for each in (boat.battery, boat.spare_s))
            self._rows.extend((fix.time, boat.clock_s, fix.lat, fix.lon, *gauges))
            self._logged, self._logged_s = fix, boat.clock_s

    def add_state(self, ledger: Ledger) -> None:
        boat = self._boat
        doing = ("sailing", None) if boat.state == "collecting" else (boat.state, boat.reason)
        if boat.fix and doing != self._doing:
            self._doing = doing
            self._spells.append(Spell(ledger.time, ledger.clock_s, 0.0, *doing))

    def voyage(self, end_s: float) -> Voyage:
        self.add_fix(always=True)
        *track, battery, spare_s = np.frombuffer(self._rows).reshape(-1, 6).T
        lengths_s = np.diff([*(spell.elapsed_s for spell in self._spells), end_s]).tolist()
        spells = [
            spell._replace(length_s=length_s)
            for spell, length_s in zip(self._spells, lengths_s, strict=True)
        ]
        return Voyage(Track(*track), battery, spare_s, spells)
