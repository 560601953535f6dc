"""What boats and the shore report about the debris."""

from itertools import count

import numpy as np

from seahelm.core.errors import InputError
from seahelm.core.messages import FINDABLE, Pickup, Sighting
from seahelm.estimation.current.correction import Correction
from seahelm.estimation.debris_tracks import DebrisTracks
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.state import CollectingState
from seahelm.guidance.vehicle.state import FleetState
from seahelm.models.debris import MAX_PIECES, Debris

MAX_TRIES = 3
OLDEST_SIGHTING_S = 7 * 86_400.0
_FURTHEST_AHEAD_S = 600.0
_NEWSWORTHY_M = 30.0
_UNCHANGED_BY_SIGHT = ("out of reach", "would not come aboard", "withdrawn")


def take_sighting(
    context: CollectContext, state: CollectingState, fleet: FleetState, sighting: Sighting
) -> CollectingState:
    ahead_s = 0.0 if fleet.time is None else sighting.time - fleet.time
    if ahead_s > _FURTHEST_AHEAD_S:
        raise InputError(f"this sighting is stamped {ahead_s:g} s after the last fix")
    if sighting.age - ahead_s > OLDEST_SIGHTING_S:
        raise InputError(f"a sighting may be at most {OLDEST_SIGHTING_S / 86_400:g} days old")
    tracks, seen_s = state.tracks, fleet.clock_s + ahead_s - sighting.age
    found = _found(context, tracks, fleet.correction, sighting, seen_s)
    if sighting.id is None:
        in_hand = (boat.in_hand for boat in state.boats if boat.in_hand is not None)
        piece = tracks.match(found, in_hand)
    else:
        piece = tracks.ids.index(found.ids[0]) if found.ids[0] in tracks.ids else None

    if piece is None:
        if len(tracks.ids) >= MAX_PIECES:
            raise InputError(f"a mission may have at most {MAX_PIECES:,} pieces")
        return state._replace(tracks=tracks.joined(found)).urgently_revised()
    fate = tracks.fate[piece]
    if sighting.listed and fate in ("collected", "unconfirmed", "withdrawn"):
        raise InputError(f"piece {sighting.id!r} is {fate}; if it is afloat, give it a new id")
    if fate not in (*FINDABLE, *_UNCHANGED_BY_SIGHT) or seen_s < tracks.seen_s[piece]:
        return state
    if fate in _UNCHANGED_BY_SIGHT:
        found = found._replace(fate=tracks.fate[[piece]])
    if sighting.value is None:
        found = found._replace(value=tracks.value[[piece]])
    if sighting.mass_kg is None:
        found = found._replace(mass_kg=tracks.mass_kg[[piece]])
    changed = (
        abs(found.points_m[0] - tracks.points_m[piece]) > _NEWSWORTHY_M
        or found.fate[0] != tracks.fate[piece]
        or found.value[0] != tracks.value[piece]
        or found.mass_kg[0] != tracks.mass_kg[piece]
    )
    state = state._replace(tracks=tracks.seen_again(piece, found))
    return state.revised() if changed else state


def take_pickup(state: CollectingState, clock_s: float, pickup: Pickup) -> CollectingState:
    """A report may come after the boat has gone on. One in time lets it try again at once."""
    tracks, name = state.tracks, str(pickup.piece)
    piece = _number(tracks, name)
    if tracks.fate[piece] != "unconfirmed":
        raise InputError(f"no pick-up of piece {name!r} is awaiting a report")

    worn_out = tracks.tries[piece] >= MAX_TRIES
    if pickup.collected:
        tracks = tracks.with_fate(piece, "collected")
    else:
        tracks = tracks.with_fate(piece, "would not come aboard" if worn_out else "afloat")
    state = state._replace(tracks=tracks)
    for number, boat in enumerate(state.boats):
        if not pickup.collected:
            aboard = tuple(each for each in boat.aboard if each != piece)
            state = state.with_boat(number, aboard=aboard)
        if boat.in_hand == piece:
            state = state.with_calls(number, (piece, *boat.calls)).with_boat(number, free_s=clock_s)
    return state if pickup.collected else state.revised()


def withdraw(state: CollectingState, name: str) -> CollectingState:
    piece = _number(state.tracks, name)
    if state.tracks.fate[piece] in ("collected", "unconfirmed"):
        raise InputError(f"piece {name!r} has been picked up")
    return state._replace(tracks=state.tracks.with_fate(piece, "withdrawn"))


def _number(tracks: DebrisTracks, name: str) -> int:
    if name not in tracks.ids:
        raise InputError(f"there is no piece {name!r}")
    return tracks.ids.index(name)


def _found(
    context: CollectContext,
    tracks: DebrisTracks,
    correction: Correction,
    sighting: Sighting,
    seen_s: float,
) -> DebrisTracks:
    """The sighting as a new piece. One of unknown mass is taken to be as heavy as the median."""
    mass_kg = sighting.mass_kg
    if mass_kg is None:
        mass_kg = float(np.median(tracks.mass_kg)) if tracks.ids else 0.0
    unused = (name for n in count(len(tracks.ids) + 1) if (name := f"s{n}") not in tracks.ids)
    debris = Debris(
        (next(unused) if sighting.id is None else str(sighting.id),),
        np.array([context.frame.to_point(sighting.lat, sighting.lon)]),
        np.array([seen_s]),
        np.array([1.0 if sighting.value is None else sighting.value]),
        np.array([mass_kg]),
    )
    return DebrisTracks.of(debris, context.drift_field(correction), tracks.clock_s)
