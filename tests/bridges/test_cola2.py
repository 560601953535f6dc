"""The packed bridge on a real rosmaster and rospy, against a stand-in for the Sparus II."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack
from itertools import count
from select import select

import pytest
from bridges import harbour
from bridges.stand_ins.captain_model import SAFETY_KEEP_POSITION
from peers import DEADLINE_S, absent, eventually, free_port
from synthetic_runs import START_S

from seahelm.cli.bridge import bridge

PYTHON = os.environ.get("SEAHELM_ROS1_PYTHON", "/usr/bin/python3")
PACKAGES = "python3-rospy python3-rosmaster python3-sensor-msgs python3-std-srvs python3-genpy"


@pytest.fixture(scope="module")
def ros(tmp_path_factory):
    """A folder with the bridge, and the environment in which nodes find a master on loopback."""
    imports = [PYTHON, "-c", "import genpy, rospy, sensor_msgs, std_srvs"]
    if not shutil.which("rosmaster") or subprocess.run(imports, check=False).returncode:
        absent(f"ROS 1 is not installed; on Debian: apt-get install {PACKAGES}")
    folder, port = tmp_path_factory.mktemp("ros"), free_port()
    bridge("cola2", out=folder / "bridge.pyz")
    subprocess.run([PYTHON, harbour.STAND_INS / "cola2_types.py", folder], check=True)
    environment = os.environ | {
        "ROS_IP": "127.0.0.1",
        "ROS_HOSTNAME": "127.0.0.1",
        "ROS_MASTER_URI": f"http://127.0.0.1:{port}",
        "ROS_HOME": str(folder),
        "PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")]),
    }
    with harbour.running(["rosmaster", "--core", "-p", str(port)], env=environment):
        eventually(lambda: listening(port))
        yield folder, environment


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def launch(ros, tmp_path):
    folder, environment = ros
    environment = environment | {"ROS_NAMESPACE": f"/{tmp_path.name}"}

    def launch(*flags, track_flags=(), collecting=False):
        """The time-out is long unless a test asks, since a busy machine may stall for seconds."""
        stand_in = [PYTHON, harbour.STAND_INS / "sparus.py"]
        sparus = harbour.Peer(stack.enter_context(harbour.running(stand_in, env=environment)))
        command = [PYTHON, folder / "bridge.pyz", "--speed", "0.3", "--fix-timeout", "600", *flags]
        mission = harbour.collect_command if collecting else harbour.track_command
        command += ["--", *mission(tmp_path), *track_flags]
        node = stack.enter_context(harbour.running(command, env=environment))
        sparus.connect()
        return sparus, node

    with ExitStack() as stack:
        yield launch


def under_way(sparus, depth_m=0.0):
    last = harbour.sail_over_ros(sparus, pings=3, depth_m=depth_m).last
    assert last["goal"]
    return last


def test_a_harbour_mission_is_about_as_accurate_as_over_stdio(launch, tmp_path):
    sparus, _ = launch()
    harbour.assert_as_good_as_stdio(harbour.sail_over_ros(sparus, 80), tmp_path, 80)


@pytest.mark.parametrize(("flags", "kept_m"), [([], 2.5), (["--depth", "1.5"], 1.5)])
def test_sections_keep_depth_and_speed(launch, flags, kept_m):
    last = under_way(launch(*flags)[0], depth_m=2.5)
    expected = {"reference": 1, "heave_mode": 0, "final_depth": kept_m, "surge_velocity": 0.3}
    assert last["section"].items() >= expected.items()
    assert last["event"]["depth"] == 2.5


def test_it_collects(launch):
    harbour.assert_collects(launch(collecting=True)[0])


def test_it_steers_again_after_a_gap_in_navigation(launch):
    sparus, _ = launch()
    last = under_way(sparus)["event"]
    sparus.lose_navigation(seconds=2.2)
    place, times = {name: last[name] for name in ("lat", "lon", "heading")}, count(last["time"] + 3)
    eventually(lambda: sparus.nav(time=next(times), **place)["goal"])


def test_the_modem_may_be_on_a_port_of_seahelms_own(launch):
    lat, lon = harbour.away(harbour.QUAY, 45, 30)
    seconds = count()

    def next_fix():
        return sparus.nav(time=START_S + next(seconds), lat=lat, lon=lon, heading=0.0)

    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"nanomodem:socket://127.0.0.1:{server.getsockname()[1]}"
        sparus, _ = launch(track_flags=["--modem", address])
        eventually(lambda: next_fix() and select([server], [], [], 0)[0])
        modem, _ = server.accept()

    def estimates():
        if select([modem], [], [], 0)[0] and b"$P001" in modem.recv(100):
            modem.sendall(b"$P001\r\n#R001T00640\r\n")
        return next_fix()["estimates"]

    with modem:
        assert eventually(estimates)[0]["id"] == "1"


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "rosnode kill", "guidance killed"])
def test_however_it_ends_the_vehicle_keeps_position(launch, ending):
    sparus, node = launch()
    under_way(sparus)
    if ending == "rosnode kill":
        sparus.kill_node()
    elif ending == "guidance killed":
        os.kill(harbour.child_of(node), signal.SIGKILL)
    else:
        node.send_signal(signal.Signals[ending])
    assert node.wait(DEADLINE_S) == (ending == "guidance killed")
    assert sparus.look()["holding"]


def test_after_a_takeover_the_captain_is_never_called_again(launch):
    sparus, node = launch()
    last = under_way(sparus)
    assert not sparus.take_over(state=SAFETY_KEEP_POSITION)["event"]["granted"]
    assert not sparus.enable(wanted=True)
    for second in range(20, 80, 5):
        place = {name: last["event"][name] for name in ("lat", "lon", "heading")}
        sparus.nav(time=START_S + second, **place)
    node.terminate()
    assert node.wait(DEADLINE_S) == 0
    assert sparus.look()["calls"] == last["calls"]


def test_a_safety_abort_ends_our_section_and_starts_nothing(launch):
    sparus, _ = launch()
    under_way(sparus)
    seen = sparus.abort()
    assert (seen["goal"], seen["holding"]) == (None, False)
    assert "safety supervisor" in seen["event"]["reason"]


def test_lost_navigation_brings_a_hold(launch):
    sparus, _ = launch("--fix-timeout", "3")
    under_way(sparus)
    assert sparus.outcome(kind="control")["holding"]
