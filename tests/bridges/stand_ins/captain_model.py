"""COLA2's captain as a state machine: one manoeuvre at a time, started only from idle."""

IDLE, GOTO, MISSION, KEEP_POSITION, SAFETY_KEEP_POSITION = range(5)

TRANSITIONS = {
    "enable_goto": (IDLE, GOTO),
    "disable_goto": (GOTO, IDLE),
    "enable_keep_position_non_holonomic": (IDLE, KEEP_POSITION),
    "disable_keep_position": (KEEP_POSITION, IDLE),
}


class CaptainModel:
    def __init__(self):
        self.state, self.goto, self.calls = IDLE, None, []

    def call(self, service, **request):
        """Returns why the call failed, or None."""
        self.calls.append(service)
        before, after = TRANSITIONS[service]
        if self.state != before:
            return f"not possible in state {self.state}"
        self.state, self.goto = after, request or None
        return None
