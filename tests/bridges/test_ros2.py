"""The packed bridge on real rclpy, which SEAHELM_ROS2_PYTHON must name: see docs/ros.md."""

import os
import signal
from contextlib import ExitStack

import pytest
from bridges import harbour
from peers import DEADLINE_S, eventually
from synthetic_runs import START_S

from seahelm.cli.bridge import bridge

PYTHON = os.environ.get("SEAHELM_ROS2_PYTHON")

pytestmark = pytest.mark.skipif(not PYTHON, reason="ROS 2 is tested apart: see docs/ros.md")


@pytest.fixture
def launch(tmp_path):
    environment = os.environ | {
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "FASTDDS_DEFAULT_PROFILES_FILE": str(harbour.STAND_INS / "loopback.xml"),
        "ROS_HOME": str(tmp_path),
    }
    namespace = ["--ros-args", "-r", f"__ns:=/{tmp_path.name}", "--"]
    bridge("ros2", out=tmp_path / "bridge.pyz")

    def launch(*flags):
        stand_in = [PYTHON, harbour.STAND_INS / "ros2_boat.py", *namespace]
        boat = harbour.Peer(stack.enter_context(harbour.running(stand_in, env=environment)))
        command = [PYTHON, tmp_path / "bridge.pyz", *namespace, "--fix-timeout", "600", *flags]
        command += ["--", *harbour.track_command(tmp_path)]
        node = stack.enter_context(harbour.running(command, env=environment))
        boat.connect()
        return boat, node

    with ExitStack() as stack:
        yield launch


def test_a_harbour_mission_is_about_as_accurate_as_over_stdio(launch, tmp_path):
    boat, _ = launch()
    harbour.assert_as_good_as_stdio(harbour.sail_over_ros(boat, 80), tmp_path, 80)


@pytest.mark.parametrize(("flags", "depth_m"), [([], 0.0), (["--submerged"], 4.0)])
def test_a_fix_needs_its_status_and_takes_heading_and_depth(launch, flags, depth_m):
    boat, _ = launch(*flags)
    lat, lon = harbour.away(harbour.QUAY, 45, 30)
    boat.nav(time=START_S, lat=lat, lon=lon, heading=300.0)
    boat.void_fix(time=START_S + 1, lat=lat, lon=lon)
    event = boat.nav(time=START_S + 2, lat=lat, lon=lon, heading=300.0, depth=4.0)["event"]
    assert (event["time"], event["depth"]) == (START_S + 2, depth_m)
    assert event["heading"] == pytest.approx(300)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "disabled", "guidance killed", "no fix"])
def test_however_it_ends_the_boat_holds_where_it_is(launch, ending):
    boat, node = launch(*["--fix-timeout", "3"] * (ending == "no fix"))
    last = harbour.sail_over_ros(boat, pings=3).last
    assert last["goal"]
    if ending == "disabled":
        assert boat.enable(wanted=False)
    elif ending == "guidance killed":
        os.kill(harbour.child_of(node), signal.SIGKILL)
        assert node.wait(DEADLINE_S) == 1
    elif ending != "no fix":
        node.send_signal(signal.Signals[ending])
        assert node.wait(DEADLINE_S) == 0
    eventually(lambda: boat.look()["holding"])
    assert boat.look()["place"] == [last["event"]["lat"], last["event"]["lon"]]
