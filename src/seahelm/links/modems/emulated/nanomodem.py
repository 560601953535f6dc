"""An emulated Nanomodem v3."""

import re
from collections.abc import Iterator

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.sea import Sea
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.nanomodem import ADDRESSES
from seahelm.links.modems.options import target_address

TICKS_A_SECOND = 32_000
MOST_TICKS = 99_999
SIGNALS_S = 0.2
GIVES_UP_S = 4.0


def far_end(sea: Sea, options: ModemOptions) -> EmulatedModem:
    target = target_address(options, ADDRESSES)

    def answer(command: re.Match[str]) -> Iterator[Line]:
        yield 0.0, f"{command[0]}\r\n"
        time_s = one_way_s(sea, options) if int(command[1]) == target else None
        if time_s is None or (ticks := round(time_s * TICKS_A_SECOND)) > MOST_TICKS:
            yield GIVES_UP_S, "#TO\r\n"
        else:
            yield 2 * time_s + SIGNALS_S, f"#R{command[1]}T{ticks:05d}\r\n"

    return EmulatedModem(r"\$P(\d{3})", answer)
