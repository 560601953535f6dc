"""`seahelm replay`"""

import sys
from pathlib import Path

from seahelm.runtime.journal import Journal
from seahelm.runtime.replay import replay_journal


def replay(run: Path, /) -> None:
    """Check that a run's journal gives the same commands again.

    Parameters
    ----------
    run
        The run's folder, or its journal.
    """
    matched, difference = replay_journal(Journal(run))
    if difference:
        sys.exit(difference)
    print(f"All {matched} replies matched.")
