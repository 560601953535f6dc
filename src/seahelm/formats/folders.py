"""Where results go when the user names no folder."""

import time
from itertools import count
from pathlib import Path


def new_run_folder(command: str) -> Path:
    """A folder under runs/ that nothing else has used, named for the command and the time."""
    stem = f"{command}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in count(1):
        folder = Path("runs", stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder
