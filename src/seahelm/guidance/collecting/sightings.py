"""What boats and the shore report about the debris."""

from itertools import count

import numpy as np

from seahelm.core.errors import InputError
from seahelm.core.messages import FINDABLE, Pickup, Sighting
from seahelm.estimation.debris_tracks import Flotsam
from seahelm.guidance.collecting.context import Station
from seahelm.guidance.collecting.fleet import Fleet
from seahelm.models.debris import MAX_PIECES, Debris

MAX_TRIES = 3
OLDEST_SIGHTING_S = 7 * 86_400.0
_FURTHEST_AHEAD_S = 600.0
_NEWSWORTHY_M = 30.0


def take_sighting(station: Station, fleet: Fleet, sighting: Sighting) -> Fleet:
    ahead_s = 0.0 if fleet.time is None else sighting.time - fleet.time
    if ahead_s > _FURTHEST_AHEAD_S:
        raise InputError(f"this sighting is stamped {ahead_s:g} s after the last fix")
    if sighting.age - ahead_s > OLDEST_SIGHTING_S:
        raise InputError(f"a sighting may be at most {OLDEST_SIGHTING_S / 86_400:g} days old")
    flotsam, seen_s = fleet.flotsam, fleet.clock_s + ahead_s - sighting.age
    found = _found(station, fleet, sighting, seen_s)
    if sighting.id is None:
        piece = flotsam.match(found)
    else:
        piece = flotsam.ids.index(found.ids[0]) if found.ids[0] in flotsam.ids else None

    if piece is None:
        if len(flotsam.ids) >= MAX_PIECES:
            raise InputError(f"a mission may have at most {MAX_PIECES:,} pieces")
        return fleet._replace(flotsam=flotsam.joined(found)).with_urgent_news()
    if flotsam.fate[piece] not in FINDABLE or seen_s < flotsam.seen_s[piece]:
        return fleet
    if sighting.value is None:
        found = found._replace(value=flotsam.value[[piece]])
    if sighting.mass_kg is None:
        found = found._replace(mass_kg=flotsam.mass_kg[[piece]])
    changed = (
        abs(found.points_m[0] - flotsam.points_m[piece]) > _NEWSWORTHY_M
        or found.fate[0] != flotsam.fate[piece]
        or found.value[0] != flotsam.value[piece]
        or found.mass_kg[0] != flotsam.mass_kg[piece]
    )
    fleet = fleet._replace(flotsam=flotsam.seen_again(piece, found))
    return fleet.with_news() if changed else fleet


def take_pickup(fleet: Fleet, pickup: Pickup) -> Fleet:
    """A report may come after the boat has gone on. One in time lets it try again at once."""
    flotsam, name = fleet.flotsam, str(pickup.piece)
    if name not in flotsam.ids:
        raise InputError(f"there is no piece {name!r}")
    piece = flotsam.ids.index(name)
    if flotsam.fate[piece] != "unconfirmed":
        raise InputError(f"no pick-up of piece {name!r} is awaiting a report")

    worn_out = flotsam.tries[piece] >= MAX_TRIES
    if pickup.collected:
        flotsam = flotsam.with_fate(piece, "collected")
    else:
        flotsam = flotsam.with_fate(piece, "would not come aboard" if worn_out else "afloat")
    fleet = fleet._replace(flotsam=flotsam)
    for number, boat in enumerate(fleet.boats):
        if not pickup.collected:
            boat = boat._replace(aboard=tuple(each for each in boat.aboard if each != piece))
        if boat.in_hand == piece:
            boat = boat.with_calls((piece, *boat.calls))._replace(free_s=fleet.clock_s)
        fleet = fleet.with_boat(number, boat)
    return fleet if pickup.collected else fleet.with_news()


def _found(station: Station, fleet: Fleet, sighting: Sighting, seen_s: float) -> Flotsam:
    """The sighting as a new piece. One of unknown mass is taken to be as heavy as the median."""
    flotsam, mass_kg = fleet.flotsam, sighting.mass_kg
    if mass_kg is None:
        mass_kg = float(np.median(flotsam.mass_kg)) if flotsam.ids else 0.0
    unused = (name for n in count(len(flotsam.ids) + 1) if (name := f"s{n}") not in flotsam.ids)
    debris = Debris(
        (next(unused) if sighting.id is None else str(sighting.id),),
        np.array([station.frame.to_point(sighting.lat, sighting.lon)]),
        np.array([seen_s]),
        np.array([1.0 if sighting.value is None else sighting.value]),
        np.array([mass_kg]),
    )
    return Flotsam.of(debris, station.waters(fleet.correction), flotsam.clock_s)
