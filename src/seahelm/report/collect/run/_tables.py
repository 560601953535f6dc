"""The run's boats, pieces, states and refused events."""

from collections import defaultdict

from seahelm.core.messages import Fate
from seahelm.report.collect.run._summary import least_battery
from seahelm.report.collect.tables import MAX_ROWS, table
from seahelm.report.page import Block, Note, Table
from seahelm.report.run._tables import _refusal_row
from seahelm.report.wording import degrees_and_minutes, duration
from seahelm.runtime.fleet_history import FleetHistory
from seahelm.runtime.ledger import Haul

_LEFT, _PICKUPS = (f"The {name} of `seahelm export`" for name in ("left.csv", "pickups.csv"))
_MEANINGS: dict[Fate, str] = {
    "afloat": "still adrift: the plan left it out, or the run ended first",
    "ashore": "drifted onto land",
    "no current data": "drifted to where the current is not known",
    "not found": "a boat went there, and saw nothing",
    "out of reach": "a boat could not get to it",
    "would not come aboard": "every pick-up failed",
}


def boats(history: FleetHistory) -> list[Block]:
    ledger, rows = history.ledger, []
    for name, haul in ledger.hauls().items():
        boat, least = ledger.boats[name], least_battery(history.voyages[name])
        failed = sum(each.boat == name and each.outcome == "failed" for each in ledger.attempts)
        battery = "not reported" if least is None else f"{least:.0%}"
        rows.append([name, f"{haul.pieces:,}", f"{haul.value:,.6g}", failed, battery, boat.state])
    columns = ["Boat", "Pieces", "Value", "Failed pick-ups", "Least battery", "Last state"]
    return [Table(columns, rows)]


def left(history: FleetHistory) -> list[Block]:
    pieces, by_fate = sorted(history.ledger.left(), key=lambda each: -each.value), defaultdict(list)
    for piece in pieces:
        by_fate[piece.fate].append(piece)
    fates = [
        [fate, _MEANINGS[fate], f"{len(each):,}", f"{Haul.of(each).value:,.6g}"]
        for fate, each in by_fate.items()
    ]
    rows = [
        [
            piece.id,
            f"{piece.value:g}",
            degrees_and_minutes(piece.lat, piece.lon),
            duration(piece.clock_s) if piece.clock_s >= 0 else f"{duration(-piece.clock_s)} before",
            piece.fate,
        ]
        for piece in pieces
    ]
    return [
        *table(["Fate", "Meaning", "Pieces", "Value"], fates, _LEFT),
        *table(["Piece", "Value", "Last believed at", "Time", "Fate"], rows, _LEFT),
    ]


def pickups(history: FleetHistory) -> list[Block]:
    rows = [
        [
            duration(each.clock_s),
            each.boat,
            each.piece.id,
            f"{each.piece.value:g}",
            degrees_and_minutes(each.fix.lat, each.fix.lon),
            each.outcome,
        ]
        for each in history.ledger.attempts
    ]
    return table(["Time", "Boat", "Piece", "Value", "Place", "Outcome"], rows, _PICKUPS)


def states(history: FleetHistory) -> list[Block]:
    """The last of a boat's changes say why it came home, so a long list loses its middle."""
    half, rows = max(MAX_ROWS // (2 * len(history.voyages)), 5), []
    blocks: list[Block] = []
    for name, voyage in history.voyages.items():
        spells = voyage.spells
        if len(spells) > 2 * half:
            blocks.append(
                Note(f"Boat {name}: the first and last {half} of {len(spells):,} changes.")
            )
            spells = spells[:half] + spells[-half:]
        rows += [
            [name, duration(each.elapsed_s), each.state, duration(each.length_s), each.reason or ""]
            for each in spells
        ]
    return [*blocks, Table(["Boat", "From", "State", "For", "Reason"], rows)] if rows else []


def refusals(history: FleetHistory) -> list[Block]:
    rows = [_refusal_row(refusal) for refusal in history.refusals]
    blocks: list[Block] = [Table(["After (UTC)", "Cause", "Event"], rows)] if rows else []
    if history.ledger.refused > len(rows):
        blocks.insert(0, Note(f"Below are the first {len(rows)} of {history.ledger.refused:,}."))
    return blocks
