"""Ports that open again by themselves, and never keep guidance waiting."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Protocol
from urllib.parse import urlsplit

from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra

RETRY_S = 1.0
WRITE_S = 0.1
"""Not zero: with that, pyserial spins for as long as the far end is not reading."""
MOST_BYTES_A_READ = 4096
"""Far more than a real device sends between two reads, and little enough to parse at once."""


class Stream(Protocol):
    """An open connection that does not block, and raises `OSError` once it is broken."""

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> object: ...

    def close(self) -> None: ...


class ReconnectingPort:
    """The first attempt is made at once. Later ones, which can take seconds, run in a thread."""

    def __init__(self, connect: Callable[[], Stream]) -> None:
        self.trouble: str | None = None
        self.openings = 0
        self._connect = connect
        self._stream: Stream | None = None
        self._broken: Stream | None = None
        self._fresh: Stream | None = None
        self._attempt: Thread | None = None
        self._retry_s = -float("inf")
        self._reopen()
        self._adopt()

    def read(self, now_s: float) -> bytes:
        if self._stream is None:
            self._retry(now_s)
            return b""
        try:
            return self._stream.read(MOST_BYTES_A_READ)
        except OSError as error:
            self._drop(error)
            return b""

    def write(self, data: bytes) -> None:
        if self._stream is not None and data:
            try:
                self._stream.write(data)
            except OSError as error:
                self._drop(error)

    def close(self) -> None:
        if self._attempt:
            self._attempt.join()
        for stream in filter(None, (self._stream, self._broken, self._fresh)):
            with suppress(OSError):
                stream.close()
        self._stream = self._broken = self._fresh = None

    def _drop(self, error: OSError) -> None:
        self._broken, self._stream, self.trouble = self._stream, None, str(error)

    def _retry(self, now_s: float) -> None:
        if self._attempt and self._attempt.is_alive():
            return
        self._adopt()
        if self._stream is None and now_s >= self._retry_s:
            self._retry_s = now_s + RETRY_S
            self._attempt = Thread(target=self._reopen, daemon=True)
            self._attempt.start()

    def _reopen(self) -> None:
        broken, self._broken = self._broken, None
        try:
            if broken:
                broken.close()
            self._fresh = self._connect()
        except OSError as error:
            self.trouble = str(error)

    def _adopt(self) -> None:
        if self._fresh:
            self._stream, self._fresh, self.trouble = self._fresh, None, None
            self.openings += 1


def serial_port(address: str, baud: int) -> ReconnectingPort:
    """A device or URL as pyserial spells it. `ADDRESS,BAUD` overrides the usual rate."""
    require_extra("serial")
    import serial

    url, _, stated_baud = address.partition(",")
    try:
        if url.startswith("socket://") and not urlsplit(url).port:
            raise ValueError("expected socket://HOST:PORT")
        return ReconnectingPort(
            lambda: serial.serial_for_url(
                url, int(stated_baud or baud), timeout=0, write_timeout=WRITE_S, exclusive=True
            )
        )
    except ValueError as error:
        raise InputError(f"{address}: {error}") from None
