"""Where a boat looks next, while it has no piece to fetch."""

import math
from collections.abc import Iterator

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.core.shapes import pairs
from seahelm.estimation.litter_map import chance_seen
from seahelm.guidance.patrol.context import PatrolContext
from seahelm.guidance.patrol.mapping import velocities_mps
from seahelm.guidance.patrol.schedule import boat_of, is_workable
from seahelm.guidance.patrol.state import Leg, PatrolState
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import SHORTEST_LEAD_M, Ownship
from seahelm.guidance.vehicle.path_following import follow
from seahelm.pilots.patrol.legs import STRIDE_SIGHTS, Boat, Legs
from seahelm.pilots.patrol.scoring import Learned, Planner

_MOST_TRIES = 4  # each may be a search of the roadmap
_CLAIMED_SIGHTS = 5.0
_THINNING = 2  # which keeps a choice within a few milliseconds


def search(
    context: PatrolContext, state: PatrolState, own: Ownship
) -> tuple[PatrolState, Setpoint | None]:
    """With no setpoint, there is nowhere that the boat could look and still be home in time."""
    leg = state.searchers[own.number].leg
    if leg.goal_m is not None and not _has_arrived(own, leg.goal_m):
        leg = _followed(own, leg)
    if own.clock_s >= leg.until_s or (leg.goal_m is not None and _has_ended(own, leg)):
        state, leg = _chosen(context, state, own)
    state = state.with_searcher(own.number, leg=leg)
    return state, leg.path and Setpoint("sailing", leg.path.aim_m)


def _arrival_m(own: Ownship) -> float:
    """Soon enough that the autopilot does not brake."""
    run_m = min(own.settings.speed * own.navigation.interval_s, SHORTEST_LEAD_M)
    return 3 * own.turn_radius_m + run_m


def _has_arrived(own: Ownship, goal_m: complex) -> bool:
    return abs(goal_m - own.position_m) < _arrival_m(own)


def _has_ended(own: Ownship, leg: Leg) -> bool:
    return leg.goal_m is None or leg.path is None or _has_arrived(own, leg.goal_m)


def _followed(own: Ownship, leg: Leg) -> Leg:
    assert leg.goal_m is not None
    waterway, here_m = own.waters.waterway, own.position_m
    return leg._replace(
        path=follow(leg.path, waterway, here_m, leg.goal_m, own.lead_m, own.clock_s)
    )


def _chosen(context: PatrolContext, state: PatrolState, own: Ownship) -> tuple[PatrolState, Leg]:
    settings, pilot = context.collect.settings, context.pilot
    until_s = own.clock_s + STRIDE_SIGHTS * settings.sight / settings.speed
    boat = boat_of(settings, state, own)
    goals: Iterator[tuple[int | None, complex]]
    if isinstance(pilot, np.ndarray):
        goals = _along_circuit(context, state, own, pilot, boat)
    else:
        goals = _by_score(context, state, own, pilot, boat)
    for _, (waypoint, goal_m) in zip(range(_MOST_TRIES), goals, strict=False):
        state = state.with_searcher(own.number, waypoint=waypoint)
        if (leg := _followed(own, Leg(goal_m, own.position_m, until_s))).path:
            return state, leg
    return state, Leg(None, own.position_m, until_s)


def _open(context: PatrolContext, state: PatrolState, own: Ownship, goals_m: Points) -> Array:
    """Which goals the boat may make for. It leaves one that it has got no nearer in a whole leg."""
    leg, sight_m = state.searchers[own.number].leg, context.collect.settings.sight
    allowed = own.waters.waterway.contains(goals_m) & is_workable(context, goals_m, own.clock_s)
    if leg.goal_m is not None and abs(own.position_m - leg.from_m) < sight_m / 4:
        allowed &= abs(goals_m - leg.goal_m) > sight_m
    return allowed & (abs(goals_m - own.position_m) >= _arrival_m(own))


def _by_score(
    context: PatrolContext,
    state: PatrolState,
    own: Ownship,
    pilot: Planner | Learned,
    boat: Boat,
) -> Iterator[tuple[None, complex]]:
    state = state._replace(litter=state.litter.thinned(_THINNING))
    velocity_mps, wanted = velocities_mps(context, state, own), _unclaimed(boat.sight_m, state, own)
    legs = Legs.of(context.harbour, state.litter, velocity_mps, boat, wanted)
    goals_m = legs.goal_m[0] + 1j * legs.goal_m[1]
    legs = legs._replace(allowed=legs.allowed & _open(context, state, own, goals_m))
    ranked = np.argsort(-pilot.scores(legs), kind="stable")
    return ((None, complex(goal_m)) for goal_m in goals_m[ranked[legs.allowed[ranked]]])


def _unclaimed(sight_m: float, state: PatrolState, own: Ownship) -> Array:
    """Of each particle. Another boat has what it will see, and in part what lies round its goal."""
    points_m, wanted = state.litter.points_m, 1.0
    for number, (searcher, other) in enumerate(
        zip(state.searchers, own.fleet.vehicles, strict=True)
    ):
        if number != own.number and searcher.leg.goal_m is not None and other.working:
            from_m, to_m = pairs(other.position_m)[:, None], pairs(searcher.leg.goal_m)[:, None]
            apart = np.hypot(*points_m - to_m) / (_CLAIMED_SIGHTS * sight_m)
            wanted *= (1 - chance_seen(points_m, from_m, to_m, sight_m)) * np.minimum(apart, 1)
    return wanted


def _along_circuit(
    context: PatrolContext, state: PatrolState, own: Ownship, circuit_m: Points, boat: Boat
) -> Iterator[tuple[int, complex]]:
    """Boats begin evenly spaced round it, and each takes it up where it left off."""
    count, first = len(circuit_m), state.searchers[own.number].waypoint
    if first is None:
        first = int(abs(circuit_m).argmin()) + math.ceil(count * own.number / len(state.searchers))
    order = (first + np.arange(count)) % count
    for waypoint in map(int, order[_open(context, state, own, circuit_m)[order]]):
        goal_m = pairs(circuit_m[waypoint])
        ways_m = (context.harbour.way(pairs(end_m), goal_m)[0] for end_m in (own.position_m, 0j))
        if sum(ways_m) < boat.range_m and not boat.tops_up(context.harbour):
            yield waypoint, complex(circuit_m[waypoint])
        elif not own.has_berthed(own.home_m):
            return
