"""What sets one make of modem apart: the bytes that start a ping, and what its lines mean."""

from typing import NamedTuple, Protocol, TypeAlias


class Accepted(NamedTuple):
    """The modem has taken our command, which it carries out at once."""


class Transmitted(NamedTuple):
    """The same from a modem that takes its time: the sound is leaving only now."""


class Refused(NamedTuple):
    words: str


class Answered(NamedTuple):
    one_way_s: float
    target_depth_m: float | None = None


class Unanswered(NamedTuple):
    """The modem has given up waiting."""


class Delivered(NamedTuple):
    """The target has answered, but the travel time must be asked for, with `query`."""

    query: bytes


class Queried(NamedTuple):
    one_way_s: float


Report: TypeAlias = Accepted | Transmitted | Refused | Answered | Unanswered | Delivered | Queried


class Dialect(Protocol):
    """Made for one target. It keeps no state."""

    @property
    def patience_s(self) -> float:
        """How long a ping may take, besides the sound's travel."""

    @property
    def setup(self) -> tuple[bytes, ...]:
        """Commands that bring the modem from any mode to the one assumed, each between silences."""

    @property
    def ping(self) -> bytes: ...

    def read(self, line: str) -> Report | None:
        """None for a line about anything else, another target included."""
