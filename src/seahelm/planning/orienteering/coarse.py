"""A coarser problem, in which a group of neighbours counts as one piece.

A far patch pays only as a whole, so a search that moves a few pieces at a time seldom goes there,
and seldom leaves one that it has chosen.
"""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.moves import repair, two_opt
from seahelm.planning.orienteering.tours import Instance, Route

INNER_SHARE = 0.75
"""The share of a group's own legs that is charged. Legs to and from its middle cover the rest."""


class CoarseInstance(NamedTuple):
    instance: Instance
    groups: list[Route]
    whole: Instance

    @classmethod
    def draw(
        cls, whole: Instance, count: int, skip: float, rng: np.random.Generator
    ) -> "CoarseInstance":
        """Up to `count` groups, without the least valuable share `skip` of the pieces.

        A tour often does better to skim many patches than to clear a few.
        """
        between_s = whole.tours[0].between_s
        skimmed = np.flatnonzero(whole.value >= np.quantile(whole.value, skip))
        groups = _groups(between_s, rng.permutation(skimmed), count)
        inside_s = INNER_SHARE * np.array(
            [between_s[group[:-1], group[1:]].sum() for group in groups]
        )
        middles = whole.only(np.array([group[len(group) // 2] for group in groups]))
        slower_s = {id(tour.between_s): tour.between_s + inside_s for tour in middles.tours}
        tours = [
            tour._replace(
                outward_s=tour.outward_s + inside_s, between_s=slower_s[id(tour.between_s)]
            )
            for tour in middles.tours
        ]
        value = np.array([whole.value[group].sum() for group in groups])
        mass_kg = np.array([whole.mass_kg[group].sum() for group in groups])
        return cls(Instance(tours, value, mass_kg), groups, whole)

    def first_routes(self) -> list[Route]:
        return repair(self.instance, [[] for _ in self.instance.tours])

    def in_detail(self, routes: list[Route]) -> list[Route]:
        """Routes through groups, as routes through their pieces. They may not be feasible."""
        return [
            two_opt(tour, [piece for group in route for piece in self.groups[group]])
            for tour, route in zip(self.whole.tours, routes, strict=True)
        ]


def _groups(between_s: Array, pieces: Array, count: int) -> list[Route]:
    """Each centre is the piece farthest from those before it, and each piece joins its nearest."""
    apart_s = np.full(len(pieces), np.inf)
    centres = np.zeros(len(pieces), int)
    for _ in range(min(count, len(pieces))):
        centre = apart_s.argmax()
        from_centre_s = between_s[pieces[centre], pieces].astype(float)
        from_centre_s[centre] = -1
        centres[from_centre_s < apart_s] = centre
        apart_s = np.minimum(apart_s, from_centre_s)
    return [_chain(between_s, pieces[centres == centre]) for centre in np.unique(centres)]


def _chain(between_s: Array, pieces: Array) -> Route:
    """The pieces, each followed by the nearest that is left."""
    chain, left = [int(pieces[0])], pieces[1:]
    while len(left):
        chain.append(int(left[between_s[chain[-1], left].argmin()]))
        left = left[left != chain[-1]]
    return chain
