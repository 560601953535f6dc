"""Where each boat and each piece stands, as far as a collecting run's entries have told.

It runs no guidance, so it is quick, needs no extra, and survives entries that it never saw.
`clock_s` counts from the departure as guidance's does, and never falls.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from seahelm.core.messages import (
    FINDABLE,
    Fate,
    Hold,
    Nav,
    Pickup,
    PieceEstimate,
    Reply,
    Restart,
    Routes,
    Sighting,
    Status,
    Stop,
    Waypoint,
)
from seahelm.guidance.vehicle.fix_gate import believed_late_s
from seahelm.guidance.vehicle.navigation import LONGEST_GAP_S
from seahelm.runtime.journal import CollectHeader, Entry

TAKEN: tuple[Fate, ...] = ("collected", "unconfirmed")

Outcome: TypeAlias = Literal["collected", "failed", "unconfirmed"]


@dataclass(slots=True)
class PieceRecord:
    """It was believed to be here at `clock_s`. Guidance first heard of it at `known_s`."""

    id: str
    lat: float
    lon: float
    value: float
    mass_kg: float | None
    clock_s: float
    seen_s: float
    known_s: float
    fate: Fate = "afloat"
    last_try: "Attempt | None" = None


@dataclass(slots=True)
class Attempt:
    """A pick-up, at the fix that it was ordered on."""

    piece: PieceRecord
    boat: str
    fix: Nav
    clock_s: float
    outcome: Outcome = "unconfirmed"


@dataclass(slots=True)
class BoatRecord:
    """`trips` is as the last plan had them, and `battery` the last that was reported."""

    state: Status = "waiting"
    reason: str | None = None
    fix: Nav | None = None
    clock_s: float = 0.0
    battery: float | None = None
    spare_s: float | None = None
    chasing: str | None = None
    waypoint: Waypoint | None = None
    trips: Sequence[Sequence[str]] = ()


class Haul(NamedTuple):
    pieces: int
    value: float

    @classmethod
    def of(cls, pieces: Sequence[PieceRecord]) -> "Haul":
        return cls(len(pieces), sum(piece.value for piece in pieces))


class Ledger:
    """`edition` rises whenever a piece changes.

    Only guidance knows which piece a sighting with no id is of, and it tells with the next plan.
    `unmatched` counts those since the last, which was at `planned_s`.
    """

    def __init__(self, header: CollectHeader) -> None:
        self.boats = {name: BoatRecord() for name in header.settings.boat_names()}
        self.pieces: dict[str, PieceRecord] = {}
        self.attempts: list[Attempt] = []
        self.clock_s, self.time = 0.0, header.settings.start
        self.planned_s: float | None = None
        self.declined: str | None = None
        self.edition = self.unmatched = self.refused = 0
        self.last_refusal = ""
        self._any_fix = False
        for each in header.pieces:
            seen_s = 0.0 if each.time is None else each.time - self.time
            self.pieces[each.id] = PieceRecord(
                each.id, each.lat, each.lon, each.value, each.mass_kg, seen_s, seen_s, 0.0
            )

    def add(self, entry: Entry) -> bool:
        """Whether the event was accepted."""
        event, reply = entry.event, entry.reply
        if event is None or reply.error is not None:
            self.refused, self.last_refusal = self.refused + 1, reply.error or ""
            return False
        if boat := self.boats.get(reply.boat or ""):
            if isinstance(event, Nav):
                self._take_fix(boat, event)
            self._take_reply(boat, reply)
        elif isinstance(event, Sighting):
            self._take_sighting(event)
        elif isinstance(event, Pickup):
            self._take_pickup(event)
        elif isinstance(event, Routes):
            self.declined = event.declined
            for boat, trips in zip(self.boats.values(), event.routes, strict=False):
                boat.trips = trips
        elif isinstance(event, Stop | Restart):
            self.break_off(event.reason if isinstance(event, Stop) else "the run was restarted")
        if reply.debris is not None:
            self._take_estimates(reply.debris)
        return True

    def break_off(self, reason: str) -> None:
        """Every boat holds, bar those that are done or that somebody else is steering."""
        for boat in self.boats.values():
            boat.waypoint = boat.chasing = None
            if boat.state != "done" and not (boat.state == "waiting" and boat.reason):
                boat.state, boat.reason = "holding", reason

    def taken(self) -> list[PieceRecord]:
        return [piece for piece in self.pieces.values() if piece.fate in TAKEN]

    def left(self) -> list[PieceRecord]:
        return [piece for piece in self.pieces.values() if piece.fate not in TAKEN]

    def hauls(self) -> dict[str, Haul]:
        """What each boat has collected."""
        aboard: dict[str, list[PieceRecord]] = {name: [] for name in self.boats}
        for piece in self.taken():
            if piece.last_try:
                aboard[piece.last_try.boat].append(piece)
        return {name: Haul.of(pieces) for name, pieces in aboard.items()}

    def _take_fix(self, boat: BoatRecord, fix: Nav) -> None:
        """Boats may keep different clocks, and any of them may be set."""
        if boat.fix is None:
            boat.clock_s = self.clock_s + believed_late_s(fix.time - self.time)
        elif 0 < (step_s := fix.time - boat.fix.time) <= LONGEST_GAP_S:
            boat.clock_s += step_s
        boat.fix, self._any_fix = fix, True
        if fix.battery is not None:
            boat.battery = fix.battery
        if boat.clock_s >= self.clock_s:
            self.clock_s, self.time = boat.clock_s, fix.time

    def _take_reply(self, boat: BoatRecord, reply: Reply) -> None:
        boat.state, boat.reason = reply.state, reply.reason
        boat.chasing, boat.spare_s = reply.piece, reply.spare
        if isinstance(reply.command, Waypoint):
            boat.waypoint = reply.command
        elif isinstance(reply.command, Hold) or reply.state not in ("sailing", "returning"):
            boat.waypoint = None
        if reply.collect and boat.fix and (piece := self.pieces.get(reply.piece or "")):
            piece.last_try = Attempt(piece, reply.boat or "", boat.fix, boat.clock_s)
            piece.lat, piece.lon, piece.clock_s = boat.fix.lat, boat.fix.lon, boat.clock_s
            piece.fate = "unconfirmed"
            self.attempts.append(piece.last_try)
            self.edition += 1

    def _take_pickup(self, pickup: Pickup) -> None:
        if piece := self.pieces.get(str(pickup.piece)):
            piece.fate = "collected" if pickup.collected else "afloat"
            if piece.last_try:
                piece.last_try.outcome = "collected" if pickup.collected else "failed"
            self.edition += 1

    def _take_sighting(self, seen: Sighting) -> None:
        if seen.id is None:
            self.unmatched += 1
            return
        seen_s = self.clock_s + (seen.time - self.time if self._any_fix else 0.0) - seen.age
        piece = self.pieces.get(str(seen.id)) or self._new_piece(str(seen.id), seen_s)
        if piece.fate in FINDABLE and seen_s >= piece.seen_s:
            piece.lat, piece.lon, piece.fate = seen.lat, seen.lon, "afloat"
            piece.clock_s = piece.seen_s = seen_s
            piece.value = piece.value if seen.value is None else seen.value
            piece.mass_kg = piece.mass_kg if seen.mass_kg is None else seen.mass_kg
            self.edition += 1

    def _take_estimates(self, estimates: list[PieceEstimate]) -> None:
        """Guidance stops moving a piece that it has given up, so that one keeps its time."""
        for each in estimates:
            piece = self.pieces.get(each.id) or self._new_piece(each.id, self.planned_s or 0.0)
            if each.fate == "afloat" or each.fate != piece.fate:
                piece.lat, piece.lon, piece.clock_s = each.lat, each.lon, self.clock_s
            piece.value, piece.fate = each.value, each.fate
        self.planned_s, self.unmatched = self.clock_s, 0
        self.edition += 1

    def _new_piece(self, name: str, seen_s: float) -> PieceRecord:
        """The caller gives it its place."""
        self.pieces[name] = PieceRecord(name, 0.0, 0.0, 1.0, None, seen_s, seen_s, self.clock_s)
        return self.pieces[name]
