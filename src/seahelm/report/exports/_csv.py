"""CSV as RFC 4180 has it, which a spreadsheet opens and Seahelm reads back."""

import math
from collections.abc import Iterable, Iterator

from seahelm.core.arrays import Scalar

_FORMULA_STARTS = ("=", "+", "-", "@")


def lines(headings: str, rows: Iterable[Iterable[str]]) -> Iterator[str]:
    yield line([headings])
    yield from map(line, rows)


def line(cells: Iterable[str]) -> str:
    return ",".join(cells) + "\r\n"


def number_cells(values: Scalar, decimals: int) -> Iterator[str]:
    return ("" if math.isnan(value) else f"{value:.{decimals}f}" for value in values)


def text_cell(value: str) -> str:
    """A leading apostrophe stops a spreadsheet running it as a formula."""
    if value.lstrip().startswith(_FORMULA_STARTS):
        value = "'" + value
    return value if value.isalnum() else '"' + value.replace('"', '""') + '"'
