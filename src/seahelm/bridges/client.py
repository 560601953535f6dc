"""The vehicle's end of the line protocol."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

FIRST_REPLY_S = 120.0
"""Long enough for a small computer to start Seahelm. Nothing is being steered yet."""
REPLY_S = 5.0
CLOSING_S = 10.0


class GuidanceLostError(Exception):
    """Seahelm has ended, hangs, or does not speak the protocol."""


class GuidanceProcess:
    """Seahelm as a child process. It is of no further use after a `GuidanceLostError`."""

    def __init__(self, command: Sequence[str], reply_s: float = REPLY_S) -> None:
        # Its own session keeps Ctrl-C from ending it before the vehicle has been told to hold.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._reply_s, self._patience_s = reply_s, FIRST_REPLY_S
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._read, daemon=True).start()

    def ask(self, event: dict[str, Any]) -> dict[str, Any]:
        assert self._process.stdin
        try:
            self._process.stdin.write(json.dumps(event).encode() + b"\n")
            self._process.stdin.flush()
            reply: dict[str, Any] = json.loads(self._lines.get(timeout=self._patience_s))
        except Empty:
            raise GuidanceLostError(f"seahelm gave no reply in {self._patience_s:g} s") from None
        except (OSError, ValueError):
            raise GuidanceLostError("seahelm has ended, or wrote what is no reply") from None
        self._patience_s = self._reply_s
        return reply

    def require_alive(self) -> None:
        if self._process.poll() is not None:
            raise GuidanceLostError(f"seahelm has ended with status {self._process.returncode}")

    def close(self) -> None:
        """The end of input ends the run, and Seahelm prints its result."""
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(CLOSING_S)
        self._process.kill()
        self._process.wait()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            for line in replies:
                self._lines.put(line)
        self._lines.put(b"")
