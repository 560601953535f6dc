"""ArduPilot Rover and Sub, over MAVLink 2."""
