"""Writes files for users, and replaces only the unedited output of the same source.

Outputs stay plain, so a hidden file beside them records each one's digest and what it was made
from. It moves and is copied with its folder.
"""

import fcntl
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from seahelm.core.errors import InputError
from seahelm.formats.atomic import staged

RECORDS_NAME = ".seahelm-outputs"

_BEFORE_RECORDS = re.compile(
    rb'(?:generator" content=|generator":|creator=)"Seahelm (0\.[0-3]\.\d)'
)
_OPENING_BYTES, _CHUNK_BYTES = 256, 2**20


class _Record(msgspec.Struct, frozen=True):
    version: Literal[1]
    name: str
    sha256: str
    source: str


class GrowingFile:
    """A source that is only ever appended to. It is the same as any that it began with."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:  # a restart drops a torn last line
            self.key = self._key(sum(len(line) for line in file if line.endswith(b"\n")))

    def began_with(self, key: str) -> bool:
        size, _, _ = key.partition(":")
        return key == self.key or (":" in key and size.isdecimal() and self._key(int(size)) == key)

    def _key(self, size: int) -> str:
        digest = hashlib.sha256()
        with self.path.open("rb") as file:
            while chunk := file.read(min(size - file.tell(), _CHUNK_BYTES)):
                digest.update(chunk)
        return f"{size}:{digest.hexdigest()}"


Source: TypeAlias = str | GrowingFile
"""What outputs were made from. Any text that tells one set of inputs from another will do."""


def write_outputs(
    files: Mapping[Path, bytes | Iterable[str]], source: Source, obsolete: Sequence[Path] = ()
) -> None:
    """All are in one folder. Each is checked, and is whole on the disk, before any is replaced.

    `obsolete` files are earlier output that the new would otherwise be mixed with.
    """
    (folder,) = {path.parent for path in files}
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, where a folder is needed; give another --out")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        partials = {path: held.enter_context(staged(path, _chunks(files[path]))) for path in files}
        digests = {path: _digest(partial) for path, partial in partials.items()}
        check_outputs([*files, *obsolete], source, digests)  # so that a refusal leaves no trace
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW
        records = held.enter_context(os.fdopen(os.open(folder / RECORDS_NAME, flags, 0o666), "ab"))
        fcntl.flock(records, fcntl.LOCK_EX)
        for path, aside in check_outputs([*files, *obsolete], source, digests).items():
            path.rename(aside)
        # The records come first, so that after a crash both the old files and the new are known.
        made = [_Record(1, _name(path), digests[path], _key(source)) for path in files]
        records.write(b"\n" + msgspec.json.Encoder().encode_lines(made))
        records.flush()
        os.fsync(records.fileno())
        for path, partial in partials.items():
            partial.replace(path)
        for path in set(obsolete) - set(files):
            path.unlink(missing_ok=True)


def check_outputs(
    paths: Iterable[Path], source: Source, new_digests: Mapping[Path, str] = {}
) -> dict[Path, Path]:
    """Raises `InputError` if any may not be replaced. Returns new names for those to be kept."""
    kept = {}
    for path in paths:
        if path.is_symlink() or (path.exists() and not path.is_file()):
            raise _refusal(path, "is a link, a folder or a device")
        if not path.exists() or not path.stat().st_size:
            continue
        if (digest := _digest(path)) == new_digests.get(path):
            continue
        records = [each for each in _records(path.parent) if each.name == _name(path)]
        if unedited := [each for each in records if each.sha256 == digest]:
            if not any(_is_same(source, each.source) for each in unedited):
                raise _refusal(path, "was made from another run, or from other inputs")
        elif records:
            raise _refusal(path, "has been changed since Seahelm wrote it")
        elif aside := _name_aside(path, source):
            kept[path] = aside
        else:
            raise _refusal(path, "exists, and is not recorded as an earlier copy of this output")
    return kept


def _name_aside(path: Path, source: Source) -> Path | None:
    """Seahelm kept no records up to 0.3.0, so nobody can tell if a run's own output was edited."""
    with path.open("rb") as file:
        found = _BEFORE_RECORDS.search(file.read(_OPENING_BYTES))
    if found and isinstance(source, GrowingFile) and path.parent.samefile(source.path.parent):
        aside = path.with_stem(f"{path.stem}-{found[1].decode()}")
        return None if os.path.lexists(aside) else aside
    return None


def _records(folder: Path) -> Iterator[_Record]:
    """A line that was torn vouches for nothing."""
    with suppress(FileNotFoundError):
        for line in (folder / RECORDS_NAME).read_bytes().splitlines():
            with suppress(ValueError):
                yield msgspec.json.decode(line, type=_Record)


def _is_same(source: Source, key: str) -> bool:
    return source.began_with(key) if isinstance(source, GrowingFile) else key == _key(source)


def _key(source: Source) -> str:
    if isinstance(source, GrowingFile):
        return source.key
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()


def _name(path: Path) -> str:
    """A file's name may not be valid Unicode."""
    return path.name.encode(errors="replace").decode()


def _chunks(content: bytes | Iterable[str]) -> Iterable[bytes]:
    if isinstance(content, bytes):
        return [content]
    return (text.encode(errors="replace") for text in content)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _refusal(path: Path, why: str) -> InputError:
    return InputError(f"{path} {why}, so nothing was written; move it, or give another --out")
