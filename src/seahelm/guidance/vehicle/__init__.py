"""One vehicle, under every mission: its fixes, its operator, its battery and its way home.

`fleet.FleetGuidance` is the step. A `mission.MissionLogic` only says where each vehicle goes next.
"""
