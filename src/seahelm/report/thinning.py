"""Which rows to draw, so that a week's run makes a page as light as an afternoon's."""

import numpy as np

from seahelm.core.arrays import Array, Scalar

MAX_TRACK_POINTS = 20_000
MAX_POINTS = 4_000


def evenly(count: int, most: int = MAX_POINTS) -> Array:
    """Indices at even steps, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def keeping_peaks(values: Scalar) -> Array:
    """Indices of the ends, and of the least and greatest in each stretch, so no spike is lost."""
    if values.size <= MAX_POINTS:
        return np.arange(values.size)
    stretches = np.array_split(np.arange(values.size), MAX_POINTS // 2)
    # A gap counts only in a stretch that holds nothing else.
    low, high = np.nan_to_num(values, nan=np.inf), np.nan_to_num(values, nan=-np.inf)
    peaks = [each[[low[each].argmin(), high[each].argmax()]] for each in stretches]
    return np.unique([*peaks, (0, values.size - 1)])
