"""What every estimator takes and gives."""

from typing import Annotated, NamedTuple, Protocol, TypeVar, runtime_checkable

from seahelm.core.arrays import Array, Mask, Matrix, Scalar, Vector
from seahelm.models.mission import Mission

State = TypeVar("State")


class Teammate(NamedTuple):
    """Which of a filter's biases is that of another vehicle. Slots are first used in order."""

    slot: int
    is_new: bool


class Ping(NamedTuple):
    """One attempt to range, from the transducer's place. `range_m` counts only if `heard`.

    `place_variance_m2` is any variance of that place, new at each ping, beyond an ordinary fix's.
    `fix_sd_m` is the fixes' slow error, each way. `target_depth_m` counts only if `sent_depth`;
    both are None for a target that never sends one. `teammate` is None for the vehicle's own.
    """

    position_m: Vector
    depth_m: Scalar
    range_m: Scalar
    heard: Mask
    place_variance_m2: Scalar
    fix_sd_m: Scalar = 0.0
    yaw_rad: Scalar = 0.0
    target_depth_m: Scalar = None
    sent_depth: Mask = None
    teammate: Teammate | None = None


class Belief(NamedTuple):
    """What an estimator holds about the target, as one Gaussian."""

    position_m: Vector
    velocity_mps: Vector
    covariance: Matrix
    """4 by 4, over east, north, east velocity and north velocity."""
    depth_m: Scalar
    range_scale: Scalar
    """Reported range over true distance, which is the nominal speed of sound over the true."""
    wander_rad2ps: Scalar
    """How fast the variance of the target's course grows."""
    depth_variance_m2: Scalar = None
    delay_m: Scalar = None
    """What the transponder's delay adds to a range."""
    range_noise_m: Scalar = None
    """As the ranges show it."""
    calibration: Matrix = None
    """The covariance of depth, range scale and delay, in rows, with east, north and those three.

    These last four are None where they are not estimated.
    """

    @property
    def position_covariance_m2(self) -> Matrix:
        return self.covariance[:2, :2]


@runtime_checkable
class Estimator(Protocol[State]):
    """Pure steps over a state of fixed shape. A belief means nothing until a range is heard."""

    @property
    def draws_shape(self) -> tuple[int, ...]:
        """The leading shape of the standard normal draws that `correct` needs."""

    def start(self, mission: Mission) -> State: ...

    def predict(self, state: State, mission: Mission, elapsed_s: Scalar) -> State: ...

    def correct(
        self, state: State, mission: Mission, ping: Ping, draws: Annotated[Array, "*draws *batch"]
    ) -> tuple[State, Mask]:
        """The state after a ping, and whether its range was taken for a direct path."""

    def belief(self, state: State) -> Belief: ...
