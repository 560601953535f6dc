"""The flags that `track`, `check` and `emulate` share."""

from dataclasses import asdict, dataclass
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import asdict as settings_as_dict

from seahelm.core.messages import require_within
from seahelm.estimation.filters import EstimatorName
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import PilotName, TrackSettings
from seahelm.links.devices import ModemOptions


def _check_seconds(_: type, seconds: float | None) -> None:
    require_within("it", seconds, 0.1, 1e9)


def _check_time_scale(_: type, scale: float) -> None:
    require_within("it", scale, 1, 200)


Seconds = Annotated[float | None, Parameter(validator=_check_seconds)]
TimeScale = Annotated[float, Parameter(validator=_check_time_scale)]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags:
    """Settings that override the platform's.

    Parameters
    ----------
    speed
        Cruise speed through the water, in m/s. Default 1.
    turn_radius
        The tightest turn at that speed, in metres. Default 20.
    ping_interval
        The shortest time between pings, in seconds. Default 10.
    max_range
        The modem's reach, in metres. Default 1000.
    range_noise
        The standard deviation of a range, in metres. Default 1.
    target
        The transponder's id. Default 1.
    target_depth
        Its depth in metres, which may be some per cent off. Left out, it is estimated.
    target_speed
        The most it can move, in m/s; 0 means moored. Left out, it may move.
    estimator
        Default multi-hypothesis. The others are the paper's.
    smoothing
        Report a weighted mean of this many estimates, as the paper can.
    pilot
        Default learned.
    scale
        The paper's scale factor: 20 shrinks open-sea loops to a harbour's. Left out, it follows
        from the mission.
    stand_off
        Metres to keep from the target on the chart. Left out, 3 m of slant distance.
    hold_after
        Seconds of silence before the vehicle holds. Default 60 ping intervals.
    accuracy
        Hold once the 95% ellipse's semi-major axis is within this many metres.
    latency
        Seconds from a fix until the autopilot acts on its reply. Default 0.5 over MAVLink and
        NMEA, and otherwise 0.
    reserve
        Hold while the battery's share is below this. Default 0.15.
    lever_forward
        Metres that the transducer lies ahead of the point that the fixes give. Default 0.
    lever_starboard
        Likewise, to starboard.
    lever_down
        Likewise, below. For a boat, this is the transducer's depth.
    seed
        For the simulated sea and the particle filter. Default 0.
    """

    speed: float | None = None
    turn_radius: float | None = None
    ping_interval: float | None = None
    max_range: float | None = None
    range_noise: float | None = None
    target: str | None = None
    target_depth: float | None = None
    target_speed: float | None = None
    estimator: EstimatorName | None = None
    smoothing: int | None = None
    pilot: PilotName | None = None
    scale: float | None = None
    stand_off: float | None = None
    hold_after: float | None = None
    accuracy: float | None = None
    latency: float | None = None
    reserve: Annotated[float | None, Parameter(alias="--battery-reserve")] = None
    lever_forward: float | None = None
    lever_starboard: float | None = None
    lever_down: float | None = None
    seed: int | None = None

    def over(self, platform: str | None) -> TrackSettings:
        profile = read_profile(platform) if platform else TrackSettings()
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return TrackSettings(**settings_as_dict(profile) | given)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class ModemFlags:
    """The modem, where Seahelm drives it.

    Parameters
    ----------
    modem
        KIND:PORT, as in nanomodem:/dev/ttyUSB0. The others are evologics, micromodem, benthos and
        edgetech.
    modem_address
        Our own modem's address, for a make that needs it.
    turnaround
        The transponder's delay in seconds, where the modem leaves it in.
    """

    modem: str | None = None
    modem_address: int | None = None
    turnaround: float | None = None

    def options(self, settings: TrackSettings) -> ModemOptions:
        kind, _, port = (self.modem or "").partition(":")
        variants = frozenset(kind.split("+")[1:])
        return ModemOptions(
            settings.target, settings.max_range, self.modem_address, self.turnaround, port, variants
        )
