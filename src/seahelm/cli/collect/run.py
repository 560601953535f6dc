"""`seahelm collect run`"""

from pathlib import Path

from seahelm.cli.collect.inputs import MissionFlags
from seahelm.cli.collect.run_flags import RunFlags
from seahelm.core.extras import require_extra


def run(
    debris: Path | None = None,
    /,
    *,
    mission: MissionFlags = MissionFlags(),
    flags: RunFlags = RunFlags(),
) -> None:
    """Steer boats to collect debris, and bring them home on the battery.

    Parameters
    ----------
    debris
        Sightings, as for `collect plan`. Rows that are added during a real run are taken up.
        Left out, simulated boats sail a demonstration.
    """
    require_extra("collect")
    from seahelm.cli.collect.sailing import sail  # only now, for it needs the extra

    sail(debris, mission, flags)
