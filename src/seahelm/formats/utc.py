"""Instants, as files spell them."""

import numpy as np

from seahelm.core.arrays import Array, Scalar


def utc(time_s: Scalar, unit: str = "ms") -> Array:
    """ISO 8601 text. NumPy's calendar, unlike Python's, spans every time that an event may have."""
    instants = np.round(np.multiply(time_s, 1000)).astype("datetime64[ms]")
    return np.datetime_as_string(instants.astype(f"datetime64[{unit}]"), timezone="UTC")
