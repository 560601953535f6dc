"""COLA2's captain as a state machine: one manoeuvre at a time, started only from idle."""

IDLE, GOTO, MISSION, KEEP_POSITION, SAFETY_KEEP_POSITION, EXTERNAL_MISSION, SECTION = range(7)

TRANSITIONS = {
    "enable_section": (IDLE, SECTION),
    "disable_section": (SECTION, IDLE),
    "enable_keep_position_non_holonomic": (IDLE, KEEP_POSITION),
    "disable_keep_position": (KEEP_POSITION, IDLE),
}


class CaptainModel:
    def __init__(self):
        self.state, self.section, self.calls = IDLE, None, []

    def call(self, service, **request):
        """Returns why the call failed, or None."""
        self.calls.append(service)
        before, after = TRANSITIONS[service]
        if self.state != before:
            return f"not possible in state {self.state}"
        self.state, self.section = after, request or None
        return None
