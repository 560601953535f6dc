"""Two makes of autopilot, which read our sentences with pynmea2 and steer the simulated boat."""

import math

import pynmea2

from seahelm.links.nmea.emulated import EmulatedBoat


class Autopilot(EmulatedBoat):
    """The emulated boat's instruments, under another helm."""

    def __init__(self, sea):
        super().__init__(sea)
        self.sea, self.heard_s = sea, -math.inf

    def receive(self, data, now_s):
        for line in data.decode().split("\r\n"):
            if line[3:8] == f"{self.steers_by},A":
                self.hear(pynmea2.parse(line, check=True), now_s)
                self.heard_s = now_s

    def steer(self, heading_deg, now_s):
        self.sea.vehicle.steer_heading(heading_deg % 360)
        self._steered_s = now_s


class Pypilot(Autopilot):
    """As in its `sensors.py`: the heading to steer, plus 300 degrees a mile of error, at 2 Hz."""

    steers_by = "APB"

    def hear(self, apb, now_s):
        if now_s - self.heard_s >= 0.5:
            error_nm = min(float(apb.cross_track_err_mag), 0.15)
            side = -1 if apb.dir_steer == "L" else 1
            self.steer(float(apb.heading_to_dest) + 300 * side * error_nm, now_s)


class Raymarine(Autopilot):
    """As in the ST6001's handbook: a new name suspends tracking until the crew accepts its bearing.

    After that only the cross-track error steers. The gain and the crew's delay are our guesses.
    """

    steers_by = "RMB"
    CREW_S, DEGREES_A_METRE = 2.0, 1.0

    def __init__(self, sea):
        super().__init__(sea)
        self.names, self.named_s, self.bearing_deg = [], -math.inf, None

    def hear(self, rmb, now_s):
        if self.names[-1:] != [rmb.dest_waypoint_id]:
            self.names.append(rmb.dest_waypoint_id)
            self.named_s, self.bearing_deg = now_s, None
        if now_s - self.named_s >= self.CREW_S:
            if self.bearing_deg is None:
                self.bearing_deg = float(rmb.dest_true_bearing)
            side = -1 if rmb.cte_correction_dir == "L" else 1
            turn_deg = min(self.DEGREES_A_METRE * 1852 * float(rmb.cross_track_error), 30)
            self.steer(self.bearing_deg + side * turn_deg, now_s)
