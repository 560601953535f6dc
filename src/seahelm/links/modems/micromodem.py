"""WHOI Micromodem, which reports one-way seconds in NMEA framing."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from seahelm.core.errors import InputError
from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.interface import Simulation
from seahelm.links.modems.dialect import Accepted, Answered, Refused, Report
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver
from seahelm.links.nmea.sentence import frame, parse, read_number
from seahelm.links.registry import DeviceKind

ADDRESSES = range(128)
USUAL_OWN_ADDRESS = 1
LONGEST_S = 1_000.0
SIGNALS_S = 1.0


class Micromodem:
    """Sends the mini-packet ping, or with `+fw2` or `+fw3` that firmware's newer one."""

    patience_s = 8.0
    """The modem never says that it has given up."""
    setup = ()

    def __init__(self, options: ModemOptions) -> None:
        require_variants(options, "fw2", "fw3")
        if len(options.variants) > 1:
            raise InputError("--modem: give +fw2 or +fw3, not both")
        self._own = USUAL_OWN_ADDRESS if options.own_address is None else options.own_address
        self._remote = target_address(options._replace(own_address=self._own), ADDRESSES)
        route = f"{self._own},{self._remote}"
        if options.variants:
            empty_payload = "," if "fw3" in options.variants else ""
            self.ping = frame(f"CCCMD,PNG,{route},1,0{empty_payload}")
            self._acknowledgement = "$CACMD,PNG,"
        else:
            self.ping = frame(f"CCMPC,{route}")
            self._acknowledgement = f"$CAMPC,{route},"

    def read(self, line: str) -> Report | None:
        # An acknowledgement carries no measurement, so it may go without a checksum.
        if f"{line.partition('*')[0]},".startswith(self._acknowledgement):
            return Accepted()
        match parse(line):
            case (
                ("CA", "MPR", [source, destination, seconds, *_])
                | ("CA", "CMD", [_, "PNR", source, destination, seconds, *_])
                | ("CA", "CMR", ["PNR", _, source, destination, seconds, *_])
            ):
                return self._answer(source, destination, seconds)
            case "CA", "ERR", _:
                return Refused(line)
        return None

    def _answer(self, source: str, destination: str, seconds: str) -> Answered | None:
        """The modem also reports answers to other modems' pings, with no time."""
        try:
            ours = (int(source), int(destination)) == (self._remote, self._own)
            # WHOI's own driver takes the time's absolute value.
            return Answered(abs(read_number(seconds, -LONGEST_S, LONGEST_S))) if ours else None
        except ValueError:
            return None


def emulator(sea: Simulation, options: ModemOptions) -> EmulatedModem:
    """An emulated WHOI Micromodem, which says nothing when a ping goes unanswered."""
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


KIND = DeviceKind(partial(RangingDriver, Micromodem), emulator, baud=19_200)
