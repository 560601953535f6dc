"""The operator at the ground station: a target of theirs, and what they are shown."""

import pytest
from links.mavlink_bench import HERE, SUB, THERE, WAYPOINT, Bench, controls

from seahelm.core.messages import Hold, Notice, Reply, RunWarning, TargetEstimate, Waypoint

ELSEWHERE = (HERE[0], HERE[1] + 3_000)
BESIDE = (HERE[0] + 100, HERE[1])


def shown(bench, target, reports=4, **report):
    """The changes of control, and the targets sent, while the autopilot shows a place."""
    changes, targets = [], []
    for _ in range(reports):
        if target:
            bench.echo(target)
        changes += controls(bench.report(0.25, **report))
        targets += bench.targets()
    return [change.granted for change in changes], targets


@pytest.fixture
def sailing():
    bench = Bench().connected()
    bench.command(WAYPOINT)
    bench.sent()
    assert shown(bench, THERE) == ([], [])
    return bench


def test_a_go_to_is_obeyed_until_the_mode_is_changed_and_changed_back(sailing):
    sailing.command(WAYPOINT)
    assert shown(sailing, ELSEWHERE) == ([False], [])
    assert "to hand back, choose another mode and then GUIDED" in sailing.driver.trouble
    assert shown(sailing, BESIDE) == ([], []), "it has arrived there"
    sailing.far.out.heartbeat_send(**sailing.vehicle | {"custom_mode": 4})
    assert shown(sailing, None, 1)[0] == [False, True]
    sailing.command(WAYPOINT)
    assert shown(sailing, BESIDE, 1) == ([], [(3576, *THERE)])


def test_a_go_to_is_noticed_where_an_earlier_waypoint_was(sailing):
    sailing.command(Waypoint(ELSEWHERE[0] / 1e7, ELSEWHERE[1] / 1e7))
    assert shown(sailing, THERE, 2)[0] == shown(sailing, ELSEWHERE)[0] == []
    assert shown(sailing, THERE) == ([False], [])


@pytest.mark.parametrize(("result", "changes"), [(0, [False]), (2, [])])
def test_a_go_to_that_our_target_erased_is_noticed_by_its_acknowledgement(sailing, result, changes):
    sailing.far.out.command_ack_send(192, result)
    assert shown(sailing, THERE)[0] == changes


def test_a_go_to_is_noticed_during_a_hold(sailing):
    sailing.command(Hold())
    assert shown(sailing, None, 12)[0] == shown(sailing, BESIDE)[0] == []
    assert shown(sailing, ELSEWHERE) == ([False], [])


def test_a_go_to_that_itself_chooses_guided_is_not_overruled(sailing):
    shown(sailing, THERE, heartbeat={"custom_mode": 4})
    assert controls(sailing.report(0.1))[0].granted
    sailing.command(WAYPOINT)
    assert sailing.targets() == []
    assert shown(sailing, ELSEWHERE) == ([False], [])


def test_somebody_elses_velocity_is_noticed_by_the_echos_silence(sailing):
    assert shown(sailing, None, 6) == ([], [])
    assert shown(sailing, None, 4) == ([False], [])


def test_arriving_is_no_takeover_and_a_target_that_was_dropped_is_sent_again(sailing):
    assert shown(sailing, BESIDE, 1) == ([], [(3576, *THERE)])
    shown(sailing, THERE, place=THERE)
    assert shown(sailing, (THERE[0] - 200, THERE[1]), 20, place=THERE) == ([], [])


def test_keeping_station_at_a_false_position_is_no_takeover(sailing):
    sailing.command(Hold())
    shown(sailing, None, 12, ekf=0x833F, place=ELSEWHERE)
    shown(sailing, ELSEWHERE, ekf=0x833F, place=ELSEWHERE)
    assert shown(sailing, ELSEWHERE, 8)[0] == []


@pytest.mark.parametrize(
    ("target", "granted"), [((THERE[0] - 250, THERE[1]), True), (ELSEWHERE, False)]
)
def test_after_a_dropped_link_an_arrival_is_told_from_a_go_to(sailing, target, granted):
    assert controls(sailing.driver.receive(b"", 10))[0].granted is False
    sailing.now_s = 200
    assert shown(sailing, target)[0][-1] == granted


def test_a_target_from_before_a_restart_is_replaced():
    bench = Bench().connected()
    bench.command(WAYPOINT)
    assert shown(bench, ELSEWHERE) == ([], [(3576, *THERE)])


def test_the_autopilots_own_detour_is_no_takeover():
    bench = Bench()
    bench.parameters["OA_TYPE"] = 1
    shown(bench.connected(), THERE)
    assert shown(bench, ELSEWHERE)[0] == []


def test_a_subs_go_to_is_noticed_by_its_bearing_and_distance():
    bench = Bench(SUB).connected()
    bench.command(WAYPOINT)

    def leg(bearing_deg, distance_m, place):
        bench.far.out.nav_controller_output_send(0, 0, 0, bearing_deg, distance_m, 0, 0, 0)
        return [each.granted for each in controls(bench.report(0.25, place=place))], bench.orders()

    for metres in range(50):  # it leaves the place where it entered GUIDED astern
        assert leg(180, metres, (HERE[0] + 90 * metres, HERE[1]))[0] == []
    bench.now_s += 0.75  # so that its velocity is due again
    there = HERE[0] + 4_500, HERE[1]
    assert [leg(90, 20, there), leg(90, 20, there)] == [([], []), ([False], [])]


def texts(bench, reply, seconds):
    said = []
    for _ in range(4 * seconds):
        bench.report(0.25)
        bench.driver.obey(reply, bench.now_s)
        for each in (each for each in bench.sent() if each.get_msgId() == 253):
            begun = said.pop()[1] if each.chunk_seq else ""
            said.append((each.severity, begun + each.text))
            assert len(each.text) < 50 or each.id
    return said


def test_the_state_and_each_warning_are_said_once_in_plain_text():
    bench, long = Bench().connected(), "<b>\x1b" + "x" * 87
    warnings = RunWarning("file", long), RunWarning("no-way", "Another boat's.", "2")
    reply = Reply("holding", [], None, [], reason="as ordered", boat="1", warnings=warnings)
    assert texts(bench, reply, 30) == [
        (6, "Seahelm: holding: as ordered"),
        (4, "Seahelm: ?b??" + "x" * 87),
    ]
    assert texts(bench, reply, 40) == [(6, "Seahelm: holding: as ordered")], "for a latecomer"


def test_the_target_is_marked_as_traffic():
    bench = Bench().connected()
    target = TargetEstimate("2", 41.779, 3.034, ((1, 0), (0, 1)), 2, 30, 1500, (0.3, 0), "straight")
    bench.driver.obey(Reply("tracking", [], None, [target], boat="1"), 0)
    [mark] = [each for each in bench.sent() if each.get_msgId() == 246]
    assert (mark.lat, mark.lon, mark.callsign, mark.heading) == (*THERE, "TGT 2", 9_000)
    assert (mark.flags, mark.tslc, mark.get_srcSystem()) == (1 | 4 | 16, 0, 7)


def test_the_autopilots_texts_become_notices_whole():
    bench = Bench().connected()
    bench.far.out.statustext_send(4, b"a" * 50, 7, 0)
    bench.far.out.statustext_send(4, b"b", 7, 1)
    bench.far.out.statustext_send(6, b"c" * 50, 8, 0)
    notices = [each for each in bench.report() + bench.report(2) if isinstance(each, Notice)]
    assert notices == [Notice(0, "warning", "a" * 50 + "b"), Notice(2, "info", "c" * 50)]
