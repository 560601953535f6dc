"""Teledyne Benthos ATM-900, which reports round-trip milliseconds."""

import re
from collections.abc import Iterator
from functools import partial

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.interface import Simulation
from seahelm.links.modems.dialect import Answered, Report, Transmitted, Unanswered
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver
from seahelm.links.registry import DeviceKind
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

ADDRESSES = range(255)

_PROMPTS = re.compile(r"^([a-z]*:?\d*> *)+")
"""Its settings choose which of the privilege level and the command's number it shows."""
_RANGE = re.compile(
    r"Range +(?P<own>\d{1,3}) +to +(?P<remote>\d{1,3}) *: *[\d.]+ m +"
    r"\(Round-trip +(?P<milliseconds>\d{1,6}(\.\d+)?) ms\).*"
)
PROMPT = "user:1>"
WAKING_S = 0.5
SIGNALS_S = 1.0
GIVES_UP_S = 7.5


class Benthos:
    """The metres that it prints rest on its own sound speed, so only the time is read."""

    patience_s = 12.0
    setup = (b"+++\r", b"@Verbose=3\r")
    """The CR makes the escape a harmless unknown command to a modem already in command mode.

    A less verbose modem does not say when it transmits.
    """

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


def emulator(sea: Simulation, options: ModemOptions) -> EmulatedModem:
    """An emulated Teledyne Benthos ATM-900, which starts on line, and with terse replies."""
    own, target = options.own_address or 0, target_address(options, ADDRESSES)
    taking_commands = verbose = False

    def answer(command: re.Match[str]) -> Iterator[Line]:
        nonlocal taking_commands, verbose
        if command[0] == "+++":
            yield 0.0, f"Command '+++' not found\r\n{PROMPT}" if taking_commands else PROMPT
            taking_commands = True
        elif taking_commands and command["level"]:
            verbose = command["level"] == "3"
            yield 0.0, f"Verbose         | {command['level']}\r\n{PROMPT}"
        elif taking_commands:
            if verbose:
                yield WAKING_S, "TX time:00:00:00.0000\r\n"
            yield outcome(int(command["address"]))

    def outcome(address: int) -> Line:
        time_s = one_way_s(sea, options) if address == target else None
        if time_s is None:
            return WAKING_S + GIVES_UP_S, f"Response Not Received\r\n{PROMPT}"
        return WAKING_S + 2 * time_s + SIGNALS_S, (
            f"Range {own} to {address} : {time_s * NOMINAL_SOUND_SPEED_MPS:.1f} m  "
            f"(Round-trip {2_000 * time_s:6.1f} ms) speed  0.0 m/s\r\n{PROMPT}"
        )

    return EmulatedModem(r"\+\+\+|@Verbose=(?P<level>\d)\r|ATR(?P<address>\d{1,3})\r", answer)


KIND = DeviceKind(partial(RangingDriver, Benthos), emulator)
