"""`seahelm replay`"""

import sys
from pathlib import Path

from seahelm.core import plugins
from seahelm.formats.terminal import printable_lines
from seahelm.runtime.journal import Journal
from seahelm.runtime.replay import replay_journal


def replay(run: Path, /, *, plugin: tuple[str, ...] = ()) -> None:
    """Check that a run's journal gives the same commands again.

    Parameters
    ----------
    run
        The run's folder, or its journal.
    plugin
        Let the code MODULE:NAME run, where the journal or the policy names it.
    """
    plugins.allow(*plugin)
    matched, difference = replay_journal(Journal(run))
    if difference:
        sys.exit(printable_lines(difference))
    print(f"All {matched} replies matched.")
