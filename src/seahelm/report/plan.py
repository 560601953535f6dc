"""The page for a plan: what it collects, the map in motion, the trips, and what it leaves."""

from collections.abc import Iterator, Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from seahelm.formats.itinerary import MEANINGS, Itinerary, value_of
from seahelm.models.debris import Debris
from seahelm.models.drift import drift
from seahelm.models.sea import Sea
from seahelm.report import look, tables
from seahelm.report.animated_map import AnimatedMap, VehiclePath
from seahelm.report.debris_map import DebrisPaths, add_current, add_debris
from seahelm.report.page import Block, Fact, Facts, Note, page_html, sections
from seahelm.report.wording import degrees_and_minutes, duration, instant, metres


def plan_page(itinerary: Itinerary, sea: Sea, land: BaseGeometry) -> str:
    """`land` is in metres from home."""
    blocks: list[Block] = [_headline(itinerary)]
    if itinerary.declined:
        blocks.append(Note(f"Declined: {itinerary.declined}", warning=True))
    blocks += [Note(note) for note in itinerary.notes]
    contents = {
        "Map": [_map(itinerary, sea, land)],
        "Trips": _trips(itinerary),
        "Left behind": _left(itinerary),
        "Pick-ups": _pickups(itinerary),
        "Settings": tables.settings(itinerary.settings),
    }
    blocks += sections(contents)
    subtitle = f"Departure {instant(itinerary.settings.start)} UTC, from which all times count"
    return page_html("Collection plan", blocks, subtitle)


def _headline(itinerary: Itinerary) -> Block:
    collected, sighted, trips = itinerary.collected, itinerary.sighted, itinerary.trips
    facts = [
        Fact("Value", f"{value_of(collected):,.6g}", f"of {value_of(sighted):,.6g} sighted"),
        Fact("Pieces", f"{len(collected):,}", f"of {len(sighted):,} sighted"),
    ]
    if trips:
        distance_km = sum(trip.distance_m for trip in trips) / 1000
        least = min(trip.battery_left(itinerary.settings) for trip in trips)
        facts += [
            Fact("Trips", str(len(trips)), f"{distance_km:,.1f} km in all"),
            Fact("Last boat in", duration(_length_s(itinerary)), "after departure"),
            Fact("Least battery", f"{least:.0%}", f"reserve {itinerary.settings.reserve:.0%}"),
        ]
    return Facts(facts)


def _length_s(itinerary: Itinerary) -> float:
    ends_s = (trip.stops[-1].clock_s for trip in itinerary.trips)
    return max(ends_s, default=0) or itinerary.settings.trip_s


def _map(itinerary: Itinerary, sea: Sea, land: BaseGeometry) -> Block:
    settings, trips = itinerary.settings, itinerary.trips
    paths = []
    for boat in sorted({trip.boat for trip in trips}):
        tracks = [(trip.track_s, trip.track_m) for trip in trips if trip.boat == boat]
        clock_s, points_m = map(np.concatenate, zip(*tracks, strict=True))
        paths.append(VehiclePath(f"Boat {boat}", clock_s, points_m))
    pieces, length_s = _debris_paths(itinerary, sea, land), _length_s(itinerary)
    animated = AnimatedMap(itinerary.chart, settings.frame(), length_s, paths, pieces.near(paths))
    add_current(animated, sea.current)
    animated.script["circles"] = circles = list(_circles(itinerary))
    animated.add_moving("circles", "95% of forecasts" if circles else None, **look.UNCERTAINTY)
    add_debris(animated, pieces)
    animated.add_harbours(settings.finish)
    animated.caption += (
        " A piece vanishes when it is collected, strands or leaves the current data."
        " Each circle shows where a boat's next piece may be when it gets there."
    )
    return animated


def _debris_paths(itinerary: Itinerary, sea: Sea, land: BaseGeometry) -> DebrisPaths:
    settings = itinerary.settings
    debris = Debris.of(itinerary.sighted, settings.frame(), settings.start)
    tracks = drift(
        sea, settings.windage, land, debris.points_m, debris.seen_s, 0, _length_s(itinerary)
    )
    met = [(trip, stop) for trip in itinerary.trips for stop in trip.stops if stop.piece]
    fates = [f"boat {trip.boat} at {duration(stop.clock_s)}" for trip, stop in met]
    fates += [reason for _, reason in itinerary.left]
    gone_s = np.minimum(tracks.stranded_s, tracks.unknown_s)
    gone_s[: len(met)] = [stop.clock_s + settings.pickup_time for _, stop in met]
    labels = [
        f"{piece.id}, worth {piece.value:g}: {fate}"
        for piece, fate in zip(itinerary.sighted, fates, strict=True)
    ]
    collected = np.arange(len(labels)) < len(met)
    always_s = np.full(len(labels), -np.inf)
    return DebrisPaths(
        tracks.clock_s, tracks.points_m, labels, debris.value, collected, always_s, gone_s
    )


def _circles(itinerary: Itinerary) -> Iterator[list[float]]:
    """East, north and radius, and the times between which it shows: since the last pick-up."""
    frame = itinerary.settings.frame()
    for trip in itinerary.trips:
        from_s = trip.stops[0].clock_s
        for stop in trip.stops:
            if stop.uncertainty_m is not None:
                until_s = stop.clock_s + itinerary.settings.pickup_time
                yield [*frame.to_local(stop.lat, stop.lon), stop.uncertainty_m, from_s, until_s]
                from_s = until_s


def _trips(itinerary: Itinerary) -> list[Block]:
    columns = ["Boat", "Trip", "Leaves", "Arrives", "Distance", "Pieces", "Value", "Mass"]
    rows = [
        [
            trip.boat,
            trip.number,
            duration(trip.stops[0].clock_s),
            duration(trip.stops[-1].clock_s),
            f"{trip.distance_m / 1000:,.2f} km",
            len(trip.pieces),
            f"{value_of(trip.pieces):,.6g}",
            f"{trip.mass_kg:,.4g} kg" if trip.mass_kg else "",
            f"{trip.battery_left(itinerary.settings):.0%}",
        ]
        for trip in itinerary.trips
    ]
    return _table([*columns, "Battery left"], rows)


def _left(itinerary: Itinerary) -> list[Block]:
    reasons = [
        [reason, MEANINGS[reason], f"{len(pieces):,}", f"{value_of(pieces):,.6g}"]
        for reason, pieces in itinerary.left_by_reason().items()
    ]
    pieces = [
        [piece.id, f"{piece.value:g}", degrees_and_minutes(piece.lat, piece.lon), reason]
        for piece, reason in sorted(itinerary.left, key=lambda left: -left[0].value)
    ]
    return [
        *_table(["Reason", "Meaning", "Pieces", "Value"], reasons),
        *_table(["Piece", "Value", "Sighted at", "Reason"], pieces),
    ]


def _pickups(itinerary: Itinerary) -> list[Block]:
    rows = [
        [
            trip.name,
            duration(stop.clock_s),
            stop.piece.id,
            f"{stop.piece.value:g}",
            degrees_and_minutes(stop.lat, stop.lon),
            "unknown" if stop.uncertainty_m is None else metres(stop.uncertainty_m),
        ]
        for trip in itinerary.trips
        for stop in trip.stops
        if stop.piece
    ]
    return _table(["Trip", "Time", "Piece", "Value", "Met at", "Within (95%)"], rows)


def _table(columns: list[str], rows: Sequence[Sequence[object]]) -> list[Block]:
    return tables.table(columns, rows, "routes.geojson")
