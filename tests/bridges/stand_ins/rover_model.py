"""ArduPilot Rover's GUIDED mode, as its `mode_guided.cpp` and `GCS_MAVLink_Rover.cpp` have it."""

NO_LATITUDE_OR_LONGITUDE, NO_VELOCITY, NO_ACCELERATION = 0b11, 0b11 << 3, 0b11 << 6
WP_SPEED_MPS = 2.0


class RoverModel:
    """It starts keeping station. `echo` is None while it brakes, as it then reports no target."""

    def __init__(self):
        self.connected, self.armed, self.mode, self.system_status = True, True, "GUIDED", 4
        self.goal = self.echo = None
        self.speed_mps, self.echoing, self.stops, self.messages = WP_SPEED_MPS, False, 0, 0

    def take_target(self, place, type_mask):
        self.messages += 1
        if self.mode != "GUIDED" or type_mask & NO_ACCELERATION != NO_ACCELERATION:
            return
        if not type_mask & NO_LATITUDE_OR_LONGITUDE:
            self.goal = self.echo = place
        elif not type_mask & NO_VELOCITY:
            self.goal = self.echo = None
            self.stops += 1

    def take_command(self, command, *parameters):
        """Whether it is accepted."""
        self.messages += 1
        if command == 511:
            self.echoing = parameters[0] == 87
        elif command == 178 and self.goal:
            self.speed_mps = parameters[1]
        else:
            return False
        return True
