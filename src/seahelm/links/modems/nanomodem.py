"""Nanomodem v3 and Succorfish Delphis, which report one-way ticks."""

import re

from seahelm.links.devices import ModemOptions
from seahelm.links.modems.dialect import Accepted, Answered, Refused, Report, Unanswered
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver

ADDRESSES = range(256)
TICK_S = 31.25e-6


class Nanomodem:
    patience_s = 4.5
    """The modem itself gives up after about 4 s."""
    escape = b""

    def __init__(self, options: ModemOptions) -> None:
        require_variants(options)
        self._address = f"{target_address(options, ADDRESSES):03d}"
        self.ping = f"$P{self._address}".encode()

    def read(self, line: str) -> Report | None:
        if line == f"$P{self._address}":
            return Accepted()
        if answer := re.fullmatch(rf"#R{self._address}T(\d{{5}})", line):
            return Answered(int(answer[1]) * TICK_S)
        if line == "#TO":
            return Unanswered()
        return Refused(line) if line == "E" else None


def driver(options: ModemOptions) -> RangingDriver:
    return RangingDriver(Nanomodem(options), options)
