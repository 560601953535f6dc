"""ArduPilot's own simulator as a clock for Seahelm, with an operator at a ground station.

The simulator is paused whenever Seahelm computes, so a busy machine only makes a run take longer.
The operator and Seahelm are on separate ports of the autopilot, which routes between them.
"""

import cmath
import math
import select
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from seahelm.api.runner import run_mission
from seahelm.core.geodesy import LocalFrame
from seahelm.links.mavlink.wire import Wire, dialect, e7, place_of

HOME = (36.8, -122.0)
FRAME = LocalFrame(*HOME)
VEHICLE = "mavlink:udpin:127.0.0.1:14551"
OPERATOR = ("127.0.0.1", 14550)
STEP_S = 0.1
LONGEST_STEP_S = 0.75
SPEEDUP = 30

Script = Iterator[float | Callable[[], object]]
"""What the operator does. It yields seconds to wait, or a condition to wait for."""


class Hull(NamedTuple):
    binary: str
    model: str
    files: tuple[str, ...]
    parameters: dict[str, float]
    modes: dict[str, int]


_ROVER_MODES = {"AUTO": 10, "GUIDED": 15, "HOLD": 4}
HULLS = {
    "rudder": Hull("ardurover", "motorboat", ("rover", "motorboat"), {}, _ROVER_MODES),
    # This model turns on the spot only at a speed of exactly zero, so a pivot never ends.
    "skid": Hull(
        "ardurover",
        "motorboat-skid",
        ("rover", "motorboat", "rover-skid"),
        {"WP_PIVOT_ANGLE": 0},
        _ROVER_MODES,
    ),
    "sub": Hull(
        "ardusub",
        "vectored",
        ("sub",),
        {"FS_PILOT_INPUT": 0, "SIM_RATE_HZ": 400, "SCHED_LOOP_RATE": 100},
        {"GUIDED": 4, "HOLD": 16},
    ),
}
_STREAMS_S = {"ATTITUDE": STEP_S, "SIMSTATE": 0.2, "SYS_STATUS": 1, "EKF_STATUS_REPORT": 1}
_THRIFT = {"SIM_RATE_HZ": 150, "LOG_BACKEND_TYPE": 0, "EK3_IMU_MASK": 1, "TERRAIN_ENABLE": 0}


class LagError(Exception):
    """The simulator ran on for too long before it could be paused."""


class Simulator:
    """`position_m` is the truth, east + i north of home. `texts` is all that the operator saw."""

    def __init__(self, binaries: Path, hull: str, folder: Path, **parameters):
        self.name, self.hull, self.folder = hull, HULLS[hull], folder
        self.position_m, self.track, self.texts, self.latest = 0j, [], [], {}
        self.on_step: Callable[[], None] = lambda: None
        self._wire, self._items = Wire(255, 190), []
        self._wire.peer = 1, 1
        self._booted_s = self._epoch_s = self._beat_s = 0.0
        self._script, self._until, self._stop = iter(()), lambda: False, None
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(OPERATOR)
        self._socket.settimeout(60)
        chosen = _THRIFT | {"BATT_CAPACITY": 100_000} | self.hull.parameters | parameters
        (folder / "run.parm").write_text("".join(f"{n} {v}\n" for n, v in chosen.items()))
        files = [*(str(binaries / f"{name}.parm") for name in self.hull.files), "run.parm"]
        self._process = subprocess.Popen(
            [
                *("nice", binaries / self.hull.binary, "--model", self.hull.model),
                *("--speedup", str(SPEEDUP), "--defaults", ",".join(files)),
                *("--home", f"{HOME[0]},{HOME[1]},{int(hull != 'sub')},0"),
                *("--serial0", "udpclient:{}:{}".format(*OPERATOR)),
                *("--serial1", VEHICLE.replace("mavlink:udpin", "udpclient")),
            ],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def close(self):
        self._process.kill()
        self._process.wait()
        self._socket.close()

    def boot(self):
        """Until it has a position, and is armed."""
        while self._booted_s < 5:
            self._hear()
            if self.latest.pop("HEARTBEAT", None):
                self._ask_for_streams()
        while not self.armed:
            if self.has("EKF_STATUS_REPORT", "flags", dialect.EKF_POS_HORIZ_ABS):
                self.choose("HOLD")
                self.command(dialect.MAV_CMD_COMPONENT_ARM_DISARM, 1)
            for _ in range(10):
                self._advance()
            if self._booted_s > 120:
                raise TimeoutError(f"it does not arm: {self.texts[-3:]}")
        self._epoch_s = time.time() - self._booted_s
        self.track.clear()

    def now_s(self):
        return self._epoch_s + self._booted_s

    def wait(self):
        before_s = self._booted_s
        self._advance()
        if self._booted_s - before_s > LONGEST_STEP_S:
            raise LagError
        self.on_step()
        while self._until():
            self._until = self._condition(next(self._script, None))

    def play(self, script: Script, mission=None):
        """Until the script ends, or the mission does. Returns the mission's result."""
        self._script, self._until, ended = script, lambda: True, []
        self._stop = ended.append

        @contextmanager
        def stoppable(stop):
            self._stop = stop
            yield

        if mission:
            return run_mission(mission, stoppable=stoppable, clock=self)
        while not ended:
            self.wait()
        return None

    @property
    def armed(self):
        return self.has("HEARTBEAT", "base_mode", dialect.MAV_MODE_FLAG_SAFETY_ARMED)

    def has(self, kind, field, bit):
        return bool(getattr(self.latest.get(kind), field, 0) & bit)

    def says(self, words):
        """The condition that a text with these words comes from now on."""
        seen = len(self.texts)
        return lambda: any(words in text for text in self.texts[seen:])

    def command(self, number, *parameters):
        self._wire.command(number, *parameters)

    def set(self, **parameters):
        for name, value in parameters.items():
            self._wire.out.param_set_send(1, 1, name.encode(), value, 9)

    def set_current(self, current_mps):
        from_deg = (270 - math.degrees(cmath.phase(current_mps))) % 360
        if self.name == "sub":  # its model's water moves as the air does in the others
            self.set(SIM_WIND_SPD=abs(current_mps), SIM_WIND_DIR=from_deg, SIM_WIND_T=1)
        else:
            self.set(SIM_TIDE_SPEED=abs(current_mps), SIM_TIDE_DIR=from_deg)

    def choose(self, mode):
        self.command(dialect.MAV_CMD_DO_SET_MODE, 1, self.hull.modes[mode])

    def go_to(self, point_m):
        """As QGroundControl's "go to here" does."""
        place, frame = e7(FRAME.from_point(point_m)), dialect.MAV_FRAME_GLOBAL_RELATIVE_ALT
        fields = (
            dialect.MAV_CMD_DO_REPOSITION,
            0,
            0,
            -1,
            1,
            0,
            math.nan,
            *place,
            -1,
        )  # Sub refuses 0
        self._wire.out.command_int_send(1, 1, frame, *fields)

    def upload(self, items, kind):
        """Items of frame, command, four parameters, latitude and longitude. Returns a condition."""
        self._items = items
        self.latest.pop("MISSION_ACK", None)
        self._wire.out.mission_count_send(1, 1, len(items), kind)
        return lambda: "MISSION_ACK" in self.latest

    def _condition(self, wanted):
        if wanted is None:
            self._stop("the script has ended")
            return lambda: False
        if not callable(wanted):
            end_s = self._booted_s + wanted
            return lambda: self._booted_s >= end_s
        end_s = self._booted_s + 500

        def holds():
            if self._booted_s > end_s:
                raise TimeoutError(f"the operator waits in vain, after {self.texts[-3:]}")
            return wanted()

        return holds

    def _advance(self):
        if self._booted_s >= self._beat_s:
            self._beat_s = self._booted_s + 1
            self._wire.out.heartbeat_send(dialect.MAV_TYPE_GCS, 8, 0, 0, dialect.MAV_STATE_ACTIVE)
        before_s = self._booted_s
        self._process.send_signal(signal.SIGCONT)
        while self._booted_s == before_s:
            self._hear()
        self._process.send_signal(signal.SIGSTOP)
        while select.select([self._socket], [], [], 0)[0]:
            self._hear()

    def _ask_for_streams(self):
        for kind, interval_s in _STREAMS_S.items():
            number = getattr(dialect, f"MAVLINK_MSG_ID_{kind}")
            self.command(dialect.MAV_CMD_SET_MESSAGE_INTERVAL, number, 1e6 * interval_s)

    def _hear(self):
        data, autopilot = self._socket.recvfrom(65_536)
        for message in self._wire.parse(data):
            self._note(message)
        if said := self._wire.take():
            self._socket.sendto(said, autopilot)

    def _note(self, message):
        kind = message.get_type()
        if kind == "STATUSTEXT":
            self.texts.append((self.texts.pop() if message.chunk_seq else "") + message.text)
        if kind != "HEARTBEAT" or message.get_srcComponent() == 1:
            self.latest[kind] = message
        if kind == "ATTITUDE":
            self._booted_s = message.time_boot_ms / 1000
        elif kind == "SIMSTATE":
            self.position_m = complex(FRAME.to_point(*place_of(message.lat, message.lng)))
            self.track.append((self.now_s(), self.position_m))
        elif kind in ("MISSION_REQUEST", "MISSION_REQUEST_INT"):
            frame, command, *parameters, lat, lon = self._items[message.seq]
            fields = int(frame), int(command), 0, 1, *parameters, *e7((lat, lon)), 0
            self._wire.out.mission_item_int_send(1, 1, message.seq, *fields, message.mission_type)
