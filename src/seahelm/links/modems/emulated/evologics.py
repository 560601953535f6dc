"""An emulated EvoLogics S2C, in the mode that the options name. It takes either line end."""

import re
from collections.abc import Iterator

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.sea import Sea
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.evologics import ADDRESSES
from seahelm.links.modems.options import target_address

SIGNALS_S = 0.3
GIVES_UP_S = 4.0


def far_end(sea: Sea, options: ModemOptions) -> EmulatedModem:
    target, data_mode = target_address(options, ADDRESSES), "data" in options.variants
    last_microseconds = 0

    def said(body: str, request: str = "") -> str:
        return f"+++AT{request}:{len(body)}:{body}\r\n" if data_mode else f"{body}\r\n"

    def answer(command: re.Match[str]) -> Iterator[Line]:
        nonlocal last_microseconds
        if command["request"] == "?T":
            yield 0.0, said(str(last_microseconds), "?T")
            return
        if bool(command["protocol"]) != ("p0" in options.variants):
            yield 0.0, said("ERROR WRONG FORMAT", "*SENDIM")
            return
        yield 0.0, said("OK", "*SENDIM")
        address = int(command["address"])
        time_s = one_way_s(sea, options) if address == target else None
        if time_s is None:
            yield GIVES_UP_S, said(f"FAILEDIM,{address}")
        else:
            last_microseconds = round(time_s * 1e6)
            yield 2 * time_s + SIGNALS_S, said(f"DELIVEREDIM,{address}")

    escape = r"\+\+\+" if data_mode else ""
    message = r"\*SENDIM,(?P<protocol>p0,)?1,(?P<address>\d{1,3}),ack,."
    return EmulatedModem(rf"{escape}AT(?P<request>\?T|{message})[\r\n]", answer)
