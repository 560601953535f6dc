"""`seahelm locate`."""

import sys
from json import dumps
from pathlib import Path

from seahelm.api.locate import fit_files, write_report
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.estimation.survey import Known
from seahelm.formats.terminal import printable


def locate(
    file: Path,
    /,
    *more_files: Path,
    turnaround: float | None = None,
    depth: float | None = None,
    sound_speed: float | None = None,
    position_error: float = Known.position_error_m,
    json: bool = False,
    out: Path | None = None,
) -> None:
    """Fit transponder positions to ranges already collected.

    Parameters
    ----------
    file
        A CSV log, a Scripps or WHOI survey, or a run's folder or journal.
    more_files
        Each file is fitted by itself.
    turnaround
        The transponder's delay before it answers, in seconds. Left out, it is what the file
        states, or else none.
    depth
        The target's depth in metres, if it is known. Left out, it is fitted.
    sound_speed
        The mean speed of sound in m/s, if it is known. Left out, it is fitted.
    position_error
        The error of the vehicle's own fixes, in metres. Slighter bends in its track are ignored.
    json
        Print JSON. No report is then written, unless --out asks for one.
    out
        The report, or its folder. Left out, it is runs/locate.html or, where that holds
        another survey, locate-2.html and so on.
    """
    if out:
        require_extra("report")
    fixes = fit_files(
        (file, *more_files), turnaround, Known(depth, sound_speed, position_error), _tell
    )
    if json:
        print(dumps([fix.as_json() for fix in fixes], indent=2))
    else:
        print("\n\n".join(fix.as_text() for fix in fixes))
    if out:
        _tell(f"Report: {write_report(fixes, out)}")
    elif not json:
        try:  # a report that nobody asked for is no reason to fail
            _tell(f"Report: {write_report(fixes)}")
        except (InputError, OSError) as error:
            _tell(f"No report was written: {error}")


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)
