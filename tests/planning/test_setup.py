import re

import pytest
import shapely
from planning_sea import FRAME, chart, problem

from seahelm.core.errors import InputError

BOX = shapely.box(-100, -50, 100, 300)


@pytest.mark.parametrize(
    ("layers", "cause"),
    [
        ({"land": [BOX]}, "is on land"),
        ({"keep_out": [BOX]}, "is in a keep-out zone"),
        ({"fence": [shapely.box(-500, -900, 500, -50)]}, "is outside the fence"),
    ],
)
def test_a_home_out_of_the_water_is_told_the_nearest(layers, cause):
    with pytest.raises(InputError, match=f"--home .* {cause}; the nearest water is 51 m") as error:
        problem([], on=chart(**layers))
    lat, lon = map(float, re.search(r"at (\S+),(\S+)$", str(error.value)).groups())
    assert FRAME.to_point(lat, lon) == pytest.approx(-51j, abs=0.2)


@pytest.mark.parametrize(
    ("finish_m", "land", "words"),
    [
        (7_300, [], "--finish is at least 7,300 m .* covers 7,200 m"),
        (900, [shapely.box(400, -4_000, 500, 4_000)], "--finish is at least 8,"),
        (900, [shapely.box(400, -20_000, 500, 20_000)], "--finish cannot be reached by water"),
        (900, [shapely.box(400, -500, 1_000, 500)], "--finish .* is on land"),
    ],
)
def test_a_finish_that_cannot_be_made(finish_m, land, words):
    with pytest.raises(InputError, match=words):
        problem([], finish=finish_m, on=chart(land=land))


def test_too_many_pieces():
    with pytest.raises(InputError, match="5,001 pieces"):
        problem([0j] * 5_001)
