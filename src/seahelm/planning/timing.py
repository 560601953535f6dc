"""The exact timing of one trip that collects pieces in a given order.

Each leg depends on when the one before it ends, but only weakly, because both its ends drift with
the boat. So all legs are improved at once, by Newton's method, until none changes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Mask
from seahelm.planning.outlook import Outlook
from seahelm.planning.problem import Reason
from seahelm.planning.steps import Sailing, Steps, cut, sail, turns_m
from seahelm.planning.ways import Ways

SPARE_SHARE = 0.003
"""In a varying current each leg gets this much more time, so that it needs only a few marks."""

ROUNDING = 1e-9

_MAX_PASSES = 40
_FREE_PASSES = 12  # then times may only grow, which ends any swinging between two ways to turn
_SETTLED_SHARE = 2e-4
_SETTLED_TURN_S = 0.05
_SETTLED_SAMPLE_S = 2.0


class Outing(NamedTuple):
    """One trip, before it has any pieces. It must be in by `battery_s` after it departs."""

    start_m: complex
    depart_s: float
    battery_s: float
    room_kg: float
    end_m: complex


class Timing(NamedTuple):
    """Leg k leads to piece k, and the last leg to the end. `faults` holds those that fail.

    The boat drifts with a piece while it picks it up and turns, and sets off again at `leave_s`.
    """

    outing: Outing
    order: tuple[int, ...]
    leave_s: Array
    arrive_s: Array
    faults: dict[int, Reason]
    steps: Steps
    sailing: Sailing
    step_clock_s: Array

    @property
    def duration_s(self) -> float:
        return float(self.arrive_s[-1]) - self.outing.depart_s

    @property
    def late_s(self) -> float:
        return self.duration_s - self.outing.battery_s * (1 + ROUNDING)

    @property
    def feasible(self) -> bool:
        return not self.faults and self.late_s <= 0


def time_order(
    outlook: Outlook,
    outing: Outing,
    order: Sequence[int],
    near: Timing | None = None,
    spare_share: float = SPARE_SHARE,
) -> Timing:
    """`near` is the timing of a similar order, which saves passes."""
    pieces = np.array(order, int)
    share, least_s = (spare_share, 0.02) if outlook.varying else (0, 0 if outlook.still else 1e-3)
    legs_s, stops_s = _first_guess(outlook, outing, pieces, near)
    arrive_s = _arrivals_s(outlook, outing, pieces, legs_s, stops_s)
    pace = np.array([[0, len(legs_s)]] * 2)
    ways = Ways(outlook.problem.waterway)
    for passes in range(_MAX_PASSES):
        leave_s = np.append(outing.depart_s, arrive_s[:-1]) + stops_s
        legs_s = np.maximum(arrive_s - leave_s, 0)
        met_m, left_m = outlook.alongside(pieces, arrive_s[:-1], leave_s[1:])
        from_m, to_m = np.append(outing.start_m, left_m), np.append(met_m, outing.end_m)
        steps = cut(from_m, to_m, ways.bends(from_m, to_m), legs_s, outlook.varying)
        leg = steps.leg
        sampled_s = leave_s[leg] + legs_s[leg] * (np.interp(leg + steps.done, *pace) - leg)
        sailing = sail(outlook, steps, sampled_s)

        steps_s, stopped_s = _with_turns(outlook, steps, sailing)
        needed_s, timed = steps.by_leg(steps_s), steps.shares(steps_s)
        pace = np.array([(leg + steps.done).T.ravel(), (leg + timed).T.ravel()])
        step_clock_s = leave_s[leg] + legs_s[leg] * timed

        shortfall_s = needed_s * (1 + share) + least_s * (needed_s > 0) - legs_s
        flight = _flight(outlook, pieces, arrive_s, steps, sailing)
        better_s = np.maximum(legs_s + shortfall_s / (1 - flight), 0)
        if passes >= _FREE_PASSES:
            better_s, stopped_s = np.maximum(better_s, legs_s), np.maximum(stopped_s, stops_s)
        next_s = _arrivals_s(outlook, outing, pieces, better_s, stopped_s)
        change_s = np.diff(next_s, prepend=outing.depart_s) - stopped_s - legs_s
        unsettled = (
            (needed_s > legs_s + 1e-7)
            | (np.abs(change_s) > least_s + 1e-7 + _SETTLED_SHARE * legs_s * outlook.varying)
            | (np.abs(stopped_s - stops_s) > _SETTLED_TURN_S * (not outlook.still) + 1e-7)
        )
        if outlook.varying:
            unsettled[leg[np.abs(step_clock_s - sampled_s)[1] > _SETTLED_SAMPLE_S]] = True
        # Whatever follows a leg that fails is of no use.
        failing = ways.blocked.copy()
        failing[leg[sailing.unknown | sailing.too_strong]] = True
        if not unsettled[: np.append(failing, True).argmax() + 1].any():
            break
        arrive_s, stops_s = next_s, stopped_s

    gone = leave_s[1:] > outlook.closes_s[pieces]
    gone |= ~outlook.problem.waterway.in_sight(met_m, left_m)
    faults = _faults(leg, sailing, ways.blocked, gone)
    if unsettled.any() and not faults:
        faults[int(unsettled.argmax())] = "out of range"
    order = tuple(pieces.tolist())
    return Timing(outing, order, leave_s, leave_s + legs_s, faults, steps, sailing, step_clock_s)


def _faults(leg: Array, sailing: Sailing, blocked: Mask, gone: Mask) -> dict[int, Reason]:
    # A piece that is gone spoils the leg from it too, which is no fault of the next.
    sound = np.append(True, ~gone)
    causes: dict[Reason, Array] = {
        "current too strong": leg[sailing.too_strong & sound[leg]],
        "no current data": leg[sailing.unknown & sound[leg]],
        "off limits": np.flatnonzero(blocked & sound),
        "strands first": np.flatnonzero(gone),
    }
    return {number: cause for cause, legs in causes.items() for number in legs.tolist()}


def _with_turns(outlook: Outlook, steps: Steps, sailing: Sailing) -> tuple[Array, Array]:
    """The time for each step, and the stop before each leg, which takes in the turn onto it."""
    settings = outlook.problem.settings
    turns_s = turns_m(steps, sailing, settings.turn_radius) / settings.speed
    stops_s = turns_s[steps.first] + settings.pickup_time
    stops_s[0] = turns_s[steps.first] = 0
    # Ground that is lost at a corner against the current takes longer to win back.
    over_ground_m = np.abs(steps.ends_m[1] - steps.ends_m[0])
    slowness = np.maximum(sailing.through_water_m / (over_ground_m + 1e-9), 1)
    return sailing.seconds + turns_s * slowness, stops_s


def _first_guess(
    outlook: Outlook, outing: Outing, pieces: Array, near: Timing | None
) -> tuple[Array, Array]:
    """The time under way on each leg, and the stop before it."""
    stops_s = np.append(0.0, np.full(len(pieces), outlook.problem.settings.pickup_time))
    legs_s = np.zeros(len(pieces) + 1)
    known = {}
    if near is not None:
        legs = zip((-1, *near.order), (*near.order, -1), strict=True)
        known = {leg: number for number, leg in enumerate(legs)}
    order = pieces.tolist()
    same = np.array([known.get(leg, -1) for leg in zip([-1, *order], [*order, -1], strict=True)])
    for _ in range(2):
        leave_s = outing.depart_s + (stops_s + legs_s).cumsum() - legs_s
        left_m, sought_m = outlook.tracks.at(pieces, np.array([leave_s[1:], leave_s[:-1]]))
        offsets_m = np.append(sought_m, outing.end_m) - np.append(outing.start_m, left_m)
        legs_s = np.abs(offsets_m) / outlook.speed_mps
        if near is not None:
            legs_s = np.where(same < 0, legs_s, (near.arrive_s - near.leave_s)[same])
    return legs_s, stops_s


def _arrivals_s(
    outlook: Outlook, outing: Outing, pieces: Array, legs_s: Array, stops_s: Array
) -> Array:
    """The boat slows down for a piece that has yet to drift into clear water."""
    arrive_s = outing.depart_s + (stops_s + legs_s).cumsum()
    for leg in np.flatnonzero(outlook.opens_late[pieces]):
        arrive_s[leg:] += outlook.opens_s(pieces[leg], arrive_s[leg]) - arrive_s[leg]
    return arrive_s


def _flight(
    outlook: Outlook, pieces: Array, arrive_s: Array, steps: Steps, sailing: Sailing
) -> Array:
    """How many seconds longer each leg gets, for each second by which its piece is met later."""
    last = steps.last[:-1]
    back = np.conj(sailing.heading[last])
    fleeing_mps = (outlook.drift_mps(pieces, arrive_s[:-1]) * back).real
    chasing_mps = outlook.speed_mps + (sailing.current_mps[1, last] * back).real
    chasing_mps = np.maximum(chasing_mps, 0.1 * outlook.speed_mps)
    return np.append(np.minimum(fleeing_mps / chasing_mps, 0.9), 0)
