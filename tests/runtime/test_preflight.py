import pytest
from links.fault_missions import LEARNED
from links.rig import NO_CHART, START_S, Rig

from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.links.emulation.emulator import Lockstep
from seahelm.links.emulation.faults import Fault
from seahelm.runtime.preflight import findings, listen
from seahelm.sim.target_world import TargetWorld


@pytest.mark.parametrize(
    ("fault", "failures"),
    [
        ("takeover", set()),
        ("no-fix", {"fix"}),
        ("low-battery", {"battery"}),
        ("link-down", {"vehicle", "fix"}),
        ("silent-modem", {"modem", "ping"}),
    ],
)
def test_each_fault_is_found_and_nothing_is_ordered(fault, failures):
    settings = TrackSettings()
    rig = Rig(TargetWorld(settings, NO_CHART, START_S), [Fault(fault, 0, 100)])
    heard = listen(*rig.connections(), settings, Lockstep(rig.emulator), patience_s=30)
    found = findings(heard, settings, NO_CHART, Tracker(settings, NO_CHART, LEARNED))
    assert {each.subject for each in found if each.verdict == "FAIL"} == failures
    assert rig.autopilot.orders == []


@pytest.mark.parametrize(("offset_m", "verdict"), [(0, "ok"), (100, "FAIL")])
def test_the_autopilots_parameters_and_fence_are_judged(offset_m, verdict):
    settings = TrackSettings()
    rig = Rig(TargetWorld(settings, NO_CHART, START_S))
    storage = rig.autopilot.storage
    storage.fence = [rig.sea.vehicle.place(offset_m + 50 * way) for way in (1, 1j, -1, -1j)]
    storage.parameters["FENCE_ENABLE"] = 1
    heard = listen(*rig.connections(), settings, Lockstep(rig.emulator), patience_s=30)
    found = findings(heard, settings, NO_CHART, Tracker(settings, NO_CHART, LEARNED))
    assert [each.verdict for each in found if each.subject == "fence"] == [verdict]
    assert any("WP_SPEED is 2 m/s" in each.words for each in found)
    assert rig.autopilot.orders == []
