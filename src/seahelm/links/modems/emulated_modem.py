"""What every emulated modem shares: commands found in a stream, and lines that come out later.

Each make's delays are plausible, not measured.
"""

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.interface import Simulation
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

LONGEST_COMMAND = 256

Line: TypeAlias = tuple[float, str]
"""A delay in seconds, and the text that follows it."""


class EmulatedModem:
    """Answers each match of `command`. Like a real modem, it takes one ping at a time."""

    def __init__(self, command: str, answer: Callable[[re.Match[str]], Iterable[Line]]) -> None:
        self._command, self._answer = re.compile(command, re.ASCII), answer
        self._unread = ""
        self._due: list[Line] = []

    def receive(self, data: bytes, now_s: float) -> None:
        self._unread += data.decode("latin-1")
        while command := self._command.search(self._unread):
            self._unread = self._unread[command.end() :]
            if not self._due:
                self._due = [(now_s + delay_s, text) for delay_s, text in self._answer(command)]
        self._unread = self._unread[-LONGEST_COMMAND:]

    def transmit(self, now_s: float) -> bytes:
        text = "".join(text for due_s, text in self._due if due_s <= now_s)
        self._due = [(due_s, text) for due_s, text in self._due if due_s > now_s]
        return text.encode("ascii")


def one_way_s(sea: Simulation, options: ModemOptions) -> float | None:
    """Half the round trip of a ping sent now, with the stated turn-around in it."""
    range_m = sea.range_m()
    if range_m is None:
        return None
    return range_m / NOMINAL_SOUND_SPEED_MPS + options.turnaround_s / 2
