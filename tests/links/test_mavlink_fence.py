"""Reading the autopilot's fence, and its parameters."""

import math

import pytest
from fleet_missions import place
from links.mavlink_bench import Bench, controls
from shapely import Point, Polygon

from seahelm.core.messages import Fence
from seahelm.links.mavlink.advice import advice
from seahelm.links.mavlink.emulated.storage import ROVER_DEFAULTS, SUB_DEFAULTS

ENABLED = 1 << 20
INCLUDE, EXCLUDE, INCLUDE_CIRCLE, EXCLUDE_CIRCLE, RETURN_POINT = 5001, 5002, 5003, 5004, 5000


def square(command, centre_m, half_m):
    return [(command, 4, centre_m + half_m * way) for way in (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j)]


def e7(point_m):
    return [round(1e7 * angle) for angle in place(point_m)]


class FencedBench(Bench):
    """Every third answer about the fence's items is lost."""

    def __init__(self, items, **parameters):
        super().__init__()
        self.items, self.sensors, self.events, self._asked = items, ENABLED, [], 0
        self.parameters |= {"FENCE_ENABLE": 1, "FENCE_TYPE": 4} | parameters

    def run(self, seconds):
        for _ in range(4 * seconds):
            self.status(self.sensors, self.sensors)
            self.events += self.report(0.25)
            for asked in self.answer():
                self._reply(asked)
        return self

    def _reply(self, asked):
        out, kind = self.far.out, asked.get_msgId()
        self._asked += kind in (43, 51)
        if kind == 76 and (asked.command, asked.param1) == (512, 242):
            out.home_position_send(*e7(0j), 0, 0, 0, 0, [1, 0, 0, 0], 0, 0, 0)
        elif kind == 43 and asked.mission_type == 1 and self._asked % 3:
            out.mission_count_send(7, 191, len(self.items), 1)
        elif kind == 51 and self._asked % 3:
            command, size, point_m = self.items[asked.seq]
            fields = asked.seq, 0, command, 0, 0, size, 0, 0, 0, *e7(point_m), 0, 1
            out.mission_item_int_send(7, 191, *fields)

    @property
    def fences(self):
        return [event.limits for event in self.events if isinstance(event, Fence)]

    def allows(self, *points_m):
        def within(polygons, point_m):
            spot = Point(place(point_m)[::-1])
            return any(Polygon(outline, holes).contains(spot) for outline, *holes in polygons)

        fence = self.fences[-1]
        return [
            (fence.inside is None or within(fence.inside, m)) and not within(fence.keep_out, m)
            for m in points_m
        ]


def test_it_is_read_before_any_steering_and_less_its_margin():
    items = [(RETURN_POINT, 0, 0j), *square(INCLUDE, 0, 50), *square(EXCLUDE, 20, 5)]
    bench = FencedBench([*items, (EXCLUDE_CIRCLE, 10, -20)]).run(15)
    assert bench.allows(47.9j, 12.9, -7.9) == [True] * 3
    assert bench.allows(48.1j, 13.1, -8.1) == [False] * 3
    [granted] = [each for each in controls(bench.events) if each.granted]
    assert isinstance(bench.events[bench.events.index(granted) - 1], Fence)


@pytest.mark.parametrize(("options", "allowed"), [(0, False), (2, True)])
def test_inclusions_intersect_unless_the_option_joins_them(options, allowed):
    items = [*square(INCLUDE, 0, 50), (INCLUDE_CIRCLE, 40, 60)]
    bench = FencedBench(items, FENCE_OPTIONS=options, FENCE_TYPE=6, FENCE_RADIUS=80).run(10)
    assert bench.allows(35, 0, 77.8, 78.1) == [True, allowed, allowed, False]


def test_it_follows_a_new_fence_and_a_switch_and_says_nothing_of_the_same():
    bench = FencedBench(square(INCLUDE, 0, 50)).run(50)
    assert len(bench.fences) == 1
    bench.items = square(INCLUDE, 0, 20)
    assert bench.run(25).allows(17, 30) == [True, False]
    bench.sensors = 0
    assert bench.run(1).allows(1_000) == [True]


def test_a_fence_that_only_reports_still_counts_for_rover_stops_at_it():
    bench = FencedBench(square(INCLUDE, 0, 50), FENCE_ACTION=0)
    bench.sensors = 0
    assert bench.run(10).allows(60) == [False]


@pytest.mark.parametrize(
    "items",
    [square(INCLUDE, 0, 50)[:3], [(INCLUDE_CIRCLE, math.nan, 0j)], [(INCLUDE, math.inf, 0j)]],
)
def test_a_fence_that_makes_no_sense_stops_the_steering(items):
    bench = FencedBench(items).run(10)
    assert bench.fences == []
    assert controls(bench.events)[-1].reason == "the autopilot's fence has not been read yet"


def test_an_autopilot_that_answers_no_parameter_is_steered_after_a_while():
    bench = FencedBench([])
    bench.parameters, bench.sensors = {}, 0
    assert controls(bench.run(8).events)[-1].granted
    assert [each.words for each in bench.driver.inspect()] == [
        "the autopilot did not send its parameters"
    ]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"WP_SPEED": 5}, "WP_SPEED is 5 m/s"),
        ({"FENCE_ENABLE": 0}, "FENCE_ENABLE"),
        ({"FENCE_ACTION": 0}, "FENCE_ACTION"),
        ({"BATT_MONITOR": 0}, "BATT_MONITOR"),
        ({"BATT_CAPACITY": 3_300}, "BATT_CAPACITY"),
        ({"BATT_LOW_VOLT": 0}, "BATT_LOW_VOLT"),
        ({"FS_THR_ENABLE": 1}, "FS_THR_ENABLE"),
        ({"FS_GCS_ENABLE": 0}, "FS_GCS_ENABLE"),
        ({"FS_ACTION": 2}, "FS_ACTION"),
        ({"GUID_OPTIONS": 64}, "GUID_OPTIONS"),
        ({"OA_TYPE": 2}, "OA_TYPE"),
    ],
)
def test_each_parameter_that_matters_gets_its_advice(change, named):
    good = ROVER_DEFAULTS | {"WP_SPEED": 1, "FENCE_ENABLE": 1, "BATT_CAPACITY": 18_000}
    good |= {"BATT_FS_LOW_ACT": 1, "BATT_LOW_VOLT": 13, "FS_ACTION": 3}
    good |= {"FS_THR_ENABLE": 0, "FS_GCS_ENABLE": 1}
    assert [each.verdict for each in advice(good, False, 1.0)] == ["ok"]
    [finding] = advice(good | change, False, 1.0)
    assert named in finding.words


def test_a_sub_is_told_of_its_own_failsafes():
    words = " ".join(each.words for each in advice(SUB_DEFAULTS, True, 0.5))
    assert "FS_PILOT_INPUT to 0" in words
    assert "FS_GCS_ENABLE to 0" in words
