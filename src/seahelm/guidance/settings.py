"""What the operator states about a tracking mission."""

from typing import Annotated

import numpy as np

from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_DEPTH_M, MAX_RANGE_M, MAX_SPEED_MPS
from seahelm.core.settings import Flag, VehicleSettings
from seahelm.models.mission import Mission
from seahelm.models.ranging import MAX_LEVER_M

HOLD_AFTER_INTERVALS = 60
LEAST_TURN_RADIUS_M = 0.1
"""What pilots are told of a vehicle that turns on the spot."""
LEVER_M = -MAX_LEVER_M, MAX_LEVER_M


class TrackSettings(VehicleSettings, frozen=True, kw_only=True):
    turn_radius: float = 20.0
    ping_interval: Annotated[float, Flag("The least seconds between pings.", 0.05, 3_600)] = 10.0
    max_range: Annotated[float, Flag("The modem's reach, in metres.", 1, MAX_RANGE_M)] = 1_000.0
    range_noise: Annotated[float, Flag("A range's standard deviation, in m.", 0.001, 1_000)] = 1.0
    target: Annotated[str, Flag("The transponder's id.")] = "1"
    target_depth: Annotated[
        float | None,
        Flag(
            "The target's depth in m, to some per cent. Left out, it is estimated.", 0, MAX_DEPTH_M
        ),
    ] = None
    target_speed: Annotated[
        float | None,
        Flag(
            "The most that it moves, in m/s; 0 means moored. Left out, it may move.",
            0,
            MAX_SPEED_MPS,
        ),
    ] = None
    estimator: Annotated[str, Flag("Or the paper's least-squares or particle, or a plug-in.")] = (
        "multi-hypothesis"
    )
    smoothing: Annotated[int, Flag("Report a weighted mean of this many estimates.", 0, 100)] = 0
    pilot: Annotated[str, Flag("Who chooses the course. Or orbit, greedy, or a plug-in.")] = (
        "learned"
    )
    scale: Annotated[
        float | None, Flag("The paper's factor: 20 shrinks loops to a harbour's.", 0.001, 1_000)
    ] = None
    stand_off: Annotated[
        float | None,
        Flag(
            "Metres to keep from the target on the chart. Default: 3 m of slant distance.",
            0,
            MAX_RANGE_M,
        ),
    ] = None
    hold_after: Annotated[
        float | None,
        Flag("Seconds of silence before a hold. Default: 60 ping intervals.", 0.1, 1e7),
    ] = None
    accuracy: Annotated[
        float | None,
        Flag(
            "Done once the 95% ellipse's semi-major axis is within these metres.",
            0.001,
            MAX_RANGE_M,
        ),
    ] = None
    lever_forward: Annotated[
        float, Flag("Metres that the transducer lies ahead of the point that fixes give.", *LEVER_M)
    ] = 0.0
    lever_starboard: Annotated[float, Flag("Likewise, to starboard.", *LEVER_M)] = 0.0
    lever_down: Annotated[float, Flag("Likewise, below: on a boat, its depth.", *LEVER_M)] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.target:
            raise InputError("target must not be empty")

    def mission(self) -> Mission:
        # A target that is faster than the vehicle could not be followed in any case.
        target_speed = self.speed if self.target_speed is None else self.target_speed
        stated = (
            self.speed,
            max(self.turn_radius, LEAST_TURN_RADIUS_M),
            self.ping_interval,
            self.max_range,
            self.range_noise,
            target_speed,
            self.target_depth,
            self.scale,
        )
        return Mission(*(None if value is None else np.float64(value) for value in stated))

    def hold_after_s(self) -> float:
        return self.hold_after or HOLD_AFTER_INTERVALS * self.ping_interval
