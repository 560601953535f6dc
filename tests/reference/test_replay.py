"""Guidance steers as it did when these runs were recorded. `record.py` records them again."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("mission", ["tracking", "collecting"])
def test_a_reference_run_replays(mission, run_seahelm, capsys):
    run = Path(__file__).with_name(mission)
    entries = (run / "journal.jsonl").read_text().count('{"event"')
    assert run_seahelm("replay", run) == 0
    assert f"All {entries} replies matched" in capsys.readouterr().out
