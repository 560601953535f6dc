"""The pieces that a patrol has seen: which are new, which to try again, and which to forget."""

import numpy as np

from seahelm.core.messages import Sighting
from seahelm.guidance.collecting.sightings import MAX_TRIES
from seahelm.guidance.collecting.state import CollectingState
from seahelm.guidance.patrol import mapping
from seahelm.guidance.patrol.context import PatrolContext
from seahelm.guidance.patrol.fetching import AT_HAND_SIGHTS
from seahelm.guidance.patrol.state import PatrolState
from seahelm.guidance.vehicle.ownship import Ownship

REVIEW_EVERY_S = 600.0

_REMEMBERED_S, _FOLLOWED_S = 3_600.0, 86_400.0
_ELSEWHERE_M = 10.0


def sighted(
    context: PatrolContext,
    state: PatrolState,
    own: Ownship,
    work: CollectingState,
    sighting: Sighting,
) -> PatrolState:
    """`work` has taken the sighting."""
    before, tracks, state = state.work.tracks, work.tracks, state._replace(work=work, newest=None)
    if len(tracks.ids) > len(before.ids):
        alike = (before.fate == "ashore") & (abs(before.seen_m - tracks.seen_m[-1]) < _ELSEWHERE_M)
        if sighting.id is None and tracks.fate[-1] == "ashore" and alike.any():
            return state._replace(work=work._replace(tracks=before))
        return _added(context, state, own, unnamed=sighting.id is None)
    for piece in map(int, np.flatnonzero(tracks.seen_s != before.seen_s)):
        state = mapping.watched(context, state, own, before, piece)
        given_up = tracks.fate[piece] in ("out of reach", "would not come aboard")
        # It may well be another piece, which has been taken for this one.
        if given_up and abs(tracks.seen_m[piece] - tracks.fated_m[piece]) > _ELSEWHERE_M:
            state = state._replace(work=work._replace(tracks=tracks.with_fate(piece, "afloat")))
    return state


def reviewed(state: PatrolState, clock_s: float) -> PatrolState:
    """A piece that will not come aboard, and is still seen, is tried half as often each time.

    One that is done with is forgotten a review later, by when a reply has told its fate.
    """
    work, tracks = state.work, state.work.tracks
    due = int(clock_s / REVIEW_EVERY_S) % 2 ** np.clip(tracks.tries - MAX_TRIES, 0, 8) == 0
    again = (tracks.fate == "would not come aboard") & (tracks.seen_s > state.reviewed_s) & due
    lost = tracks.afloat & (clock_s - np.maximum(tracks.seen_s, 0) > _FOLLOWED_S)
    fate = np.where(again, "afloat", np.where(lost, "not found", tracks.fate))
    tracks = tracks._replace(fate=fate)
    lies_there = np.isin(fate, ["out of reach", "ashore", "withdrawn"])
    remembered_s = np.where(lies_there, _FOLLOWED_S, _REMEMBERED_S)
    kept = tracks.afloat | (clock_s - tracks.seen_s < remembered_s)
    kept |= ~np.isin(tracks.ids, state.closed)
    work = work._replace(tracks=tracks).keeping(kept)
    closed = tuple(np.array(work.tracks.ids, object)[~work.tracks.afloat])
    return state._replace(work=work, reviewed_s=clock_s, closed=closed)


def _added(context: PatrolContext, state: PatrolState, own: Ownship, unnamed: bool) -> PatrolState:
    work, tracks, named = state.work, state.work.tracks, state.named
    if unnamed:  # by a count that forgetting does not wind back
        named += 1
        while f"s{named}" in tracks.ids[:-1]:
            named += 1
        work = work._replace(tracks=tracks._replace(ids=(*tracks.ids[:-1], f"s{named}")))
    piece_m, sight_m = complex(tracks.points_m[-1]), context.collect.settings.sight
    for number, vehicle in enumerate(own.fleet.vehicles):
        way_m = abs(tracks.points_m[list(work.boats[number].calls)] - vehicle.position_m)
        if (way_m > abs(piece_m - vehicle.position_m) + sight_m / 3).any():
            work = work.with_calls(number, ())
    state = state._replace(work=work, named=named, newest=work.tracks.ids[-1])
    if not tracks.afloat[-1]:
        return state
    # A report from the shore says nothing of how much the boats' looking turns up.
    nearest_m = min(abs(piece_m - vehicle.position_m) for vehicle in own.fleet.vehicles)
    return mapping.found(context, state, piece_m) if nearest_m < AT_HAND_SIGHTS * sight_m else state
