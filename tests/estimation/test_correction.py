import cmath

import numpy as np
import pytest

from seahelm.estimation.current.correction import Corrected, Correction
from seahelm.estimation.current.sets import Set
from seahelm.models.sea import Uniform


def after_laps(current_at, speed_share=1.0, across_only=False, side_m=600.0):
    """A boat that thinks it makes 1 m/s sails three squares, and reports once a minute."""
    correction, position_m, random = Correction.unknown(boats=1), 0j, np.random.default_rng(0)
    for minute in range(int(12 * side_m / 60)):
        heading = 1j ** (minute * 60 // side_m)
        position_m += 60 * heading
        noise_mps = complex(*random.normal(0, 0.015, 2))
        unexplained_mps = current_at(position_m) + (speed_share - 1) * heading + noise_mps
        correction = correction.predict(60.0 * minute)
        correction = correction.update(0, Set(position_m, heading, unexplained_mps, across_only))
    return correction


def believed_mps(correction, point_m):
    return complex(Corrected(Uniform(), correction.weights_mps).at(np.complex128(point_m), 0.0))


def test_a_slow_boat_is_not_taken_for_a_current():
    correction = after_laps(lambda _: 0.2 - 0.1j, speed_share=0.92)
    assert believed_mps(correction, 300 + 300j) == pytest.approx(0.2 - 0.1j, abs=0.01)
    assert correction.speed_share(0) == pytest.approx(0.92, abs=0.01)


def test_the_set_across_the_track_is_enough_once_the_boat_has_turned():
    correction = after_laps(lambda _: 0.2 - 0.1j, speed_share=0.5, across_only=True)
    assert believed_mps(correction, 300 + 300j) == pytest.approx(0.2 - 0.1j, abs=0.015)
    assert correction.speed_share(0) == pytest.approx(1, abs=0.01)


def test_an_error_that_varies_from_place_to_place_is_mapped():
    def shear_mps(point_m):
        return 0.08j * cmath.cos(point_m.real / 1_800).real

    correction = after_laps(shear_mps, side_m=4_200.0)
    for point_m in (0j, 2_000 + 0j, 4_200 + 2_000j):
        assert believed_mps(correction, point_m) == pytest.approx(shear_mps(point_m), abs=0.015)
