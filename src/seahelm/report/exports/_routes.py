"""Every trip of a plan in one file: GPX for a chart plotter, and GeoJSON for a GIS."""

from collections.abc import Iterator

import numpy as np

from seahelm.formats.itinerary import Itinerary, TripStop
from seahelm.report.exports import _gpx
from seahelm.report.exports._geojson import Json, feature, line, point


def gpx_elements(itinerary: Itinerary) -> Iterator[str]:
    """A waypoint for each pick-up, and a route for each trip."""
    for trip in itinerary.trips:
        yield from (_gpx_point("wpt", itinerary, stop) for stop in trip.stops if stop.piece)
    for trip in itinerary.trips:
        yield f"<rte><name>{trip.name}</name>\n"
        yield from (_gpx_point("rtept", itinerary, stop) for stop in trip.stops)
        yield "</rte>\n"


def _gpx_point(tag: str, itinerary: Itinerary, stop: TripStop) -> str:
    time, name = itinerary.time(stop.clock_s), stop.piece.id if stop.piece else None
    within = None if stop.uncertainty_m is None else f"Within {stop.uncertainty_m:.0f} m (95%)"
    return _gpx.point(tag, stop.lat, stop.lon, time=time, name=name, desc=within)


def features(itinerary: Itinerary) -> Iterator[Json]:
    for trip in itinerary.trips:
        whose = {"boat": trip.boat, "trip": trip.number}
        yield feature(
            "route",
            line(*np.array([(stop.lat, stop.lon) for stop in trip.stops]).T),
            start=itinerary.time(trip.stops[0].clock_s),
            end=itinerary.time(trip.stops[-1].clock_s),
            distance_m=round(trip.distance_m, 1),
            **whose,
        )
        for stop in trip.stops:
            if stop.piece:
                yield feature(
                    "pick-up",
                    point(stop.lat, stop.lon),
                    id=stop.piece.id,
                    value=stop.piece.value,
                    time=itinerary.time(stop.clock_s),
                    uncertainty_m=stop.uncertainty_m,
                    **whose,
                )
    for piece, reason in itinerary.left:
        sighted = point(piece.lat, piece.lon)
        yield feature("left", sighted, id=piece.id, value=piece.value, reason=reason)
