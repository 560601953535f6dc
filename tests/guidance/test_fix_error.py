"""The fixes' own error, which no range can reveal, counts in the accuracy."""

import cmath

import pytest
from scripted_sea import Boat

TARGET = 70 + 40j
SDS_IN_ACCURACY = 2.448


@pytest.mark.parametrize(
    ("sent_m", "stated_m", "expected_m"), [(None, None, 1.5), (None, 4.0, 4.0), (0.8, 4.0, 0.8)]
)
def test_it_comes_from_the_receiver_or_the_flag_or_is_ordinary(sent_m, stated_m, expected_m):
    boat = Boat(position_error=stated_m, range_noise=0.3)
    boat.fix_sd, boat.fix_error = sent_m, 2 * expected_m
    estimate = boat.sail(90, TARGET).targets[0]
    assert 1 <= estimate.accuracy / (SDS_IN_ACCURACY * expected_m) < 1.35
    assert boat.miss(TARGET)[1]


def test_it_grows_under_water_and_not_for_a_deep_transducer():
    accuracies_m = []
    for depths_m in ((6.0, 6.0), (0.0, 15.0)):
        boat = Boat(target_speed=0.2)
        boat.fix_sd = None
        for boat.depth_m in depths_m:
            estimate = boat.sail(60, lambda time_s: TARGET + cmath.rect(60, time_s / 400)).targets[
                0
            ]
        accuracies_m.append(estimate.accuracy)
    # 2% of the 360 m run since it dived
    assert accuracies_m[0] < 7 < SDS_IN_ACCURACY * 7.2 / 1.5 < accuracies_m[1]


def test_an_accuracy_that_it_rules_out_is_warned_of_at_the_first_fix():
    boat = Boat(accuracy=1.0)
    boat.fix_sd = None
    boat.tell(boat.fix())
    assert "--position-error" in boat.warned()["accuracy"]
    assert boat.sail(80, TARGET).state == "tracking"
