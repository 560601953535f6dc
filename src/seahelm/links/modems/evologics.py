"""EvoLogics S2C, which times an acknowledged instant message in one-way microseconds."""

import re
from collections.abc import Iterator
from functools import partial

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.interface import Simulation
from seahelm.links.modems.dialect import (
    Accepted,
    Delivered,
    Queried,
    Refused,
    Report,
    Unanswered,
)
from seahelm.links.modems.emulated_modem import EmulatedModem, Line, one_way_s
from seahelm.links.modems.options import require_variants, target_address
from seahelm.links.modems.ranging import RangingDriver
from seahelm.links.registry import DeviceKind

ADDRESSES = range(1, 255)
"""255 is the broadcast, which nobody acknowledges."""
VARIANTS = ("data", "p0", "cr")

_WRAPPED = re.compile(r"\+\+\+AT[^:]{0,20}:(?P<length>\d{1,4}):(?P<body>.*)")
SIGNALS_S = 0.3
GIVES_UP_S = 4.0


class EvoLogics:
    """Uses command mode, or with `+data` data mode. `+p0` is for firmware that wants a protocol id.

    The modem may wake in either mode. In command mode, `+++ATC` is only a harmless error.
    """

    patience_s = 10.0
    """The modem retries by itself before it reports a failure."""

    def __init__(self, options: ModemOptions) -> None:
        require_variants(options, *VARIANTS)
        self._address = target_address(options, ADDRESSES)
        self._data_mode = "data" in options.variants
        prefix, end = "+++" if self._data_mode else "", command_end(options)
        protocol = "p0," if "p0" in options.variants else ""
        commands = ("+++ATC", "ATO") if self._data_mode else ("+++ATC",)
        self.setup = tuple(f"{command}{end}".encode() for command in commands)
        self.ping = f"{prefix}AT*SENDIM,{protocol}1,{self._address},ack,-{end}".encode()
        self._query = f"{prefix}AT?T{end}".encode()

    def read(self, line: str) -> Report | None:
        body = _unwrapped(line) if self._data_mode else line
        if body == "OK":
            return Accepted()
        if body.startswith(("ERROR ", "BUSY ")):
            return Refused(body)
        if body == f"DELIVEREDIM,{self._address}":
            return Delivered(self._query)
        if body in (f"FAILEDIM,{self._address}", f"CANCELEDIM,{self._address}"):
            return Unanswered()
        return Queried(int(body) / 1e6) if re.fullmatch(r"\d{1,8}", body) else None


def command_end(options: ModemOptions) -> str:
    """LF on the modem's own TCP port. `+cr` is for a serial modem behind a TCP converter."""
    return "\n" if options.port.startswith("socket://") and "cr" not in options.variants else "\r"


def _unwrapped(line: str) -> str:
    """In data mode, whatever is not wrapped with its length is somebody's data."""
    wrapped = _WRAPPED.search(line)
    return wrapped["body"] if wrapped and len(wrapped["body"]) == int(wrapped["length"]) else ""


def emulator(sea: Simulation, options: ModemOptions) -> EmulatedModem:
    """An emulated EvoLogics S2C, which wakes in data mode. It takes either line end."""
    target, data_mode = target_address(options, ADDRESSES), True
    last_microseconds = 0

    def said(body: str, request: str = "") -> str:
        return f"+++AT{request}:{len(body)}:{body}\r\n" if data_mode else f"{body}\r\n"

    def answer(command: re.Match[str]) -> Iterator[Line]:
        nonlocal last_microseconds, data_mode
        if bool(command["escape"]) != data_mode:
            # In data mode, what has no escape is data for the far modem.
            yield from [] if data_mode else [(0.0, said("ERROR WRONG FORMAT"))]
            return
        if command["request"] in ("C", "O"):
            data_mode = command["request"] == "O"
            yield from [] if data_mode else [(0.0, said("OK"))]
            return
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

    message = r"\*SENDIM,(?P<protocol>p0,)?1,(?P<address>\d{1,3}),ack,."
    return EmulatedModem(rf"(?P<escape>\+\+\+)?AT(?P<request>C|O|\?T|{message})[\r\n]", answer)


KIND = DeviceKind(partial(RangingDriver, EvoLogics), emulator, baud=19_200)
