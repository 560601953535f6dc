"""`seahelm locate`."""

import sys
from collections.abc import Iterator
from json import dumps
from pathlib import Path

from seahelm.core.errors import InputError
from seahelm.core.extras import has_extra, require_extra
from seahelm.core.messages import require_within
from seahelm.estimation.survey import MIN_PINGS, SOUND_SPEED_SD_MPS, Known, fit_survey
from seahelm.formats.located import Located
from seahelm.formats.survey import Survey
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS
from seahelm.runtime.survey_files import read_surveys

MAX_TURNAROUND_S = 10.0
REPORT_NAME = "locate.html"
REPORTS_FOLDER = Path("runs")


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
        The report, or its folder. Left out, it is runs/locate.html.
    """
    require_within("turnaround, in seconds,", turnaround, 0, MAX_TURNAROUND_S)
    known = Known(depth, sound_speed, position_error)
    if out:
        require_extra("report")
    results = [each for path in (file, *more_files) for each in _fits(path, turnaround, known)]
    if json:
        print(dumps([result.as_json() for result in results], indent=2))
    else:
        print("\n\n".join(result.as_text() for result in results))
    if out:
        _write_report(results, out)
    elif not json:
        _offer_report(results)


def _fits(path: Path, turnaround_s: float | None, known: Known) -> Iterator[Located]:
    """A target that hardly answered does not cost the user the file's other targets."""
    surveys = read_surveys(path)
    if all(len(survey.pings.range_m) < MIN_PINGS for survey in surveys):
        raise InputError(f"{path}: no target has the {MIN_PINGS} answered pings that a fix needs")
    for survey in surveys:
        if len(survey.pings.range_m) >= MIN_PINGS:
            yield _fit(path, survey, turnaround_s, known)
        else:
            _tell(f"{path}: target {survey.target} has under {MIN_PINGS} answers, and is left out")


def _fit(path: Path, survey: Survey, given_turnaround_s: float | None, known: Known) -> Located:
    turnaround_s, turnaround_assumption = _turnaround(survey, given_turnaround_s)
    pings = survey.less_turnaround(turnaround_s)
    if (pings.range_m <= 0).mean() > 0.5:
        raise InputError(
            f"{path}: a turn-around of {turnaround_s:g} s is longer than most travel times to "
            f"target {survey.target}; --turnaround is in seconds"
        )
    fix = fit_survey(pings, known)
    assumed = [turnaround_assumption, _sound_speed_assumption(known), *survey.assumed]
    if known.depth_m is not None:
        assumed.append(f"The target is {known.depth_m:g} m deep, as given.")
    warnings = [*survey.warnings, *fix.warnings]
    return Located(str(path), survey.target, pings, fix, survey.struck_out, assumed, warnings)


def _turnaround(survey: Survey, given_s: float | None) -> tuple[float, str]:
    if given_s is not None:
        return given_s, f"The turn-around time is {1000 * given_s:g} ms, as given."
    if (stated_s := survey.turnaround_s) is not None:
        return stated_s, f"The turn-around time is {1000 * stated_s:g} ms, as the file states."
    return 0.0, "The pings include no turn-around time. If they do, give --turnaround."


def _sound_speed_assumption(known: Known) -> str:
    if known.sound_speed_mps is not None:
        return f"Sound travels at {known.sound_speed_mps:g} m/s, as given."
    return (
        f"Sound travels at {NOMINAL_SOUND_SPEED_MPS:g} m/s, give or take {SOUND_SPEED_SD_MPS:g}, "
        "unless the ranges show otherwise."
    )


def _offer_report(results: list[Located]) -> None:
    """A report that nobody asked for is no reason to fail."""
    if not has_extra("report"):
        _tell("No report was written: that needs the report extra.")
        return
    try:
        _write_report(results, REPORTS_FOLDER)
    except (InputError, OSError) as error:
        _tell(f"No report was written: {error}")


def _write_report(results: list[Located], out: Path) -> None:
    from seahelm.report.survey import write_survey_report

    path = out / REPORT_NAME if out.is_dir() or not (out.suffix or out.exists()) else out
    write_survey_report(results, path)
    _tell(f"Report: {path}")


def _tell(text: str) -> None:
    print(text, file=sys.stderr)
