import subprocess
import sys
from contextlib import ExitStack

import pytest


@pytest.fixture
def seahelm():
    """Starts the command in a process of its own, which is killed when the test ends."""
    with ExitStack() as started:

        def start(*arguments):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = subprocess.Popen(
                [sys.executable, "-m", "seahelm", *map(str, arguments)],
                text=True,
                **pipes,
            )
            started.enter_context(process)
            started.callback(process.kill)
            return process

        yield start
