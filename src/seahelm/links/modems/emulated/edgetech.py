"""An emulated EdgeTech 8011M, which its operator has set to range at the mission's interval."""

import math

from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.sea import Sea
from seahelm.links.modems.edgetech import stated_frequencies
from seahelm.links.modems.emulated_modem import one_way_s

USUAL_KHZ = (11.0, 12.0)
GATE_S = 3.5


class EmulatedDeckBox:
    def __init__(self, sea: Sea, options: ModemOptions) -> None:
        self._sea, self._options = sea, options
        self._transmit_khz, self._receive_khz = stated_frequencies(options.target) or USUAL_KHZ
        self._line = ""
        self._pinged_s = self._due_s = -math.inf

    def receive(self, data: bytes, now_s: float) -> None:
        pass

    def transmit(self, now_s: float) -> bytes:
        if now_s < self._due_s:
            return b""
        line, self._line = self._line, ""
        if not line and now_s - self._pinged_s >= self._sea.settings.ping_interval:
            self._ping(now_s)
        return line.encode("ascii")

    def _ping(self, now_s: float) -> None:
        time_s = one_way_s(self._sea, self._options)
        shown = "--.---" if time_s is None else f"{2 * time_s:06.3f}"
        self._pinged_s, self._due_s = now_s, now_s + (GATE_S if time_s is None else 2 * time_s)
        self._line = (
            f"RNG: TX = {self._transmit_khz} RX = {self._receive_khz} time = {shown} Sec.\r\n"
        )
