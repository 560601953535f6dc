import math
from types import SimpleNamespace

import pytest

from seahelm.bridges.readings import BatteryGauge, battery_share, cola2_battery_share, position_sd_m


def battery(**fields):
    empty = {"percentage": 0.0, "charge": 0.0, "capacity": 0.0, "present": True}
    return SimpleNamespace(**empty | fields)


@pytest.mark.parametrize(
    ("read", "fields", "share"),
    [
        (battery_share, {"percentage": 0.62}, 0.62),
        (battery_share, {}, 0.0),
        (battery_share, {"present": False}, None),
        (battery_share, {"percentage": math.nan}, None),
        (battery_share, {"percentage": -0.01}, None),  # MAVROS, with no monitor
        (cola2_battery_share, {"charge": 93.0}, 0.93),  # COLA2's own simulator
        (cola2_battery_share, {"charge": 10.0, "capacity": 40.0}, 0.25),
        (cola2_battery_share, {"charge": 10.0, "percentage": 0.5}, 0.5),
    ],
)
def test_a_batterys_share(read, fields, share):
    gauge = BatteryGauge()
    gauge.hear("", read(battery(**fields)))
    assert gauge.share() == share


def test_the_emptiest_battery_counts_until_it_falls_silent():
    now_s = 0.0
    gauge = BatteryGauge(lambda: now_s)
    gauge.hear("id1", 0.3)
    now_s = 20.0
    gauge.hear("id0", 0.8)
    assert gauge.share() == 0.3
    now_s = 40.0
    assert gauge.share() == 0.8
    now_s = 60.0
    assert gauge.share() is None


@pytest.mark.parametrize(
    ("variances_m2", "sd_m"),
    [((1, 4), 2), ((0, 0), None), ((-1, 0), None), ((math.nan, 1), None), ((math.inf, 1), 1e5)],
)
def test_a_fixs_error(variances_m2, sd_m):
    assert position_sd_m(*variances_m2) == sd_m
