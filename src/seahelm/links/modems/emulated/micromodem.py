"""An emulated WHOI Micromodem, which says nothing when a ping goes unanswered."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.sea import Sea
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.micromodem import ADDRESSES
from seahelm.links.modems.options import target_address
from seahelm.links.nmea.sentence import frame, parse

SIGNALS_S = 1.0


def far_end(sea: Sea, options: ModemOptions) -> EmulatedModem:
    target = target_address(options, ADDRESSES)

    def answer(command: re.Match[str]) -> Iterator[Line]:
        date = f"{datetime.fromtimestamp(sea.now_s, UTC):%Y-%m-%dT%H:%M:%SZ}"
        match parse(command[1]):
            case "CC", "MPC", [own, remote]:
                reply, rest = "CAMPR", ""
            case "CC", "CMD", ["PNG", own, remote, _, _] if "fw3" not in options.variants:
                reply, rest = f"CACMD,{date},PNR", ",20.0,20.0,0,0,0"
            case "CC", "CMD", ["PNG", own, remote, _, _, _] if "fw3" in options.variants:
                reply, rest = f"CACMR,PNR,{date}", ",20.0,20.0,0,0,0"
            case _:
                yield 0.0, frame("CAERR,000000,NMEA,12,Unknown command").decode()
                return
        yield 0.0, frame(f"CA{command[2]}").decode()
        if remote == str(target) and (time_s := one_way_s(sea, options)) is not None:
            sentence = frame(f"{reply},{remote},{own},{time_s:.4f}{rest}")
            yield 2 * time_s + SIGNALS_S, sentence.decode()

    return EmulatedModem(r"(\$CC([ -#%-)+-~]{1,80})\*\w\w)\r\n", answer)
