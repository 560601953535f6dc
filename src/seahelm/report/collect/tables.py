"""Tables that the pages of a plan and of a run share."""

from collections.abc import Sequence

from msgspec.structs import asdict

from seahelm.formats.utc import utc
from seahelm.planning.settings import CollectSettings
from seahelm.report.page import Block, Note, Table

MAX_ROWS = 200


def table(columns: list[str], rows: Sequence[Sequence[object]], whole: str) -> list[Block]:
    """`whole` names the export that has every row."""
    if len(rows) <= MAX_ROWS:
        return [Table(columns, rows)] if rows else []
    rest = Note(f"The first {MAX_ROWS} of {len(rows):,} are listed. {whole} has them all.")
    return [Table(columns, rows[:MAX_ROWS]), rest]


def settings(given: CollectSettings, *more: tuple[str, str]) -> list[Block]:
    values = asdict(given) | {"start": utc(given.start, "s")}
    rows = [
        (name.replace("_", "-"), _spelled(value))
        for name, value in values.items()
        if value is not None
    ]
    return [Table(["Setting", "Value"], [*rows, *more])]


def _spelled(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_spelled, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)
