"""Whole patrols under a pilot, compiled, and what they achieved."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from seahelm.core.arrays import Array, Points, Scalar, Vector
from seahelm.core.plane import length
from seahelm.models.harbour import Harbour
from seahelm.pilots.patrol.scoring import Learned, Planner
from seahelm.sim.harbours import PatrolScenario, Port
from seahelm.sim.patrol import Patrol, reset, step

_MOST_WAYPOINTS = 1_024


class Circuit(NamedTuple):
    """A fixed round of the first `count` waypoints, which a boat takes up where it left off."""

    waypoints_m: Vector
    count: Scalar

    @classmethod
    def of(cls, points_m: Points) -> "Circuit":
        padded_m = np.resize(np.roll(points_m, -abs(points_m).argmin()), _MOST_WAYPOINTS)
        return cls(np.array([padded_m.real, padded_m.imag]), min(len(points_m), _MOST_WAYPOINTS))


class Haul(NamedTuple):
    """Shares of all that was shed, and the mean of `Patrol.cost_h`."""

    collected: Scalar
    escaped: Scalar
    hours_afloat: Scalar


class Ports(NamedTuple):
    """Several, with each array's first axis running over them."""

    harbours: Harbour
    sight_m: Array

    @classmethod
    def of(cls, ports: Sequence[Port]) -> "Ports":
        each = [cls(port.harbour, port.sight_m) for port in ports]
        stacked: Ports = jax.tree.map(lambda *parts: jnp.asarray(np.stack(parts)), *each)
        return stacked

    def pick(self, number: Scalar) -> tuple[Harbour, Scalar]:
        harbour, sight_m = jax.tree.map(lambda part: part[number], self)
        return harbour, sight_m


def rollout(
    scenario: PatrolScenario,
    harbour: Harbour,
    sight_m: Scalar,
    pilot: Planner | Learned | Circuit,
    key: jax.Array,
) -> Haul:
    def advance(carry: tuple[Patrol, Scalar]) -> tuple[Patrol, Scalar]:
        state, waypoint = carry
        if isinstance(pilot, Circuit):
            here_m, range_m = state.boat.position_m, state.boat.range_m
            waypoint += length(pilot.waypoints_m[:, waypoint % pilot.count] - here_m) < 1
            goal_m = pilot.waypoints_m[:, waypoint % pilot.count]
            allowed = harbour.way(here_m, goal_m)[0] + harbour.way(0 * here_m, goal_m)[0] < range_m
            allowed &= ~state.boat.tops_up(harbour)
        else:
            legs = state.legs(harbour)
            best = legs.best(pilot.scores(legs))
            goal_m, allowed = legs.goal_m[:, best], legs.allowed[best]
        return step(harbour, state, goal_m, allowed), waypoint

    first = reset(scenario, harbour, sight_m, key), jnp.asarray(0)
    last, _ = jax.lax.while_loop(
        lambda now: now[0].clock_s < 3_600 * scenario.hours, advance, first
    )
    shed = jnp.maximum(last.collected + last.escaped + last.afloat.sum(), 1)
    return Haul(last.collected / shed, last.escaped / shed, last.cost_h / shed)
