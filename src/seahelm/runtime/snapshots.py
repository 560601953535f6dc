"""Guidance's state written down now and then, so that a restart replays only what came after."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from seahelm.formats.atomic import write_atomically
from seahelm.runtime.state_codec import decode_state, encode_state

FILE_NAMES = "snapshot-a.msgpack", "snapshot-b.msgpack"
"""Written in turn, so that the earlier one is still there if the later is of no use."""
FORMAT, VERSION = "seahelm-snapshot", 1
EVERY_ENTRIES = 250
MAX_BYTES = 256 * 2**20
TIED_BYTES = 4_096


class Snapshot(NamedTuple):
    """The state, and the run's time, after the first `offset` bytes of the journal."""

    offset: int = 0
    state: Any = None
    time: float = 0.0


class _Stored(Struct):
    """`sha256` is of the journal's header, its last bytes before `offset`, and `content`."""

    format: str
    version: int
    offset: int
    sha256: str
    content: bytes


def read_snapshot(journal: Path) -> Snapshot:
    """The latest that is whole and belongs to the journal. With none, the start of the run."""
    found = [Snapshot()]
    for name in FILE_NAMES:
        with suppress(OSError, ValueError), journal.with_name(name).open("rb") as file:
            stored = msgspec.msgpack.decode(file.read(MAX_BYTES), type=_Stored)
            if stored == _stored(journal, stored.offset, stored.content):
                found.append(Snapshot(stored.offset, *decode_state(stored.content)))
    return max(found, key=lambda snapshot: snapshot.offset)


class SnapshotWriter:
    """It writes in a thread, which is safe because a step never changes an earlier state."""

    def __init__(self, journal: Path, at_once: bool) -> None:
        self.trouble: str | None = None
        self._journal, self._written = journal, 0
        self._entries_left = 0 if at_once else EVERY_ENTRIES
        self._thread: Thread | None = None

    def offer(self, snapshot: Snapshot) -> None:
        """After every entry. Only some are written."""
        self._entries_left -= 1
        if self._entries_left <= 0 and not (self._thread and self._thread.is_alive()):
            self._entries_left = EVERY_ENTRIES
            self._thread = Thread(target=self._write, args=(snapshot,), daemon=True)
            self._thread.start()

    def close(self) -> None:
        if self._thread:
            self._thread.join()

    def _write(self, snapshot: Snapshot) -> None:
        path = self._journal.with_name(FILE_NAMES[self._written % len(FILE_NAMES)])
        try:
            stored = _stored(self._journal, snapshot.offset, encode_state(snapshot[1:]))
            with self._journal.open("rb") as file:
                os.fsync(file.fileno())  # so that a power cut leaves no hole before the offset
            write_atomically(path, msgspec.msgpack.encode(stored))
        except (OSError, TypeError, ValueError, RecursionError) as error:
            self.trouble = f"no snapshot can be written, so a restart will be slow: {error}"
        else:
            self.trouble, self._written = None, self._written + 1


def _stored(journal: Path, offset: int, content: bytes) -> _Stored:
    with journal.open("rb") as file:
        header, start = file.readline(), max(offset - TIED_BYTES, 0)
        if not len(header) <= offset <= os.fstat(file.fileno()).st_size:
            raise ValueError("the journal has not got so far")
        file.seek(start)
        sha256 = hashlib.sha256(header + file.read(offset - start) + content).hexdigest()
    return _Stored(FORMAT, VERSION, offset, sha256, content)
