"""What `collect plan` tells the operator."""

from seahelm.formats.itinerary import MEANINGS, Itinerary, PlannedTrip, value_of
from seahelm.models.debris import Piece
from seahelm.report.wording import columns, duration, instant

MAX_NAMED = 8


def summary(itinerary: Itinerary) -> str:
    collected, sighted = itinerary.collected, itinerary.sighted
    rows = [("Departure", f"{instant(itinerary.settings.start)} UTC")]
    if itinerary.declined:
        rows.append(("Declined", itinerary.declined))
    else:
        worth = f"worth {value_of(collected):,.6g} of {value_of(sighted):,.6g}"
        rows.append(("Collects", f"{len(collected):,} of {_count(sighted)}, {worth}"))
        for boat in range(1, itinerary.settings.boats + 1):
            trips = [_trip(itinerary, each) for each in itinerary.trips if each.boat == boat]
            rows += _under(f"Boat {boat}", trips or ["stays in"])
    left = itinerary.left_by_reason()
    rows += _under(
        "Left",
        [
            f"{_count(pieces)}, {reason} ({MEANINGS[reason]}): {_names(pieces)}"
            for reason, pieces in left.items()
        ],
    )
    stops = (stop for trip in itinerary.trips for stop in trip.stops)
    if radii_m := [stop.uncertainty_m for stop in stops if stop.uncertainty_m is not None]:
        spread = f"{min(radii_m):,.0f} to {max(radii_m):,.0f} m"
        rows.append(("Drift", f"pieces may be {spread} from their waypoints (95%)"))
    rows += [("Note", note) for note in itinerary.notes]
    return columns(rows)


def _under(label: str, lines: list[str]) -> list[tuple[str, str]]:
    return [("" if number else label, line) for number, line in enumerate(lines)]


def _trip(itinerary: Itinerary, trip: PlannedTrip) -> str:
    mass = f", {trip.mass_kg:,.4g} kg" if trip.mass_kg else ""
    return (
        f"trip {trip.number}: {_count(trip.pieces)}{mass}, {trip.distance_m / 1000:,.2f} km in "
        f"{duration(trip.duration_s)}, {trip.battery_left(itinerary.settings):.0%} of the "
        "battery left"
    )


def _count(pieces: list[Piece]) -> str:
    return "1 piece" if len(pieces) == 1 else f"{len(pieces):,} pieces"


def _names(pieces: list[Piece]) -> str:
    """The most valuable few."""
    named = [piece.id for piece in sorted(pieces, key=lambda piece: -piece.value)[:MAX_NAMED]]
    more = f" and {len(pieces) - MAX_NAMED:,} more" if len(pieces) > MAX_NAMED else ""
    return ", ".join(named) + more
