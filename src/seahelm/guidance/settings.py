"""What the operator states about a tracking mission."""

from typing import Literal, TypeAlias

import numpy as np

from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_DEPTH_M, MAX_RANGE_M, MAX_SPEED_MPS
from seahelm.core.settings import VehicleSettings
from seahelm.estimation.filters import EstimatorName
from seahelm.models.mission import Mission

PilotName: TypeAlias = Literal["learned", "orbit", "greedy"]

HOLD_AFTER_INTERVALS = 60
MAX_LEVER_M = 500.0


class TrackSettings(VehicleSettings, frozen=True, kw_only=True):
    LIMITS = VehicleSettings.LIMITS | {
        "turn_radius": (0.1, 5_000.0),
        "ping_interval": (0.05, 3_600.0),
        "max_range": (1.0, MAX_RANGE_M),
        "range_noise": (0.001, 1_000.0),
        "target_depth": (0.0, MAX_DEPTH_M),
        "target_speed": (0.0, MAX_SPEED_MPS),
        "smoothing": (0, 100),
        "scale": (0.001, 1_000.0),
        "stand_off": (0.0, MAX_RANGE_M),
        "hold_after": (0.1, 1e7),
        "accuracy": (0.001, MAX_RANGE_M),
        "lever_forward": (-MAX_LEVER_M, MAX_LEVER_M),
        "lever_starboard": (-MAX_LEVER_M, MAX_LEVER_M),
        "lever_down": (-MAX_LEVER_M, MAX_LEVER_M),
    }

    turn_radius: float = 20.0
    ping_interval: float = 10.0
    max_range: float = 1_000.0
    range_noise: float = 1.0
    target: str = "1"
    target_depth: float | None = None
    target_speed: float | None = None
    estimator: EstimatorName = "multi-hypothesis"
    smoothing: int = 0
    pilot: PilotName = "learned"
    scale: float | None = None
    stand_off: float | None = None
    hold_after: float | None = None
    accuracy: float | None = None
    lever_forward: float = 0.0
    lever_starboard: float = 0.0
    lever_down: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.target:
            raise InputError("target must not be empty")

    def mission(self) -> Mission:
        # A target that is faster than the vehicle could not be followed in any case.
        target_speed = self.speed if self.target_speed is None else self.target_speed
        stated = (
            self.speed,
            self.turn_radius,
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
