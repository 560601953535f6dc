"""`seahelm report`."""

from pathlib import Path

from seahelm.api.runs import open_run


def report(run: Path, /, *, out: Path | None = None) -> None:
    """Write a run's offline HTML page, and print its path.

    Parameters
    ----------
    run
        The run's folder, or its journal.
    out
        The page. Left out, it is report.html in the run's folder.
    """
    print(open_run(run).report(out))
