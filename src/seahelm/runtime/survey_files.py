"""Opens any file of collected ranges, telling its layout from its content."""

from pathlib import Path

from seahelm.formats.range_log import read_range_log
from seahelm.formats.ship_survey import read_ship_survey, recognise
from seahelm.formats.survey import Survey
from seahelm.formats.text import read_lines
from seahelm.runtime.journal_survey import read_journal_surveys


def read_surveys(path: Path) -> list[Survey]:
    """A survey for each target in a CSV log, a ship's survey, a journal or a run's folder."""
    if path.is_dir() or path.suffix.lower() == ".jsonl":
        return read_journal_surveys(path)
    lines = read_lines(path)
    if layout := recognise(lines):
        return read_ship_survey(path, lines, layout)
    return read_range_log(path, lines)
