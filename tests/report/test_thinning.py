import numpy as np

from seahelm.report.thinning import MAX_POINTS, keeping_peaks


def test_thinning_keeps_the_ends_and_lone_spikes():
    values = np.random.default_rng(0).normal(size=250_000)
    values[[12_345, 200_001]] = 50, -50
    drawn = keeping_peaks(values)
    assert drawn.size <= MAX_POINTS + 2
    assert {0, 12_345, 200_001, 249_999} <= set(drawn)
