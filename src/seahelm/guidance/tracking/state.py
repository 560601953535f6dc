"""The state of the tracking mission's step."""

from math import inf
from typing import NamedTuple, TypeAlias

from seahelm.core.messages import Reply
from seahelm.guidance.safety import SafetyLayer
from seahelm.guidance.tracking.helm import Helm
from seahelm.guidance.tracking.track import Contact
from seahelm.guidance.vehicle.navigation import Doubt, Navigation
from seahelm.guidance.vehicle.supervisor import Watch

PINGS_TO_CONFIRM_ACCURACY = 5


class Voyage(NamedTuple):
    """All that guidance remembers once it has a first fix. `reply` is the last one given."""

    navigation: Navigation
    safety: SafetyLayer
    contact: Contact
    watch: Watch = Watch()
    helm: Helm = Helm()
    reply: Reply = Reply("waiting", [], None, [])
    clock_s: float = 0.0
    pinged_s: float = -inf
    ranged_s: float = -inf
    granted_s: float = 0.0
    accurate_pings: int = 0
    doubt: Doubt | None = None

    @property
    def done(self) -> bool:
        return self.accurate_pings >= PINGS_TO_CONFIRM_ACCURACY

    @property
    def silence_s(self) -> float:
        """Time under the operator's hand, on the way out from the dock, does not count."""
        return self.clock_s - max(self.contact.heard_s, self.granted_s)

    def deciding_afresh(self) -> "Voyage":
        """The standing waypoint is forgotten, and a decision is overdue."""
        return self._replace(helm=Helm(decided_s=-inf, command=self.helm.command))

    def with_nothing_sent(self) -> "Voyage":
        """The next command goes out even if it is the same as the last."""
        return self._replace(helm=self.helm._replace(command=None))

    def handed_control(self) -> "Voyage":
        contact = self.contact
        if not contact.heard:
            contact = contact._replace(heard_from_m=self.navigation.pose.position_m)
        return self._replace(contact=contact, granted_s=self.clock_s).deciding_afresh()


State: TypeAlias = Voyage | Watch | None
"""None at first. Until the first fix there is nothing to remember but the watch."""
