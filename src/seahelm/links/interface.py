"""What guidance's driver needs of a vehicle and its modem."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from seahelm.core.messages import Event, Reply


class Unreadable(NamedTuple):
    """Input that was no event, and why."""

    text: str
    error: str


class Link(Protocol):
    def events(self) -> Iterator[Event | Unreadable]:
        """Each is answered through `send` before the next is asked for."""

    def send(self, reply: Reply) -> None: ...

    def truth(self) -> tuple[float, float] | None:
        """The target's true latitude and longitude, which only a simulation knows."""
