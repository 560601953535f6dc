"""WHOI Micromodem, which reports one-way seconds in NMEA framing."""

from seahelm.core.errors import InputError
from seahelm.links.devices import ModemOptions
from seahelm.links.modems.dialect import Accepted, Answered, Refused, Report
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver
from seahelm.links.nmea.sentence import frame, parse, read_number

ADDRESSES = range(128)
USUAL_OWN_ADDRESS = 1
LONGEST_S = 1_000.0


class Micromodem:
    """Sends the mini-packet ping, or with `+fw2` or `+fw3` that firmware's newer one."""

    patience_s = 8.0
    """The modem never says that it has given up."""
    escape = b""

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


def driver(options: ModemOptions) -> RangingDriver:
    return RangingDriver(Micromodem(options), options)
