"""MAVSDK, which shares no code with pymavlink, reads both ends of our link."""

import json
from contextlib import closing, contextmanager

from links.rig import NO_CHART, START_S, apart_m
from mavsdk import Configuration, Mavsdk
from mavsdk.plugins.mavlink_direct import MavlinkDirect
from mavsdk.plugins.telemetry import Telemetry
from peers import eventually

from seahelm.core.messages import Reply, Waypoint
from seahelm.guidance.settings import TrackSettings
from seahelm.links.emulation.ends import serve
from seahelm.links.mavlink.driver import ArduPilot
from seahelm.links.mavlink.emulated.autopilot import EmulatedArduPilot
from seahelm.sim.target_world import TargetWorld


@contextmanager
def overheard(as_autopilot):
    """Our driver steers our emulated boat, and MAVSDK gets a copy of one side over UDP."""
    sea = TargetWorld(TrackSettings(speed=1.25), NO_CHART, START_S)
    autopilot, driver = EmulatedArduPilot(sea), ArduPilot(sea.settings)
    stream, address = serve("udpout:127.0.0.1:0")
    context = Configuration.create_manual(*((1, 1) if as_autopilot else (245, 190)), True)
    with closing(stream), Mavsdk(context) as mavsdk:
        mavsdk.add_any_connection(address.replace("udpout:", "udpout://"))

        def exchange():
            sea.advance(sea.now_s + 0.05)
            reports = autopilot.transmit(sea.now_s)
            driver.receive(reports, sea.now_s)
            driver.obey(Reply("tracking", [], Waypoint(36.81, -122.01), []), sea.now_s)
            orders = driver.transmit(sea.now_s)
            autopilot.receive(orders, sea.now_s)
            stream.read(4096)
            stream.write(orders if as_autopilot else reports)
            return True

        def until(condition):
            return eventually(lambda: exchange() and condition())

        yield until(mavsdk.get_systems)[0], sea, until


def test_mavsdk_reads_the_emulated_boat():
    with overheard(as_autopilot=False) as (system, sea, until):
        telemetry = Telemetry(system)
        until(lambda: telemetry.position().latitude_deg > 0 and telemetry.armed())
        until(lambda: telemetry.battery().remaining_percent == 80)
        until(lambda: telemetry.gps_info().fix_type.name == "FIX_3D")
        until(lambda: telemetry.flight_mode().name == "OFFBOARD")  # its word for GUIDED
        position = telemetry.position()
        assert apart_m((position.latitude_deg, position.longitude_deg), sea.vehicle.place()) < 30


def test_mavsdk_reads_the_drivers_orders():
    with overheard(as_autopilot=True) as (system, _, until):
        heard = {}

        def note(message, _):
            if message.component_id == 191:
                fields = json.loads(message.fields_json)
                heard[message.message_name, fields.get("command")] = fields

        direct = MavlinkDirect(system)
        direct.subscribe_message("", note)
        wanted = [
            ("HEARTBEAT", None),
            ("SET_POSITION_TARGET_GLOBAL_INT", None),
            ("COMMAND_LONG", 178),
        ]
        until(lambda: all(key in heard for key in wanted))
        direct.destroy()
        heartbeat, target, speed = (heard[key] for key in wanted)
        assert (heartbeat["type"], heartbeat["autopilot"]) == (18, 8)
        assert (target["type_mask"], target["coordinate_frame"]) == (3576, 6)
        assert (target["lat_int"], target["lon_int"]) == (368_100_000, -1_220_100_000)
        assert (speed["param1"], speed["param2"]) == (1, 1.25)
