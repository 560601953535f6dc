"""What a patrol remembers. None of it grows with time."""

from math import inf
from typing import Any, NamedTuple

from seahelm.estimation.litter_drift import DriftError
from seahelm.estimation.litter_map import LitterMap
from seahelm.guidance.collecting.state import CollectingState
from seahelm.guidance.vehicle.path_following import Path


class Leg(NamedTuple):
    """A boat's search from `from_m`, until it arrives or `until_s`. With no goal it heads home."""

    goal_m: complex | None = None
    from_m: complex = 0j
    until_s: float = -inf
    path: Path | None = None


class Searcher(NamedTuple):
    """One boat. The map knows of its lookout as far as `looked_m`. `waypoint` is on a circuit.

    At its berth it may leave at `charged_s` if its gauge reads full. One that `left_charged`
    in that way can top up.
    """

    leg: Leg = Leg()
    looked_m: complex = 0j
    waypoint: int | None = None
    is_full: bool = False
    charged_s: float = 0.0
    left_charged: bool = False


class PatrolState(NamedTuple):
    """`work` has the pieces that were seen, and `litter` those that were not, as of `mapped_s`.

    `named` counts the pieces that were given a name, and `newest` is one that the last event
    brought. Pieces were last reviewed at `reviewed_s`, when those in `closed` were done with.
    `water` says why boats must wait for the current. `sea` is the digest of a newer forecast.
    """

    work: CollectingState
    searchers: tuple[Searcher, ...]
    litter: LitterMap
    error: DriftError
    mapped_s: float = 0.0
    named: int = 0
    newest: str | None = None
    reviewed_s: float = 0.0
    closed: tuple[str, ...] = ()
    water: str | None = None
    sea: str | None = None

    def with_searcher(self, number: int, **changes: Any) -> "PatrolState":
        searchers = list(self.searchers)
        searchers[number] = searchers[number]._replace(**changes)
        return self._replace(searchers=tuple(searchers))
