"""Text from a vehicle, an operator or a file, on its way to a terminal."""

import re
from collections.abc import Iterable

from seahelm.bridges.text import printable
from seahelm.core.errors import InputError

__all__ = ["printable", "printable_lines", "require_no_escapes"]

_STARTS_AN_ESCAPE = re.compile(r"[\x1b\x80-\x9f]")


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def require_no_escapes(arguments: Iterable[str]) -> None:
    """Paths are printed as they were given, for scripts to read, so they cannot be spelled out."""
    for argument in filter(_STARTS_AN_ESCAPE.search, arguments):
        raise InputError(f"the argument {argument!a} holds a terminal's escape code")
