"""A run's journal: a header line, then a line of JSON for each event and its reply."""

from collections.abc import Iterator
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.core.messages import Event, Reply
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.settings import TrackSettings
from seahelm.models.debris import Piece

FILE_NAME = "journal.jsonl"
FORMAT = "seahelm-journal"
VERSION = 1
COLLECTION_FORMAT = "seahelm-collection-journal"
COLLECTION_VERSION = 1
MAX_LINE_BYTES = 256 * 2**20
"""Only the header, which holds the chart, comes anywhere near this."""


class _Stamp(Struct, frozen=True):
    format: str
    version: int


class Header(Struct, frozen=True, kw_only=True):
    """All that a replay needs, bar the policy file that lies beside the journal."""

    format: str = FORMAT
    version: int = VERSION
    seahelm: str
    vehicle: str
    settings: TrackSettings
    chart: Chart
    policy_sha256: str | None

    def inputs(self) -> dict[str, object]:
        return {"chart": self.chart, "policy": self.policy_sha256}


class CollectionHeader(Struct, frozen=True, kw_only=True):
    """All that a replay needs, bar the file of currents and wind that lies beside the journal."""

    format: str = COLLECTION_FORMAT
    version: int = COLLECTION_VERSION
    seahelm: str
    vehicle: str
    settings: RunSettings
    chart: Chart
    pieces: list[Piece]
    sea_sha256: str

    def inputs(self) -> dict[str, object]:
        return {"chart": self.chart, "list of debris": self.pieces, "sea": self.sea_sha256}


AnyHeader = TypeVar("AnyHeader", Header, CollectionHeader)


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One exchange. A line that was no event is kept as `unreadable`, in place of `event`.

    `truth` is the target's latitude and longitude, which only a simulated vehicle knows.
    """

    event: Event | None = None
    unreadable: str | None = None
    reply: Reply
    truth: tuple[float, float] | None = None


class _Reader(Generic[AnyHeader]):
    """Reads a journal, given its path or its run's folder. Entries are streamed."""

    def __init__(self, run: Path, kind: type[AnyHeader], format: str, version: int) -> None:
        self.path, line, stamp = _first_line(run)
        if stamp.format != format:
            raise InputError(f"{self.path}, line 1: this is the journal of another kind of mission")
        if stamp.version != version:
            raise InputError(
                f"{self.path}, line 1: the journal has format version {stamp.version}, "
                f"and this Seahelm reads version {version}"
            )
        try:
            fields = msgspec.json.decode(line)
            if "battery_reserve" in (settings := fields.get("settings", {})):
                settings["reserve"] = settings.pop("battery_reserve")
            self.header: AnyHeader = msgspec.convert(fields, kind)
        except ValueError as error:
            raise InputError(f"{self.path}, line 1: {error}") from None

    def __iter__(self) -> Iterator[Entry]:
        decoder = msgspec.json.Decoder(Entry)
        with self.path.open("rb") as file:
            file.readline(MAX_LINE_BYTES)
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 2):
                if not line.strip():
                    continue
                try:
                    entry = decoder.decode(line)
                except (ValueError, RecursionError) as error:
                    if not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                        return  # the run is still going, or was killed while it wrote this line
                    raise InputError(f"{self.path}, line {number}: {error}") from None
                yield entry


class Journal(_Reader[Header]):
    """Of a tracking run."""

    def __init__(self, run: Path) -> None:
        super().__init__(run, Header, FORMAT, VERSION)


class CollectionJournal(_Reader[CollectionHeader]):
    def __init__(self, run: Path) -> None:
        super().__init__(run, CollectionHeader, COLLECTION_FORMAT, COLLECTION_VERSION)


def open_journal(run: Path) -> Journal | CollectionJournal:
    _, _, stamp = _first_line(run)
    return Journal(run) if stamp.format == FORMAT else CollectionJournal(run)


def _first_line(run: Path) -> tuple[Path, bytes, _Stamp]:
    path = run / FILE_NAME if run.is_dir() else run
    with path.open("rb") as file:
        line = file.readline(MAX_LINE_BYTES)
    try:
        stamp = msgspec.json.decode(line, type=_Stamp)
    except (ValueError, RecursionError):
        stamp = None
    if stamp is None or stamp.format not in (FORMAT, COLLECTION_FORMAT):
        raise InputError(f"{path}, line 1: this is not a Seahelm journal")
    return path, line, stamp
