"""Fits transponders' positions to ranges that were already collected."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from os import PathLike
from pathlib import Path
from warnings import warn

from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.core.messages import require_within
from seahelm.estimation.survey import MIN_PINGS, SOUND_SPEED_SD_MPS, Known, fit_survey
from seahelm.formats.located import Located
from seahelm.formats.outputs import check_outputs
from seahelm.formats.survey import Survey
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS
from seahelm.runtime.survey_files import read_surveys

MAX_TURNAROUND_S = 10.0
REPORT_NAME = "locate.html"
REPORTS_FOLDER = Path("runs")


def locate(
    *files: str | PathLike[str],
    turnaround: float | None = None,
    depth: float | None = None,
    sound_speed: float | None = None,
    position_error: float = Known.position_error_m,
    out: str | PathLike[str] | None = None,
) -> list[Located]:
    """A fix for each target in each file. The flags are those of `seahelm locate`.

    A report is written only if `out` is given. A target with too few answers is left out, with a
    Python warning.
    """
    fixes = fit_files(map(Path, files), turnaround, Known(depth, sound_speed, position_error), warn)
    if out:
        write_report(fixes, Path(out))
    return fixes


def fit_files(
    paths: Iterable[Path], turnaround_s: float | None, known: Known, say: Callable[[str], None]
) -> list[Located]:
    require_within("turnaround, in seconds,", turnaround_s, 0, MAX_TURNAROUND_S)
    return [fix for path in paths for fix in _fits(path, turnaround_s, known, say)]


def write_report(fixes: Sequence[Located], out: Path | None = None) -> Path:
    """`out` is the page or its folder. The default is the first name that holds nothing else."""
    require_extra("report")
    from seahelm.report.survey import write_survey_report

    source = f"locate {sorted(fix.origin for fix in fixes)}"
    if out is None:
        names = chain([REPORT_NAME], (f"locate-{number}.html" for number in count(2)))
        out = next(path for name in names if _is_free(path := REPORTS_FOLDER / name, source))
    elif out.is_dir() or not (out.suffix or out.exists()):
        out /= REPORT_NAME
    write_survey_report(fixes, out, source)
    return out


def _is_free(path: Path, source: str) -> bool:
    try:
        check_outputs([path], source)
    except InputError:
        return False
    return True


def _fits(
    path: Path, turnaround_s: float | None, known: Known, say: Callable[[str], None]
) -> Iterator[Located]:
    """A target that hardly answered does not cost the user the file's other targets."""
    surveys = read_surveys(path)
    if all(len(survey.pings.range_m) < MIN_PINGS for survey in surveys):
        raise InputError(f"{path}: no target has the {MIN_PINGS} answered pings that a fix needs")
    for survey in surveys:
        if len(survey.pings.range_m) >= MIN_PINGS:
            yield _fit(path, survey, turnaround_s, known)
        else:
            say(f"{path}: target {survey.target} has under {MIN_PINGS} answers, and is left out")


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
    return Located.of(str(path), survey, fix, assumed, warnings)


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
