"""A user's text file, as lines."""

import io
from itertools import islice
from pathlib import Path

from seahelm.core.errors import InputError

MAX_BYTES = 64 * 2**20
MAX_LINES = 1_000_000


def read_lines(path: Path) -> list[str]:
    """Bytes that are not UTF-8 become a placeholder: they are mostly degree signs and remarks."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: a file may hold at most {MAX_BYTES // 2**20} MB; split it")
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")
    lines = list(islice(text, MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InputError(f"{path}: a file may hold at most {MAX_LINES:,} lines; split it")
    return lines
