import os

import pytest
from links.rig import disk, header
from peers import eventually

from seahelm.core.errors import InputError
from seahelm.core.messages import Reply, Tick
from seahelm.guidance.settings import TrackSettings
from seahelm.runtime.journal import FILE_NAME, Entry, Journal
from seahelm.runtime.journal_writer import UNFINISHED_NAME, JournalWriter

HEADER = header(TrackSettings())


def append(writer, *times):
    for time in times:
        writer.append(Entry(event=Tick(time), reply=Reply("waiting", [], None, [])))


def times(run):
    return [entry.event.time for entry in Journal(run)]


@pytest.fixture
def finished(tmp_path):
    with JournalWriter(tmp_path, HEADER) as writer:
        append(writer, 1, 2)
    return tmp_path


def test_a_finished_run_goes_on_only_when_asked(finished):
    with pytest.raises(InputError, match="--resume"):
        JournalWriter(finished, HEADER)
    with JournalWriter(finished, HEADER, resume=True) as writer:
        append(writer, 3)
    assert times(finished) == [1, 2, 3]


@pytest.mark.parametrize("tail", [b"", b'{"event":{"ty', bytes(5_000)])
def test_a_run_that_was_cut_off_goes_on_without_its_torn_line(finished, tail):
    (finished / UNFINISHED_NAME).touch()
    with (finished / FILE_NAME).open("ab") as file:
        file.write(tail)
    with JournalWriter(finished, HEADER) as writer:
        append(writer, 3)
    assert times(finished) == [1, 2, 3]


def test_other_settings_are_named_and_change_nothing(finished):
    before = (finished / FILE_NAME).read_bytes()
    with pytest.raises(InputError, match="another turn-radius;"):
        JournalWriter(finished, header(TrackSettings(turn_radius=7)), resume=True)
    assert (finished / FILE_NAME).read_bytes() == before
    assert not (finished / UNFINISHED_NAME).exists()


def test_a_file_that_is_no_journal_is_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("my notes")
    with pytest.raises(InputError, match="not a Seahelm journal"):
        JournalWriter(tmp_path, HEADER, resume=True)
    assert (tmp_path / FILE_NAME).read_text() == "my notes"


def test_two_writers_cannot_share_a_run(tmp_path):
    with JournalWriter(tmp_path, HEADER), pytest.raises(InputError, match="still going"):
        JournalWriter(tmp_path, HEADER, resume=True)


def test_a_disk_that_fills_and_empties_leaves_no_hole(tmp_path):
    with disk() as limit, JournalWriter(tmp_path, HEADER) as writer:
        limit((tmp_path / FILE_NAME).stat().st_size + 10)
        append(writer, 1, 2)
        trouble, written = writer.trouble, times(tmp_path)
        limit(None)
        append(writer, 3)
    assert (trouble, written, writer.trouble) == ("File too large", [], None)
    assert times(tmp_path) == [1, 2, 3]


def test_entries_that_never_reach_the_disk_are_counted(tmp_path):
    def sail(limit):
        with JournalWriter(tmp_path, HEADER) as writer:
            limit(1)
            append(writer, 1, 2)

    with pytest.raises(OSError, match="the last 2 entries are lost"), disk() as limit:
        sail(limit)


def test_lines_reach_the_disk_while_the_run_is_idle(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(os, "fsync", lambda file: sizes.append(os.fstat(file).st_size))
    with JournalWriter(tmp_path, HEADER) as writer:
        append(writer, 1)
        eventually(lambda: (tmp_path / FILE_NAME).stat().st_size in sizes)
