"""EvoLogics S2C, which times an acknowledged instant message in one-way microseconds."""

import re

from seahelm.links.devices import ModemOptions
from seahelm.links.modems.dialect import (
    Accepted,
    Delivered,
    Queried,
    Refused,
    Report,
    Unanswered,
)
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver

ADDRESSES = range(1, 255)
"""255 is the broadcast, which nobody acknowledges."""
VARIANTS = ("data", "p0", "cr")

_WRAPPED = re.compile(r"\+\+\+AT[^:]{0,20}:(?P<length>\d{1,4}):(?P<body>.*)")


class EvoLogics:
    """`+data` is for data mode, and `+p0` for firmware that wants a protocol id."""

    patience_s = 10.0
    """The modem retries by itself before it reports a failure."""
    escape = b""

    def __init__(self, options: ModemOptions) -> None:
        require_variants(options, *VARIANTS)
        self._address = target_address(options, ADDRESSES)
        self._data_mode = "data" in options.variants
        prefix, end = "+++" if self._data_mode else "", command_end(options)
        protocol = "p0," if "p0" in options.variants else ""
        self.ping = f"{prefix}AT*SENDIM,{protocol}1,{self._address},ack,-{end}".encode()
        self._query = f"{prefix}AT?T{end}".encode()

    def read(self, line: str) -> Report | None:
        body = _unwrapped(line) if self._data_mode else line
        if body == "OK":
            return Accepted()
        if body.startswith(("ERROR ", "BUSY ")):
            return Refused(body)
        if body == f"DELIVEREDIM,{self._address}":
            return Delivered(self._query)
        if body in (f"FAILEDIM,{self._address}", f"CANCELEDIM,{self._address}"):
            return Unanswered()
        return Queried(int(body) / 1e6) if re.fullmatch(r"\d{1,8}", body) else None


def command_end(options: ModemOptions) -> str:
    """LF on the modem's own TCP port. `+cr` is for a serial modem behind a TCP converter."""
    return "\n" if options.port.startswith("socket://") and "cr" not in options.variants else "\r"


def driver(options: ModemOptions) -> RangingDriver:
    return RangingDriver(EvoLogics(options), options)


def _unwrapped(line: str) -> str:
    """In data mode, whatever is not wrapped with its length is somebody's data."""
    wrapped = _WRAPPED.search(line)
    return wrapped["body"] if wrapped and len(wrapped["body"]) == int(wrapped["length"]) else ""
