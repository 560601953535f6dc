"""Teledyne Benthos ATM-900, which reports round-trip milliseconds."""

import re

from seahelm.links.devices import ModemOptions
from seahelm.links.modems.dialect import Answered, Report, Transmitted, Unanswered
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver

ADDRESSES = range(255)

_PROMPTS = re.compile(r"^(user:\d+> *)+")
_RANGE = re.compile(
    r"Range +(?P<own>\d{1,3}) +to +(?P<remote>\d{1,3}) *: *[\d.]+ m +"
    r"\(Round-trip +(?P<milliseconds>\d{1,6}(\.\d+)?) ms\).*"
)


class Benthos:
    """The metres that it prints rest on its own sound speed, so only the time is read."""

    patience_s = 12.0
    escape = b"+++\r"
    """The CR makes this a harmless unknown command to a modem already in command mode."""

    def __init__(self, options: ModemOptions) -> None:
        require_variants(options)
        self._own, self._remote = options.own_address, target_address(options, ADDRESSES)
        self.ping = f"ATR{self._remote}\r".encode()

    def read(self, line: str) -> Report | None:
        # A prompt has no line end, so it comes at the front of whatever follows.
        line = _PROMPTS.sub("", line.strip())
        if line.lower().startswith("tx time"):
            return Transmitted()
        if line.lower() == "response not received":
            return Unanswered()
        answer = _RANGE.fullmatch(line)
        if answer and int(answer["remote"]) == self._remote and self._is_us(int(answer["own"])):
            return Answered(float(answer["milliseconds"]) / 2_000)
        return None

    def _is_us(self, address: int) -> bool:
        return self._own in (None, address)


def driver(options: ModemOptions) -> RangingDriver:
    return RangingDriver(Benthos(options), options)
