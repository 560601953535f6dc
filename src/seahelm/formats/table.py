"""A CSV table as people save it: any usual separator, title rows, empty rows, loose headings."""

import csv
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.formats import cells

Spellings = Mapping[str, Sequence[str]]
"""For each column's name, the other headings that mean it. Case and punctuation do not count."""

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
_ROWS_TO_SHOW_DECIMAL_MARK = 200
_BLANKS = frozenset(["", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none"])


class Table:
    """The columns named in `spellings`, under the first row that holds all the `required` ones.

    Every fault is an InputError that names the file, the line and the cause.
    """

    def __init__(
        self, path: Path, lines: Sequence[str], spellings: Spellings, required: Collection[str]
    ) -> None:
        self.path = path
        self.header_line, separator, self.headings = _find_header(path, lines, spellings, required)
        self._columns: dict[str, int] = {}
        for index, name in enumerate(_names(self.headings, spellings)):
            if name and self._columns.setdefault(name, index) != index:
                raise self.error(self.header_line, f"two columns give {name}; remove one")
        self._lines: list[int] = []
        self._rows: list[list[str]] = []
        for line, row in self._body(lines, separator):
            self._lines.append(line)
            self._rows.append(row)

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __len__(self) -> int:
        return len(self._rows)

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")

    def texts(self, name: str) -> list[str]:
        index = self._columns[name]
        return [row[index] if index < len(row) else "" for row in self._rows]

    def labels(self, name: str) -> list[str]:
        """Texts in which those that look the same are the same."""
        return [" ".join(normalize("NFKC", text).split()) for text in self.texts(name)]

    def numbers(self, name: str, lowest: float, highest: float) -> Array:
        """Like the other columns of floats, it has NaN where a cell is blank."""
        nearby = chain.from_iterable(self._rows[:_ROWS_TO_SHOW_DECIMAL_MARK])
        own = self.texts(name)[:_ROWS_TO_SHOW_DECIMAL_MARK]
        marks = cells.decimal_marks(own) or cells.decimal_marks(nearby)
        return self._floats(name, lambda text: cells.number(text, marks), lowest, highest)

    def latitudes(self) -> Array:
        return self._floats("lat", lambda text: cells.degrees(text, "NS"), -90, 90)

    def longitudes(self) -> Array:
        return self._floats("lon", lambda text: cells.degrees(text, "EW"), -180, 360)

    def times_s(self, name: str) -> Array:
        """Unix times from dates, or plain numbers as they stand."""
        try:
            return self.numbers(name, -math.inf, math.inf)
        except InputError:
            day_first = cells.day_first(self.texts(name))
        return self._floats(name, lambda text: cells.unix_time_s(text, day_first))

    def require(self, name: str, missing: Array) -> None:
        """Refuse the table if the mask marks any row as lacking a value that it needs."""
        if missing.any():
            raise self.error(self._lines[missing.argmax()], f"{name} has no value")

    def _floats(
        self,
        name: str,
        parse: Callable[[str], float],
        lowest: float = -math.inf,
        highest: float = math.inf,
    ) -> Array:
        values = []
        for line, text in zip(self._lines, self.texts(name), strict=True):
            try:
                value = math.nan if text.lower() in _BLANKS else parse(text)
                if value < lowest or value > highest:
                    raise ValueError(f"is outside {lowest:g} to {highest:g}")
            except ValueError as error:
                raise self.error(line, f"{name} {text[:40]!r} {error}") from None
            values.append(value)
        return np.array(values)

    def _body(self, lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
        """Rows that hold data. Logs joined end to end repeat their header, which is passed over."""
        body = islice(lines, self.header_line, None)
        reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
        line = self.header_line + 1
        try:
            for raw in reader:
                row = [cell.strip() for cell in raw]
                if any(row) and row != self.headings and not _is_remark(row):
                    if any(row[len(self.headings) :]):
                        raise self.error(
                            line,
                            f"{len(row)} cells lie under {len(self.headings)} headings; "
                            f"put quotes round any cell that holds {separator!r}",
                        )
                    if any("\n" in cell and separator in cell for cell in raw[-1:]):
                        raise self.error(line, "a quote is opened here and runs on past the line")
                    yield line, row
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise self.error(line, f"{error}; is a quote left open?") from None


def _find_header(
    path: Path, lines: Sequence[str], spellings: Spellings, required: Collection[str]
) -> tuple[int, str, list[str]]:
    """The header's line number, separator and headings."""
    if not any(text.strip() for text in lines):
        raise InputError(f"{path}, line 1: the file is empty")
    if "\0" in lines[0]:
        raise InputError(f"{path}, line 1: this is not UTF-8 text; save it as CSV UTF-8")
    closest_line, fewest_missing = 1, list(required)
    for line, text in enumerate(lines[:_MAX_TITLE_LINES], 1):
        for separator in _SEPARATORS:
            start = [text[:_MAX_HEADER_CHARACTERS]]
            row = next(csv.reader(start, delimiter=separator, skipinitialspace=True), [])
            names = _names(row, spellings)
            missing = [name for name in required if name not in names]
            # A title may mention the columns; words parted by spaces must mostly be headings.
            if not missing and (separator != " " or 2 * names.count(None) < len(names)):
                return line, separator, [heading.strip() for heading in row]
            if 0 < len(missing) < len(fewest_missing):
                closest_line, fewest_missing = line, missing
    raise InputError(
        f"{path}, line {closest_line}: no header row names a column {' or '.join(fewest_missing)}"
    )


def _names(headings: Sequence[str], spellings: Spellings) -> list[str | None]:
    meanings = {_bare(each): name for name in spellings for each in (name, *spellings[name])}
    return [meanings.get(_bare(heading)) for heading in headings]


def _bare(heading: str) -> str:
    return re.sub(r"[^a-z0-9]", "", heading.lower())


def _is_remark(row: list[str]) -> bool:
    """A comment line, as against a row whose first cell is an id such as #7."""
    return row[0].startswith("# ") or (row[0].startswith("#") and not any(row[1:]))
