"""Lines of text from a port that may deliver anything, in pieces of any size."""

import math
import re

MAX_LINE_BYTES = 4096
MAX_LINES_A_SECOND = 1000
COMPLAINT_S = 10.0
"""How long a refusal stays on show."""

_LINE_END = re.compile(rb"[\r\n]+")


class LineReader:
    """Drops lines that are too long or come too fast, and says so in `trouble`."""

    def __init__(self) -> None:
        self.trouble: str | None = None
        self._partial = b""
        self._second_began_s = self._complained_s = -math.inf
        self._lines_this_second = 0

    def read(self, data: bytes, now_s: float) -> list[str]:
        """The lines that `data` completes. A byte that is not ASCII becomes U+FFFD."""
        if now_s - self._complained_s > COMPLAINT_S:
            self.trouble = None
        *whole, partial = _LINE_END.split(self._partial + data)
        # One byte over the limit is enough to refuse the line once it ends.
        self._partial = partial[: MAX_LINE_BYTES + 1]
        if any(len(line) > MAX_LINE_BYTES for line in (*whole, partial)):
            self._complain(f"a line is over {MAX_LINE_BYTES} bytes; is the baud rate right?", now_s)
        lines = self._within_rate(
            [line for line in whole if 0 < len(line) <= MAX_LINE_BYTES], now_s
        )
        return [line.decode("ascii", errors="replace") for line in lines]

    def drop_partial(self) -> None:
        self._partial = b""

    def _within_rate(self, lines: list[bytes], now_s: float) -> list[bytes]:
        if now_s - self._second_began_s >= 1:
            self._second_began_s, self._lines_this_second = now_s, 0
        allowed = lines[: MAX_LINES_A_SECOND - self._lines_this_second]
        self._lines_this_second += len(allowed)
        if len(allowed) < len(lines):
            self._complain(f"over {MAX_LINES_A_SECOND} lines a second; the rest are dropped", now_s)
        return allowed

    def _complain(self, trouble: str, now_s: float) -> None:
        self.trouble, self._complained_s = trouble, now_s
