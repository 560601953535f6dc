"""The cards of a collecting run."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from seahelm.report.live._words import Line
from seahelm.report.wording import duration
from seahelm.runtime.ledger import BoatRecord, Haul, Ledger


def facts(ledger: Ledger, silences_s: Mapping[str, float | None], reserve: float) -> Iterator[Line]:
    """A boat whose fixes keep coming has a silence of None."""
    if ledger.declined:
        yield Line("Plan", "declined", ledger.declined, alarming=True)
    for name, haul in ledger.hauls().items():
        yield _boat(name, ledger.boats[name], haul, silences_s[name], reserve)
    yield from _debris(ledger)
    if ledger.refused:
        yield Line("Refused events", f"{ledger.refused:,}", ledger.last_refusal)


def _boat(name: str, boat: BoatRecord, haul: Haul, silent_s: float | None, reserve: float) -> Line:
    if boat.fix is None:
        return Line(f"Boat {name}", "no fix yet", boat.reason or "", alarming=True)
    doing: str = boat.state
    if boat.chasing is not None:
        doing += f", piece {boat.chasing}"
    gauges = ["battery not reported" if boat.battery is None else f"battery {boat.battery:.0%}"]
    if boat.spare_s is not None:
        gauges.append(f"{duration(abs(boat.spare_s))} {'short' if boat.spare_s < 0 else 'spare'}")
    details = [
        _silence(silent_s),
        boat.reason,
        ", ".join(gauges),
        f"collected {haul.pieces:,}, worth {haul.value:,.6g}",
        f"{boat.fix.lat:.6f}, {boat.fix.lon:.6f}, heading {round(boat.fix.heading) % 360:03}°",
    ]
    hindered = bool(boat.reason) and boat.state not in ("collecting", "done")
    drained = boat.battery is not None and boat.battery < reserve
    alarming = hindered or drained or silent_s is not None
    return Line(f"Boat {name}", doing, "\n".join(filter(None, details)), alarming)


def _silence(silent_s: float | None) -> str | None:
    if silent_s is None:
        return None
    since = "since the restart" if math.isinf(silent_s) else f"for {duration(silent_s)}"
    return f"Stale: no fix {since}"


def _debris(ledger: Ledger) -> Iterator[Line]:
    taken, left = Haul.of(ledger.taken()), Haul.of(ledger.left())
    fates = Counter(piece.fate for piece in ledger.pieces.values())
    worth = f"worth {taken.value:,.6g} of {taken.value + left.value:,.6g}"
    if unconfirmed := fates.pop("unconfirmed", 0):
        worth += f", {unconfirmed:,} unconfirmed"
    yield Line("Collected", f"{taken.pieces:,} of {len(ledger.pieces):,}", worth)

    del fates["collected"]
    details = [", ".join(f"{count:,} {fate}" for fate, count in fates.most_common())]
    if ledger.planned_s is None:
        details.append("drawn where they were sighted")
    else:
        details.append(f"drawn as estimated {duration(ledger.clock_s - ledger.planned_s)} ago")
    yield Line("Left", f"{left.pieces:,}", "\n".join(filter(None, details)))
