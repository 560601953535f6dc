"""An emulated Teledyne Benthos ATM-900, which starts on line and must be escaped from."""

import re
from collections.abc import Iterator

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.sea import Sea
from seahelm.links.modems.benthos import ADDRESSES
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.options import target_address
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

PROMPT = "user:1>"
WAKING_S = 0.5
SIGNALS_S = 1.0
GIVES_UP_S = 7.5


def far_end(sea: Sea, options: ModemOptions) -> EmulatedModem:
    own, target = options.own_address or 0, target_address(options, ADDRESSES)
    taking_commands = False

    def answer(command: re.Match[str]) -> Iterator[Line]:
        nonlocal taking_commands
        if command[0] == "+++":
            yield 0.0, f"Command '+++' not found\r\n{PROMPT}" if taking_commands else PROMPT
            taking_commands = True
        elif taking_commands:
            yield WAKING_S, "TX time:00:00:00.0000\r\n"
            yield outcome(int(command[1]))

    def outcome(address: int) -> Line:
        time_s = one_way_s(sea, options) if address == target else None
        if time_s is None:
            return WAKING_S + GIVES_UP_S, f"Response Not Received\r\n{PROMPT}"
        return WAKING_S + 2 * time_s + SIGNALS_S, (
            f"Range {own} to {address} : {time_s * NOMINAL_SOUND_SPEED_MPS:.1f} m  "
            f"(Round-trip {2_000 * time_s:6.1f} ms) speed  0.0 m/s\r\n{PROMPT}"
        )

    return EmulatedModem(r"\+\+\+|ATR(\d{1,3})\r", answer)
