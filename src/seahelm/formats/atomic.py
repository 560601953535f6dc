"""Replacing a file so that a crash or a full disk leaves either the old one or the new, whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, content: bytes) -> None:
    """For Seahelm's own state. What a user may keep or edit goes through `write_outputs`."""
    with staged(path, [content]) as partial:
        partial.replace(path)


@contextmanager
def staged(path: Path, chunks: Iterable[bytes]) -> Iterator[Path]:
    """A file on the disk beside `path`, which is removed unless it has been moved."""
    partial = path.with_name(f".seahelm-{uuid4().hex}.partial")
    try:
        try:
            with partial.open("xb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        yield partial
    finally:
        partial.unlink(missing_ok=True)
