"""A run in formats that other programs read."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from seahelm.formats.exports import _csv, _geojson, _gpx
from seahelm.formats.history import History

__all__ = ["EXPORTS", "Export", "FormatName"]

FormatName: TypeAlias = Literal["geojson", "gpx", "csv"]


class Export(NamedTuple):
    """`mark` is text near the top of every such file, by which an earlier export is known."""

    file_name: str
    mark: str
    text: Callable[[History], Iterator[str]]

    def write(self, history: History, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(self.text(history))


EXPORTS: dict[FormatName, Export] = {
    "geojson": Export("track.geojson", _geojson.MARK, _geojson.text),
    "gpx": Export("track.gpx", _gpx.MARK, _gpx.text),
    "csv": Export("pings.csv", _csv.MARK, _csv.text),
}
