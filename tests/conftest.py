import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from seahelm.cli import main

os.environ.setdefault("JAX_PLATFORMS", "cpu")
# Under nohup, or as a background job, the commands that tests start would ignore these too.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Other people's data, which lies beside the checkout if it is there at all."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return folder


@pytest.fixture
def run_seahelm():
    """Runs the command in this process, and gives its exit status or parting message."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code

    return run
