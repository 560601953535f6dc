"""A run's journal: a header line, then a line of JSON for each event and its reply."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.core.messages import Event, Reply
from seahelm.guidance.settings import TrackSettings

FILE_NAME = "journal.jsonl"
FORMAT = "seahelm-journal"
VERSION = 1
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


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One exchange. A line that was no event is kept as `unreadable`, in place of `event`.

    `truth` is the target's latitude and longitude, which only a simulated vehicle knows.
    """

    event: Event | None = None
    unreadable: str | None = None
    reply: Reply
    truth: tuple[float, float] | None = None


class Journal:
    """Reads a journal, given its path or its run's folder. Entries are streamed."""

    def __init__(self, run: Path) -> None:
        self.path = run / FILE_NAME if run.is_dir() else run
        with self.path.open("rb") as file:
            line = file.readline(MAX_LINE_BYTES)
        try:
            stamp = msgspec.json.decode(line, type=_Stamp)
        except (ValueError, RecursionError):
            stamp = None
        if stamp is None or stamp.format != FORMAT:
            raise InputError(f"{self.path}, line 1: this is not a Seahelm journal")
        if stamp.version != VERSION:
            raise InputError(
                f"{self.path}, line 1: the journal has format version {stamp.version}, "
                f"and this Seahelm reads version {VERSION}"
            )
        try:
            self.header = msgspec.json.decode(line, type=Header)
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
