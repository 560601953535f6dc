"""Nanomodem v3 and Succorfish Delphis, which report one-way ticks."""

import re
from collections.abc import Iterator
from functools import partial

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.interface import Simulation
from seahelm.links.modems.dialect import Accepted, Answered, Refused, Report, Unanswered
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver
from seahelm.links.registry import DeviceKind

ADDRESSES = range(256)
TICK_S = 31.25e-6
MOST_TICKS = 99_999
SIGNALS_S = 0.2
GIVES_UP_S = 4.0


class Nanomodem:
    patience_s = 4.5
    """The modem itself gives up after about 4 s."""
    setup = ()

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


def emulator(sea: Simulation, options: ModemOptions) -> EmulatedModem:
    """An emulated Nanomodem v3."""
    target = target_address(options, ADDRESSES)

    def answer(command: re.Match[str]) -> Iterator[Line]:
        yield 0.0, f"{command[0]}\r\n"
        time_s = one_way_s(sea, options) if int(command[1]) == target else None
        if time_s is None or (ticks := round(time_s / TICK_S)) > MOST_TICKS:
            yield GIVES_UP_S, "#TO\r\n"
        else:
            yield 2 * time_s + SIGNALS_S, f"#R{command[1]}T{ticks:05d}\r\n"

    return EmulatedModem(r"\$P(\d{3})", answer)


KIND = DeviceKind(partial(RangingDriver, Nanomodem), emulator)
