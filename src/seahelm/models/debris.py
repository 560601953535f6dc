"""Pieces of debris, as they were sighted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from seahelm.core.arrays import Array, Points
from seahelm.core.geodesy import LocalFrame

MAX_PIECES = 5_000


class Piece(Struct, frozen=True, omit_defaults=True):
    """`time` is Unix time. Without one, this is where the piece is at departure."""

    id: str
    lat: float
    lon: float
    value: float = 1.0
    mass_kg: float | None = None
    time: float | None = None


class Debris(NamedTuple):
    """Pieces as columns. Each was at its point at `seen_s`, which may be before departure."""

    ids: tuple[str, ...]
    points_m: Points
    seen_s: Array
    value: Array
    mass_kg: Array

    @classmethod
    def of(cls, pieces: Sequence[Piece], frame: LocalFrame, start: float) -> "Debris":
        lats, lons = np.array([(piece.lat, piece.lon) for piece in pieces]).reshape(-1, 2).T
        return cls(
            tuple(piece.id for piece in pieces),
            frame.to_point(lats, lons),
            np.array([0.0 if each.time is None else each.time - start for each in pieces]),
            np.array([piece.value for piece in pieces], float),
            np.array([piece.mass_kg or 0.0 for piece in pieces], float),
        )
