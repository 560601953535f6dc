"""The line protocol: one JSON event a line in, one JSON reply a line out."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from select import select
from types import UnionType
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from seahelm.core.messages import FIRST_BOAT, Command, Event, Reply, TrackEvent
from seahelm.links.interface import Idle, Link, Unreadable

MAX_LINE_BYTES = 65_536
QUOTED_CHARACTERS = 500
IDLE_S = 0.05

_decoder = cache(msgspec.json.Decoder)


def read_standard_input() -> bytes | None:
    return os.read(0, MAX_LINE_BYTES) if select([0], [], [], IDLE_S)[0] else None


class StdioLink(Link):
    """`read` gives bytes, or None if none came for a moment. `kinds` are the mission's events."""

    def __init__(
        self,
        read: Callable[[], bytes | None],
        sink: BinaryIO,
        kinds: UnionType = TrackEvent,
        boats: Sequence[str] = (FIRST_BOAT,),
    ) -> None:
        self._read, self._sink, self._kinds, self._boats = read, sink, kinds, boats
        self._undelivered: dict[str, Command] = {}

    def events(self, idle: Idle = bool) -> Iterator[Event | Unreadable]:
        partial = b""
        while (data := self._read()) or (data is None and not idle()):
            *lines, partial = (partial + (data or b"")).split(b"\n")
            partial = partial[:MAX_LINE_BYTES]  # enough to refuse the line once it ends
            yield from (parse(line, self._kinds) for line in lines)
        if partial:
            yield parse(partial, self._kinds)

    def announce(self, reply: Reply) -> None:
        """No line asked for it, so its command goes out with each boat's next reply."""
        if reply.command:
            boats = [reply.boat] if reply.boat else self._boats
            self._undelivered |= dict.fromkeys(boats, reply.command)

    def send(self, reply: Reply) -> None:
        if reply.boat is None and reply.command:
            self._undelivered.clear()
        command = self._undelivered.pop(reply.boat or "", None)
        # A newer command replaces it, and a boat that has been taken over gets none.
        if command and not reply.command and reply.state != "waiting":
            reply = replace(reply, command=command)
        self._sink.write(msgspec.json.encode(reply) + b"\n")
        self._sink.flush()


def parse(line: bytes, kinds: UnionType = TrackEvent) -> Event | Unreadable:
    if len(line) >= MAX_LINE_BYTES:
        return _unreadable(line, f"a line may be at most {MAX_LINE_BYTES} bytes")
    try:
        event: Event = _decoder(kinds).decode(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return _unreadable(line, str(error) if line.strip() else "the line is empty")
    return event


def _unreadable(line: bytes, error: str) -> Unreadable:
    text = line.decode(errors="replace").rstrip("\r\n")
    return Unreadable(text[:QUOTED_CHARACTERS], error[:QUOTED_CHARACTERS])
