"""A run in formats that other programs read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal, TypeAlias, TypeVar

from seahelm.report.exports import _csv, _fleet, _geojson, _gpx
from seahelm.runtime.fleet_history import FleetHistory
from seahelm.runtime.history import History

__all__ = ["EXPORTS", "FLEET_EXPORTS", "AnyHistory", "Export", "FormatName"]

FormatName: TypeAlias = Literal["geojson", "gpx", "csv"]
AnyHistory = TypeVar("AnyHistory", History, FleetHistory)


@dataclass(frozen=True)
class Export(Generic[AnyHistory]):
    """`mark` is text near the top of every such file, by which an earlier export is known."""

    file_name: str
    mark: str
    text: Callable[[AnyHistory], Iterator[str]]

    def write(self, history: AnyHistory, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(self.text(history))


EXPORTS: dict[FormatName, Export[History]] = {
    "geojson": Export("track.geojson", _geojson.MARK, _geojson.text),
    "gpx": Export("track.gpx", _gpx.MARK, _gpx.text),
    "csv": Export("pings.csv", _csv.MARK, _csv.text),
}
FLEET_EXPORTS: dict[FormatName, list[Export[FleetHistory]]] = {
    "geojson": [Export("track.geojson", _geojson.MARK, _fleet.geojson)],
    "gpx": [Export("track.gpx", _gpx.MARK, _fleet.gpx)],
    "csv": [
        Export("left.csv", _fleet.LEFT_MARK, _fleet.left_csv),
        Export("pickups.csv", _fleet.PICKUPS_MARK, _fleet.pickups_csv),
        Export("tracks.csv", _fleet.TRACKS_MARK, _fleet.tracks_csv),
    ],
}
