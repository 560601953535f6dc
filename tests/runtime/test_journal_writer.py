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


@pytest.mark.parametrize(
    "tail", [b'{"event":{"ty', bytes(5_000), bytes(99) + b"\n" + bytes(99) + b"\n", b"\xff{}\n{}\n"]
)
def test_a_damaged_tail_is_set_aside_and_the_run_goes_on(finished, tail):
    for time in 3, 4:
        (finished / UNFINISHED_NAME).touch()
        with (finished / FILE_NAME).open("ab") as file:
            file.write(tail)
        with JournalWriter(finished, HEADER) as writer:
            append(writer, time)
    assert times(finished) == [1, 2, 3, 4]
    assert [path.read_bytes() for path in finished.glob("damaged-*")] == [tail, tail]


def test_whole_entries_beyond_the_damage_are_kept(finished):
    header, first, second = (finished / FILE_NAME).read_bytes().splitlines(keepends=True)
    (finished / FILE_NAME).write_bytes(header + first + bytes(512) + b"\n" + second)
    with JournalWriter(finished, HEADER, resume=True) as writer:
        append(writer, 3)
    assert times(finished) == [1, 2, 3]


def test_a_torn_line_on_a_full_disk_does_not_bar_the_restart(finished):
    with (finished / FILE_NAME).open("ab") as file:
        file.write(b'{"event":{"ty')
    with disk() as limit:
        limit(1)
        with JournalWriter(finished, HEADER, resume=True) as writer:
            limit(None)
            append(writer, 3)
    assert times(finished) == [1, 2, 3]


def test_there_must_be_a_run_to_resume(tmp_path):
    with pytest.raises(InputError, match="no run to resume"):
        JournalWriter(tmp_path / "mistyped", HEADER, resume=True)
    assert not list(tmp_path.iterdir())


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
