"""An autopilot that behaves as ArduPilot does, on a simulated sea."""
