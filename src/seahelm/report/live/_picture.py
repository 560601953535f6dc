"""What the page shows, folded from entries into a record of bounded size."""

import math
from typing import NamedTuple, TypeAlias

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Hold, Nav, Range, Reply, Waypoint
from seahelm.runtime.journal import Entry

MAX_TRACK_POINTS = 2_000

Point: TypeAlias = tuple[float, float]
"""Metres east and north of the first fix."""


class Picture(NamedTuple):
    """`time_s` is the last accepted event's, and `answered_s` the last heard range's."""

    reply: Reply = Reply("waiting", [], None, [])
    time_s: float = 0.0
    frame: LocalFrame | None = None
    fix: Nav | None = None
    track: tuple[Point, ...] = ()
    waypoint: Waypoint | None = None
    pings: int = 0
    answers: int = 0
    answered_s: float | None = None
    refusals: int = 0
    last_refusal: str = ""


def update(picture: Picture, entry: Entry, track_spacing_m: float) -> Picture:
    event, reply = entry.event, entry.reply
    match reply.command:
        case Waypoint():
            picture = picture._replace(waypoint=reply.command)
        case Hold():
            picture = picture._replace(waypoint=None)
    if reply.error or event is None:
        return picture._replace(refusals=picture.refusals + 1, last_refusal=reply.error or "")
    # While guidance waits, somebody else is steering.
    waypoint = None if reply.state == "waiting" else picture.waypoint
    picture = picture._replace(reply=reply, time_s=event.time, waypoint=waypoint)
    match event:
        case Nav():
            return _moved(picture, event, track_spacing_m)
        case Range(range=None):
            return picture._replace(pings=picture.pings + 1)
        case Range():
            pings, answers = picture.pings + 1, picture.answers + 1
            return picture._replace(pings=pings, answers=answers, answered_s=event.time)
    return picture


def place(frame: LocalFrame, lat: float, lon: float) -> Point:
    east_m, north_m = frame.to_local(lat, lon).round(2).tolist()
    return east_m, north_m


def _moved(picture: Picture, fix: Nav, track_spacing_m: float) -> Picture:
    """Points are spaced by distance, so that a long hold does not push the track out."""
    frame, track = picture.frame or LocalFrame(fix.lat, fix.lon), picture.track
    here = place(frame, fix.lat, fix.lon)
    if not track or math.dist(track[-1], here) >= track_spacing_m:
        track = (*track[1 - MAX_TRACK_POINTS :], here)
    return picture._replace(frame=frame, fix=fix, track=track)
