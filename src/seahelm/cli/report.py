"""`seahelm report`."""

from pathlib import Path

from seahelm.core.extras import require_extra
from seahelm.runtime.journal import CollectionJournal, open_journal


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
    from seahelm.report.run import FILE_NAME, write_run_report

    journal = open_journal(run)
    path = out or journal.path.parent
    if path.is_dir():
        path /= FILE_NAME
    if isinstance(journal, CollectionJournal):
        require_extra("collect")
        from seahelm.cli.collect.assembly import sea_of
        from seahelm.report.collect.run import write_collection_report

        write_collection_report(journal, sea_of(journal), path)
    else:
        write_run_report(journal, path)
    print(path)
