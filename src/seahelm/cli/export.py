"""`seahelm export`."""

from pathlib import Path

from seahelm.core.errors import InputError
from seahelm.formats.exports import EXPORTS, Export, FormatName
from seahelm.formats.history import read_history
from seahelm.formats.journal import Journal
from seahelm.formats.overwrite import require_replaceable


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
    """
    journal = Journal(run)
    destinations = _destinations(format, out or journal.path.parent)
    for path, chosen in destinations.items():
        require_replaceable(path, chosen.mark)
    history = read_history(journal)
    for path, chosen in destinations.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        chosen.write(history, path)
        print(path)


def _destinations(format: FormatName | None, out: Path) -> dict[Path, Export]:
    if out.is_dir() or not (out.suffix or out.exists()):
        exports = [EXPORTS[format]] if format else EXPORTS.values()
        return {out / each.file_name: each for each in exports}
    if format:
        return {out: EXPORTS[format]}
    for name, each in EXPORTS.items():
        if out.suffix.lower() == f".{name}":
            return {out: each}
    raise InputError(f"{out}: end the name in .geojson, .gpx or .csv, or give --format")
