"""Takes what a crash or a power cut damaged out of a journal, so that the run can go on."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

import msgspec

from seahelm.core.errors import InputError
from seahelm.formats.atomic import write_atomically
from seahelm.runtime.journal import MAX_LINE_BYTES, Entry

_decoder = msgspec.json.Decoder(Entry)


def set_aside_damage(journal: Path, start: int) -> Path | None:
    """Looks from the byte `start` on, and moves all from the first bad line into a new file.

    Whole entries among that stay in the journal too: one may be an order. Returns the new file.
    """
    with journal.open("r+b") as file:
        if not file.readline(MAX_LINE_BYTES).endswith(b"\n"):
            raise InputError(f"{journal}, line 1: the header is cut short")
        offset = file.seek(max(start, file.tell()))
        for line in _lines(file):
            if not _is_whole(line):
                break
            offset += len(line)
        file.seek(offset)
        if not (tail := file.read()):
            return None
        whole = b"".join(line for line in tail.splitlines(keepends=True) if _is_whole(line))
        names = (journal.with_name(f"damaged-{number}.bin") for number in count(1))
        aside = next(path for path in names if not path.exists())
        # A full disk is the usual cause of a torn line, and must not bar the restart for its sake.
        with suppress(OSError) if b"\n" not in tail else nullcontext():
            write_atomically(aside, tail)
        file.seek(offset)
        file.write(whole)
        file.truncate()
    return aside if aside.exists() else None


def _lines(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.readline(MAX_LINE_BYTES), b"")


def _is_whole(line: bytes) -> bool:
    try:
        return line.endswith(b"\n") and bool(line.isspace() or _decoder.decode(line))
    except (ValueError, RecursionError):
        return False
