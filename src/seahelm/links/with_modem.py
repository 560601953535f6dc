"""A vehicle on the line protocol whose modem is on a port of ours."""

from collections.abc import Iterator

from msgspec.structs import replace

from seahelm.core.messages import Event, Nav, Reply
from seahelm.links.connection import Connection, ranges
from seahelm.links.devices import LinkHealth, ModemDriver
from seahelm.links.interface import Idle, Link, Unreadable


class WithModem(Link):
    """The modem is served at each fix, and its ranges are answered in that fix's one reply.

    Time still comes only from the events, so the modem's clock is theirs less any step back.
    """

    def __init__(self, vehicle: Link, modem: Connection[ModemDriver]) -> None:
        self._vehicle, self._modem = vehicle, modem
        self._fix: Nav | None = None
        self._now_s = 0.0
        self._replies: list[Reply] = []

    def events(self, idle: Idle = bool) -> Iterator[Event | Unreadable]:
        for event in self._vehicle.events(idle):
            yield event
            if isinstance(event, Nav) and not self._replies[0].error:
                self._advance(event)
                yield from ranges(self._modem, self._now_s, event.time)
                for target in self._replies[0].ping:
                    self._modem.driver.ping(target, self._now_s)
                self._modem.flush(self._now_s)
            self.settle()

    def send(self, reply: Reply) -> None:
        self._replies.append(reply)

    def announce(self, reply: Reply) -> None:
        if self._replies:  # a line still waits for its answer, whose command this one replaces
            self.send(reply)
        else:
            self._vehicle.announce(reply)

    def health(self) -> tuple[LinkHealth, ...]:
        return (self._modem.health(self._now_s),)

    def settle(self) -> None:
        replies, self._replies = self._replies, []
        if replies:
            # A refused range is for the journal: the vehicle's own line was not at fault.
            last = next((reply for reply in reversed(replies) if not reply.error), replies[0])
            command = next((reply.command for reply in reversed(replies) if reply.command), None)
            self._vehicle.send(replace(last, ping=[], command=command))

    def _advance(self, fix: Nav) -> None:
        self._now_s += max(fix.time - self._fix.time, 0.0) if self._fix else fix.time
        self._fix = fix
