"""Text from a vehicle, an operator or a file, on its way to a terminal."""

import re
from collections.abc import Iterable

from seahelm.core.errors import InputError

_STARTS_AN_ESCAPE = re.compile(r"[\x1b\x80-\x9f]")


def printable(text: str) -> str:
    """Control characters are spelled out, so that none can move the cursor or start a line."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def require_no_escapes(arguments: Iterable[str]) -> None:
    """Paths are printed as they were given, for scripts to read, so they cannot be spelled out."""
    for argument in filter(_STARTS_AN_ESCAPE.search, arguments):
        raise InputError(f"the argument {argument!a} holds a terminal's escape code")
