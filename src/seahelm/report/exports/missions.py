"""A plan's folder: mission files for each boat and trip, and the whole plan as GPX and GeoJSON."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seahelm.core.errors import InputError
from seahelm.formats.atomic import write_atomically
from seahelm.formats.itinerary import Itinerary
from seahelm.formats.overwrite import require_replaceable
from seahelm.report.exports import _autopilot, _geojson, _gpx, _routes
from seahelm.report.exports._geofence import Geofence, GeofenceBuilder

REPORT_NAME = "plan.html"
LEAST_CLEARANCE_M = 2.0

_MARKS = {
    r"boat-\d+-trip-\d+\.plan": _autopilot.PLAN_MARK,
    r"boat-\d+-trip-\d+\.waypoints": _autopilot.WPL_MARK,
    r"routes\.gpx": _gpx.MARK,
    r"routes\.geojson": _geojson.MARK,
    re.escape(REPORT_NAME): 'name="generator" content="Seahelm',
}


class PlanFiles(NamedTuple):
    """Each file's text by its name, and sentences about any that an autopilot may refuse."""

    files: dict[str, str]
    notes: list[str]

    @classmethod
    def of(cls, itinerary: Itinerary) -> "PlanFiles":
        settings = itinerary.settings
        clearance_m = max(settings.margin / 2, LEAST_CLEARANCE_M)
        fences = GeofenceBuilder(itinerary.chart, settings.home, clearance_m)
        files, notes = {}, []
        for trip in itinerary.trips:
            stem = f"boat-{trip.boat}-trip-{trip.number}"
            items = _autopilot.items(trip, settings)
            fence = fences.around(*np.array([(stop.lat, stop.lon) for stop in trip.stops]).T)
            notes += [f"{stem}: {caution}" for caution in _cautions(len(items), fence)]
            if fence.spans_antimeridian:
                fence = Geofence([], [])
            files[f"{stem}.plan"] = _autopilot.plan_file(trip, items, fence, settings.speed)
            files[f"{stem}.waypoints"] = _autopilot.waypoint_list(trip, items)
        files["routes.gpx"] = "".join(_gpx.document(_routes.gpx_elements(itinerary)))
        features = _geojson.areas(itinerary.chart), _routes.features(itinerary)
        files["routes.geojson"] = "".join(_geojson.collection(*features))
        return cls(files, notes)

    def write(self, folder: Path) -> None:
        """An earlier plan's files all go first, so that a failure leaves no mixture."""
        for path in earlier_exports(folder):
            path.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            write_atomically(folder / name, text.encode())


def earlier_exports(folder: Path) -> list[Path]:
    """Refuses a folder in which something else has an export's name."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out names a folder")
    marked = dict(_named_as_exports(folder)) if folder.exists() else {}
    for path, mark in marked.items():
        require_replaceable(path, mark)
    return list(marked)


def _named_as_exports(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.iterdir()):
        yield from ((path, mark) for name, mark in _MARKS.items() if re.fullmatch(name, path.name))


def _cautions(items: int, fence: Geofence) -> Iterator[str]:
    if items > _autopilot.MAX_ITEMS:
        yield f"most ArduPilot boards cannot store {items:,} mission items without BRD_SD_MISSION."
    if fence.spans_antimeridian:
        yield "it has no fence, since ArduPilot's cannot span the antimeridian."
    elif not fence.fits:
        yield "most ArduPilot boards cannot store a fence this intricate without BRD_SD_FENCE."
    if not fence.admits:
        yield "the route touches the fence, and may breach it: plan with a wider --margin."
