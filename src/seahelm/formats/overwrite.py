"""A guard against a mistyped --out."""

from pathlib import Path

from seahelm.core.errors import InputError

_OPENING_BYTES = 256


def require_replaceable(path: Path, mark: str) -> None:
    """Refuse a file that holds anything but earlier output of the kind that opens with `mark`."""
    if not path.is_file():
        return
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    if opening and mark.encode() not in opening:
        raise InputError(
            f"{path} exists and is not an earlier copy of this output; "
            "move it, or give another --out"
        )
