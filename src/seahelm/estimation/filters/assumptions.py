"""What a filter takes for granted: what the operator stated, or much less than that."""

from typing import Annotated, NamedTuple

from seahelm.core.arrays import Array, Mask, Scalar, namespace, table
from seahelm.estimation.filters.interface import Ping
from seahelm.estimation.filters.motion_models import MotionModel, model_table
from seahelm.models.mission import Mission

RANGE_SCALE_SD = 0.015
"""Sea water carries sound at 1450 to 1545 m/s."""

DEPTH_SD_SHARE, DEPTH_SD_FLOOR_M = 0.03, 0.3

# Standard deviations and means that are shares of the range, where nothing better is known.
GUESS_SHARE, GUESS_SD_SHARE = 0.8, 0.4
"""An unknown depth. So wide, because a search often starts right over the target."""
DELAY_RANGE_SHARE = 0.002
"""A release's usual 13 ms is lost in this in deep water, where modems seldom take it off."""

# What an explanation that doubts the operator allows instead.
DOUBTED_DEPTH_SHARE, DOUBTED_DEPTH_RANGE_SHARE = 0.4, 0.1
DOUBTED_DELAY_RANGE_SHARE, DOUBTED_DELAY_M = 0.2, 60.0
DOUBTED_SPEED_SHARE = 0.6  # of the vehicle's
DOUBTED_MOORING_ODDS, DOUBTED_DIVING_ODDS = 0.3, 0.03
LEVER_RANGE_SHARE, LAG_S = 0.002, 3.0
"""A modem with a long reach is on a long ship. Fixes that lag act as a lever arm too."""
OFFSET_SD_M = 20.0


class Explanation(NamedTuple):
    doubts: float
    """1 if nothing that the operator stated is relied on, or else 0."""
    range_scale: float
    lever: float
    """1 if the fixes' error turns with the vehicle, as a lever arm or a lag does, or else 0."""
    prior: float
    onset_chance: float
    """Of its becoming the right one at any ping, as when a mooring parts."""
    offset: float = 0
    """1 if the teammates' fixes are all displaced from the vehicle's own, or else 0."""


EXPLANATIONS = (
    Explanation(doubts=0, range_scale=1, lever=0, prior=0.92, onset_chance=1e-8),
    Explanation(doubts=1, range_scale=1, lever=0, prior=0.045, onset_chance=5e-4),
    Explanation(doubts=1, range_scale=1, lever=1, prior=0.03, onset_chance=1e-5),
    Explanation(doubts=1, range_scale=2, lever=0, prior=0.005, onset_chance=1e-9),  # round trips
    Explanation(doubts=0, range_scale=1, lever=0, prior=0.01, onset_chance=1e-5, offset=1),
)
SOLO_EXPLANATIONS = 4
"""Those that a vehicle with no teammates needs."""


class Assumptions(NamedTuple):
    """The first batch axis is for the explanations. The depth is as stated, or as last sent."""

    doubts: Mask
    range_scale: Scalar
    lever_sd_m: Scalar
    target_speed_mps: Scalar
    depth_m: Scalar
    knows_depth: Mask
    offset_sd_m: Scalar = None
    teammate_wanders_m2: tuple[Scalar, ...] = ()
    """For each slot, the variance that its teammate's stated fix error gives to a range."""

    @classmethod
    def of(cls, mission: Mission, explanations: int) -> "Assumptions":
        """A lone explanation doubts the missions that are marked as `doubted`, and no others."""
        xp, each = namespace(mission.speed_mps), explanation_table(explanations, mission.speed_mps)
        zero = 0 * each.prior * mission.speed_mps
        is_told = explanations == 1 and mission.doubted is not None
        doubts = (mission.doubted if is_told else each.doubts) + zero > 0
        fastest_mps = xp.maximum(DOUBTED_SPEED_SHARE * mission.speed_mps, mission.target_speed_mps)
        return cls(
            doubts,
            each.range_scale + zero,
            each.lever * (LEVER_RANGE_SHARE * mission.max_range_m + LAG_S * mission.speed_mps),
            xp.where(doubts, fastest_mps, mission.target_speed_mps),
            mission.target_depth_m + zero,
            mission.knows_depth & (zero == 0),
            OFFSET_SD_M * each.offset if explanations > SOLO_EXPLANATIONS else None,
        )

    @property
    def frees_depth(self) -> Mask:
        return self.doubts | ~self.knows_depth

    @property
    def fixes_wander(self) -> Mask:
        """Whether the states for the fixes' error mean that, and not a lever arm or an offset."""
        wander = self.lever_sd_m == 0
        return wander if self.offset_sd_m is None else wander & (self.offset_sd_m == 0)

    def models(self) -> MotionModel:
        """With both depth and delay in doubt, a filter by course grows too sure of wrong ones."""
        return model_table(self.depth_m)._replace(by_course=~self.doubts)

    def model_priors(self, mission: Mission) -> Annotated[Array, "model 1 *batch"]:
        """A target that is said to be moored, or to keep a depth, most likely does."""
        xp, model = namespace(self.depth_m), model_table(self.depth_m)
        moving_odds = xp.where(mission.target_speed_mps > 0, 1.0, DOUBTED_MOORING_ODDS)
        diving_odds = xp.where(self.knows_depth, DOUBTED_DIVING_ODDS * self.doubts, 1.0)
        odds = model.prior * moving_odds**model.moves * xp.where(model.dives > 0, diving_odds, 1.0)
        return odds / odds.sum(axis=0)

    def depth_prior(self, ping: Ping) -> tuple[Scalar, Scalar]:
        """The mean and standard deviation of the target's depth, given one range."""
        xp, path_m = namespace(self.depth_m), ping.range_m / self.range_scale
        doubted_m = DOUBTED_DEPTH_SHARE * abs(self.depth_m) + DOUBTED_DEPTH_RANGE_SHARE * path_m
        stated_sd_m = stated_depth_sd_m(self.depth_m) + self.doubts * doubted_m
        return (
            xp.where(self.knows_depth, self.depth_m, ping.depth_m + GUESS_SHARE * path_m),
            xp.where(self.knows_depth, stated_sd_m, GUESS_SD_SHARE * path_m + DEPTH_SD_FLOOR_M),
        )

    def delay_sd_m(self, ping: Ping) -> Scalar:
        xp = namespace(self.depth_m)
        doubted_m = xp.minimum(DOUBTED_DELAY_RANGE_SHARE * ping.range_m, DOUBTED_DELAY_M)
        return xp.where(self.doubts, doubted_m, DELAY_RANGE_SHARE * ping.range_m)


def stated_depth_sd_m(depth_m: Scalar) -> Scalar:
    return DEPTH_SD_SHARE * abs(depth_m) + DEPTH_SD_FLOOR_M


def first_depth_m(mission: Mission, ping: Ping) -> Scalar:
    """For an estimator that cannot learn the depth: the stated one, or a guess from one range."""
    guess_m = ping.depth_m + ping.range_m / 2
    return namespace(guess_m).where(mission.knows_depth, mission.target_depth_m, guess_m)


def explanation_table(count: int, like: Scalar) -> Explanation:
    """The first `count` of `EXPLANATIONS`, as arrays that broadcast over (explanation, *batch)."""
    return Explanation(*table(tuple(zip(*EXPLANATIONS[:count], strict=True)), like))
