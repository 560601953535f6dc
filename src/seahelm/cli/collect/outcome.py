"""What `collect run` tells the operator, during a run and after it."""

from collections import Counter

import numpy as np

from seahelm.cli.commentary import Commentary
from seahelm.core.messages import Routes
from seahelm.guidance.collecting.fleet import FleetState
from seahelm.links.interface import Link
from seahelm.runtime.journal import Entry
from seahelm.sim.simulated_fleet import SimulatedFleet


class FleetCommentary(Commentary):
    def subjects(self, entry: Entry) -> dict[str, str]:
        reply = entry.reply
        if isinstance(entry.event, Routes):
            declined = entry.event.declined
            return {"plan": f"declined: {declined}" if declined else "made"}
        if reply.boat is None:
            return {"refused": reply.error} if reply.error else {}
        words = f"{reply.state} {reply.piece!r}" if reply.piece else reply.state
        return {f"boat {reply.boat}": f"{words}: {reply.reason}" if reply.reason else words}


def outcome(fleet: FleetState, link: Link) -> str:
    tracks = fleet.tracks
    taken = np.isin(tracks.fate, ["collected", "unconfirmed"])
    lines = [
        f"Collected {taken.sum()} of {len(taken)} pieces, "
        f"worth {tracks.value[taken].sum():,.1f} of {tracks.value.sum():,.1f}"
    ]
    if unconfirmed := np.sum(tracks.fate == "unconfirmed"):
        lines[0] += f"; no boat confirmed {unconfirmed} of them"
    if left := Counter(tracks.fate[~taken]).most_common():
        lines.append("Left      " + ", ".join(f"{count} {fate}" for fate, count in left))
    if fleet.declined:
        lines.append(f"Declined  {fleet.declined}")
    for number, boat in enumerate(fleet.boats, 1):
        words = "never heard from"
        if boat.navigation:
            place = "at its berth"
            if boat.mode != "moored":
                place = (
                    f"STILL OUT, at {boat.navigation.fix.lat:.6f}, {boat.navigation.fix.lon:.6f}"
                )
            words = f"{place}, with {boat.battery.share:.0%} of its battery"
        lines.append(f"{f'Boat {number}':10}{words}")
    lines += [f"Warning   {each.role}: {each.trouble}" for each in link.health() if each.trouble]
    if isinstance(link, SimulatedFleet):
        tally = link.tally
        closest = f", and none nearer another than {tally.closest_m:.0f} m" * (len(fleet.boats) > 1)
        lines.append(
            f"Truth     {len(tally.stranded)} boats stranded, {len(tally.aground)} aground{closest}"
        )
    return "\n".join(lines)
