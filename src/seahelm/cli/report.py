"""`seahelm report`."""

from pathlib import Path

from seahelm.core.extras import require_extra
from seahelm.runtime.journal import Journal


def report(run: Path, /, *, out: Path | None = None) -> None:
    """Write a run's offline HTML page, and print its path.

    Parameters
    ----------
    run
        The run's folder, or its journal.
    out
        The page. Left out, it is report.html in the run's folder.
    """
    require_extra("report")
    from seahelm.report.run import write_report

    print(write_report(Journal(run), out))
