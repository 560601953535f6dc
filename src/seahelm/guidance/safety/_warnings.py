"""What the operator is told when a vehicle cannot go on, or is being led back."""

from seahelm.core.messages import RunWarning
from seahelm.guidance.safety._recovery import FURTHEST_ASHORE_M, FURTHEST_OUTSIDE_M

NOT_FINITE = RunWarning(
    "no-safe-way", "Its position, heading or current is not a number, so it holds."
)
NO_SAFE_WAY = RunWarning(
    "no-safe-way", "No way ahead is safe, so it holds. Take over and move it into open water."
)
AGROUND = RunWarning(
    "aground",
    "Its fix is on charted land and it did not move when driven, so it holds. If it is aground or "
    "tied up, free it and then give the order `resume`.",
)
CANNOT_TURN = RunWarning(
    "cannot-turn",
    "It faces the shore, the fence or a zone with no room to turn, so it holds. Turn it to face "
    "open water or, if it can turn on the spot, give --pivots.",
)


def outside(distance_m: float, holds: bool) -> RunWarning:
    if not holds:
        return RunWarning("outside", "It is outside the fence, and is on its way back in.")
    if distance_m > FURTHEST_OUTSIDE_M:
        return RunWarning(
            "outside-holding",
            f"It is more than {FURTHEST_OUTSIDE_M:g} m outside the fence, so it holds. Check the "
            "fix, and that the fence puts longitude first; or take over and bring it nearer.",
        )
    return RunWarning(
        "outside-holding",
        f"It is outside the fence with no safe way back within {FURTHEST_OUTSIDE_M:g} m, so it "
        "holds. Take over and bring it inside.",
    )


def in_zone(holds: bool) -> RunWarning:
    if not holds:
        return RunWarning("in-zone", "It is in a keep-out zone or its margin, and is leaving.")
    return RunWarning(
        "in-zone-holding",
        "It is in a keep-out zone or its margin with no safe way out, so it holds. Open the area, "
        "or take over.",
    )


def ashore(holds: bool) -> RunWarning:
    if not holds:
        return RunWarning("ashore", "Its fix is just inside charted land. It is heading for water.")
    return RunWarning(
        "ashore-holding",
        "Its fix is on charted land, so it holds. It sets off only within "
        f"{FURTHEST_ASHORE_M:g} m of the water, with room to turn, and not from a thin pier. Check "
        "the fix and the chart, or take over and move it off.",
    )
