"""The tracking mission's layer: the target, and the pings to it."""

from typing import TYPE_CHECKING

from seahelm.core.messages import Range, TargetEstimate
from seahelm.runtime.journal import Entry, TrackHeader

if TYPE_CHECKING:
    from seahelm.runtime.reducer.state import RunState


class TargetLayer:
    """`estimate` is the latest, and `truth` the place that a simulator gave for the same time."""

    def __init__(self, header: TrackHeader) -> None:
        self.settings, self.title = header.settings, f"Tracking target {header.settings.target}"
        self.estimate: TargetEstimate | None = None
        self.truth: tuple[float, float] | None = None
        self.pings = self.answers = 0
        self.answered_s: float | None = None

    def add(self, entry: Entry, run: "RunState") -> None:
        if estimate := self.estimate_in(entry):
            self.estimate, self.truth = estimate, entry.truth
        if ping := self.ping_in(entry):
            self.pings += 1
            if ping.range is not None:
                self.answers, self.answered_s = self.answers + 1, run.elapsed_s

    def estimate_in(self, entry: Entry) -> TargetEstimate | None:
        return next((each for each in entry.reply.targets if each.id == self.settings.target), None)

    def ping_in(self, entry: Entry) -> Range | None:
        event = entry.event
        ours = isinstance(event, Range) and str(event.target) == self.settings.target
        return event if ours and isinstance(event, Range) else None
