"""A CSV table as people save it: any usual separator, title rows, empty rows, loose headings."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from seahelm.core.errors import InputError
from seahelm.formats.columns import Columns, Spellings, column_names, fault, rename

POSITION_SPELLINGS: Spellings = {
    "lat": ["latitude", "lat deg", "latitude deg", "latitude degrees", "lat dd", "gps lat"],
    "lon": [
        *["long", "lng", "longitude", "lon deg", "long deg", "longitude deg"],
        *["longitude degrees", "lon dd", "gps lon"],
    ],
}

_SEPARATORS = ",;\t| "
_MAX_TITLE_LINES = 100
_MAX_HEADER_CHARACTERS = 20_000
_NUMBERED = re.compile(r"\W*[NSEW]?\s*\d")


class MissingHeaderError(InputError):
    """No row names the columns that are required."""


class CsvTable(Columns):
    """The columns named in `spellings`, under the first row that holds all the `required` ones.

    For a table with no such row, `in_order` gives the headings.
    """

    def __init__(
        self,
        path: Path,
        lines: Sequence[str],
        spellings: Spellings,
        required: Collection[str],
        renamed: Mapping[str, str] = {},
        in_order: Sequence[str] = (),
    ) -> None:
        if in_order:
            if missing := set(required) - set(column_names(in_order, spellings)):
                raise InputError(f"--columns names no {' or '.join(sorted(missing))}")
            line, separator, headings = *_find_body(path, lines, len(in_order)), list(in_order)
        else:
            line, separator, headings = _find_header(path, lines, spellings, required, renamed)
        rows = dict(_body(path, lines, line, separator, headings))
        super().__init__(path, (max(line, 1), headings), rows, spellings, renamed)


def _body(
    path: Path, lines: Sequence[str], header_line: int, separator: str, headings: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Rows that hold data. Logs joined end to end repeat their header, which is passed over."""
    body = islice(lines, header_line, None)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    line = header_line + 1
    try:
        for raw in reader:
            row = [cell.strip() for cell in raw]
            if any(row) and row != headings and not _is_remark(row):
                if any(row[len(headings) :]):
                    raise fault(
                        path,
                        line,
                        f"{len(row)} cells lie under {len(headings)} headings; "
                        f"put quotes round any cell that holds {separator!r}",
                    )
                if any("\n" in cell and separator in cell for cell in raw[-1:]):
                    raise fault(path, line, "a quote is opened here and runs on past the line")
                yield line, row
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise fault(path, line, f"{error}; is a quote left open?") from None


def _find_header(
    path: Path,
    lines: Sequence[str],
    spellings: Spellings,
    required: Collection[str],
    renamed: Mapping[str, str],
) -> tuple[int, str, list[str]]:
    """The header's line number, separator and headings."""
    if not any(text.strip() for text in lines):
        raise InputError(f"{path}, line 1: the file is empty")
    if "\0" in lines[0]:
        raise InputError(f"{path}, line 1: this is not UTF-8 text; save it as CSV UTF-8")
    closest_line, fewest_missing = 1, list(required)
    for line, text in enumerate(lines[:_MAX_TITLE_LINES], 1):
        for separator in _SEPARATORS:
            row = _split(text, separator)
            if len(row) < 2 and separator != _SEPARATORS[0]:
                continue
            names = column_names(rename(row, renamed), spellings)
            missing = [name for name in required if name not in names]
            # A title may mention the columns, so words parted by spaces need numbers under them.
            if not missing and (separator != " " or _heads_numbers(names, lines, line)):
                return line, separator, [heading.strip() for heading in row]
            if 0 < len(missing) < len(fewest_missing):
                closest_line, fewest_missing = line, missing
    raise MissingHeaderError(
        f"{path}, line {closest_line}: no header row names a column {' or '.join(fewest_missing)}"
    )


def _heads_numbers(names: Sequence[str | None], lines: Sequence[str], line: int) -> bool:
    below = next((text for text in islice(lines, line, None) if text.strip()), "")
    row = _split(below.strip(), " ")
    return 2 * names.count(None) < len(names) or (len(row) == len(names) and _is_data(row))


def _find_body(path: Path, lines: Sequence[str], width: int) -> tuple[int, str]:
    """How many lines come before the first that has `width` cells of data, and its separator."""
    for before, text in enumerate(lines[:_MAX_TITLE_LINES]):
        for separator in _SEPARATORS:
            row = _split(text.strip(), separator)
            if len(row) >= width and not any(row[width:]) and _is_data(row):
                return before, separator
    raise InputError(f"{path}: no row has the {width} columns that --columns names")


def _is_data(row: Sequence[str]) -> bool:
    return sum(bool(_NUMBERED.match(cell)) for cell in row) >= min(3, len(row))


def _split(text: str, separator: str) -> list[str]:
    start = [text[:_MAX_HEADER_CHARACTERS].rstrip(" \n")]
    return next(csv.reader(start, delimiter=separator, skipinitialspace=True), [])


def _is_remark(row: list[str]) -> bool:
    """A comment line, as against a row whose first cell is an id such as #7."""
    return row[0].startswith("# ") or (row[0].startswith("#") and not any(row[1:]))
