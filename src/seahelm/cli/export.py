"""`seahelm export`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from seahelm.core.errors import InputError
from seahelm.formats.overwrite import require_replaceable
from seahelm.report.exports import EXPORTS, FLEET_EXPORTS, AnyHistory, Export, FormatName
from seahelm.runtime.fleet_history import read_fleet_history
from seahelm.runtime.history import read_history
from seahelm.runtime.journal import CollectHeader, Journal


def export(run: Path, /, *, format: FormatName | None = None, out: Path | None = None) -> None:
    """Write a run as GeoJSON, GPX or CSV, and print the paths.

    Parameters
    ----------
    run
        The run's folder, or its journal.
    format
        Left out, it follows from the suffix of --out, or else all three are written.
    out
        A file or, if it has no suffix, a folder. Left out, it is the run's folder.
        A collecting run has three CSV files. Any name but pickups.csv and tracks.csv gets the
        pieces that are left.
    """
    journal = Journal(run)
    out = out or journal.path.parent
    if isinstance(journal.header, CollectHeader):
        _write(_destinations(FLEET_EXPORTS, format, out), partial(read_fleet_history, journal))
    else:
        exports = {name: [each] for name, each in EXPORTS.items()}
        _write(_destinations(exports, format, out), partial(read_history, journal))


def _write(destinations: dict[Path, Export[AnyHistory]], read: Callable[[], AnyHistory]) -> None:
    for path, chosen in destinations.items():
        require_replaceable(path, chosen.mark)
    history = read()
    for path, chosen in destinations.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        chosen.write(history, path)
        print(path)


def _destinations(
    exports: Mapping[FormatName, Sequence[Export[AnyHistory]]], format: FormatName | None, out: Path
) -> dict[Path, Export[AnyHistory]]:
    if out.is_dir() or not (out.suffix or out.exists()):
        formats = [format] if format else exports
        return {out / each.file_name: each for name in formats for each in exports[name]}
    format = format or next((name for name in exports if out.suffix.lower() == f".{name}"), None)
    if format is None:
        raise InputError(f"{out}: end the name in .geojson, .gpx or .csv, or give --format")
    named = (each for each in exports[format] if each.file_name == out.name.lower())
    return {out: next(named, exports[format][0])}
