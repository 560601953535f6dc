"""Notices that somebody else has set the autopilot's target, which changes no mode."""

import math
from collections import deque

from seahelm.core.geodesy import apart_m
from seahelm.core.messages import Nav
from seahelm.links.mavlink.wire import Place

SAME_PLACE_M = 1.0
ARRIVAL_M = 5.0
BESIDE_M = 4.0
"""The autopilot sets itself a target beside the vehicle when it arrives, stops or enters GUIDED."""
REPORT_WAIT_S = 0.35
DOUBT_S = 1.5
SILENT_S, SILENT_FIXES, STEADY_REPORTS = 2.0, 8, 3


class TargetWatch:
    """`replaced` holds until the vehicle leaves GUIDED.

    A target that is there when the run starts is taken for ours, from before a restart.
    """

    def __init__(self) -> None:
        self.replaced = False
        self._ours: deque[Place] = deque(maxlen=8)
        self._accepted: tuple[Place, float] | None = None
        self._guided, self._starting = True, True
        self._shown_s = self._wait_s = self._doubted_s = -math.inf
        self._reports = self._silent_fixes = 0

    def note_mode(self, guided: bool, now_s: float) -> None:
        if guided and not self._guided:  # a "go to here" may be what chose GUIDED
            self._wait_s = now_s + REPORT_WAIT_S
        if not guided:
            self.replaced, self._starting, self._accepted = False, False, None
            self._shown_s = self._doubted_s = -math.inf
            self._ours.clear()
        self._guided = guided

    def note_sent(self, target: Place) -> None:
        self._ours.append(target)
        self._reports = 0

    def note_shown(self, shown: Place, vagueness_m: float, fix: Nav, now_s: float) -> None:
        """It takes two reports, since the position may jump between a fix and one of them."""
        if not self._guided:
            return
        lapsed = now_s - self._shown_s > SILENT_S  # it may have arrived, and been swept off since
        self._shown_s, self._wait_s = now_s, now_s + REPORT_WAIT_S
        self._reports, self._silent_fixes = self._reports + 1, 0
        while any(apart_m(shown, later) <= SAME_PLACE_M for later in list(self._ours)[1:]):
            self._ours.popleft()  # it is past, and the operator may well choose the same place
        speed_mps = fix.speed or 0.0
        known = [((fix.lat, fix.lon), BESIDE_M + speed_mps * (speed_mps + 0.5))]
        known += [(each, ARRIVAL_M if lapsed else SAME_PLACE_M) for each in self._ours]
        known += [self._accepted] if self._accepted else []
        if self._starting or any(apart_m(shown, at) <= m + vagueness_m for at, m in known):
            self._accepted, self._starting = (shown, SAME_PLACE_M + vagueness_m), False
            self._doubted_s = -math.inf
        else:
            self.replaced |= self.in_doubt(now_s)
            self._doubted_s = now_s

    def note_shown_when_lost(self, shown: Place) -> None:
        """While the autopilot doubts its position, it may come to keep station anywhere."""
        if self._guided:
            self._accepted = shown, SAME_PLACE_M

    def note_go_to(self) -> None:
        """The autopilot has accepted one. Only a link that is shared with its sender shows that."""
        self.replaced |= self._guided

    def note_fix(self, should_show: bool, now_s: float) -> None:
        """Rover stops showing a target when it is given a velocity or a heading instead."""
        self._silent_fixes = self._silent_fixes + 1 if should_show else 0
        silent = self._silent_fixes >= SILENT_FIXES and now_s - self._shown_s >= SILENT_S
        self.replaced |= silent and self._guided and self._reports >= STEADY_REPORTS

    def in_doubt(self, now_s: float) -> bool:
        return now_s - self._doubted_s < DOUBT_S

    def is_current(self, now_s: float) -> bool:
        """A target that is sent just after a report is least likely to erase another unseen."""
        return now_s == self._shown_s or now_s >= self._wait_s
