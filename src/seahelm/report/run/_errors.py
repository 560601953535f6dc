"""How far estimates lay from the truth, where a simulated vehicle recorded it."""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Mask, Scalar
from seahelm.core.ellipse import holds
from seahelm.core.geodesy import LocalFrame
from seahelm.runtime.history import Estimates, rows


class Errors(NamedTuple):
    elapsed_s: Scalar
    distance_m: Scalar
    inside_ellipse: Mask


def true_errors(estimates: Estimates) -> Errors | None:
    known = rows(estimates, np.isfinite(estimates.true_lat))
    if not known.elapsed_s.size:
        return None
    frame = LocalFrame(known.lat[-1], known.lon[-1])
    miss_m = frame.to_local(known.true_lat, known.true_lon) - frame.to_local(known.lat, known.lon)
    return Errors(known.elapsed_s, np.hypot(*miss_m), holds(known.covariance_m2, miss_m))
