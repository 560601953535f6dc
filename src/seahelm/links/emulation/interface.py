"""An emulated device, and what it sees of a simulation."""

from typing import Protocol

from seahelm.core.messages import Nav


class DeviceEmulator(Protocol):
    """Like a driver, it is called many times a second and owns no port."""

    def receive(self, data: bytes, now_s: float) -> None: ...

    def transmit(self, now_s: float) -> bytes: ...


class Steerable(Protocol):
    """A vehicle that keeps station with no waypoint. Complex numbers are east + north j."""

    yaw_rad: float
    adrift: bool
    velocity_mps: complex
    waypoint_m: complex | None

    def steer_to(self, lat: float, lon: float) -> None: ...

    def steer_heading(self, heading_deg: float) -> None: ...

    def place(self, offset_m: complex = 0j) -> tuple[float, float]: ...

    def offset_m(self, lat: float, lon: float) -> complex: ...

    def fix(self, time: float) -> Nav: ...


class Simulation(Protocol):
    """`faults` are the kinds that are active now."""

    now_s: float
    faults: set[str]
    ping_interval_s: float

    @property
    def vehicle(self) -> Steerable: ...

    def advance(self, now_s: float) -> None: ...

    def range_m(self) -> float | None:
        """The one-way range at 1500 m/s of a ping sent now, or None if it gets no answer."""
