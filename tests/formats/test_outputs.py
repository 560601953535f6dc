import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from seahelm.core.errors import InputError
from seahelm.formats.outputs import RECORDS_NAME, GrowingFile, write_outputs


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def files(tmp_path):
    files = {tmp_path / "a.csv": b"a", tmp_path / "b.csv": b"b"}
    write_outputs(files, "monday")
    return dict.fromkeys(files, b"new")


def test_the_same_sources_unedited_output_is_replaced(files):
    write_outputs(files, "monday")
    assert [path.read_bytes() for path in files] == [b"new", b"new"]


@pytest.mark.parametrize(
    ("source", "meddle", "why"),
    [
        ("tuesday", lambda path: None, "another run"),
        ("monday", lambda path: path.write_text("edited"), "b.csv has been changed"),
        ("monday", lambda path: path.with_name(RECORDS_NAME).unlink(), "not recorded"),
        ("monday", lambda path: (path.unlink(), path.symlink_to("a.csv")), "b.csv is a link"),
        ("monday", lambda path: (path.unlink(), path.symlink_to("nowhere")), "b.csv is a link"),
    ],
)
def test_anything_else_stops_the_whole_set(tmp_path, files, source, meddle, why):
    meddle(tmp_path / "b.csv")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=why):
        write_outputs(files, source)
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_every_earlier_file(tmp_path, files):
    def filling():
        yield "half"
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(tmp_path)
    with pytest.raises(OSError, match=r"No space left.*b\.csv"):
        write_outputs(files | {tmp_path / "b.csv": filling()}, "monday")
    assert contents(tmp_path) == before


def test_a_torn_record_spoils_no_other(tmp_path, files):
    with (tmp_path / RECORDS_NAME).open("ab") as records:
        records.write(b'{"version":1,"na')
    for content in (b"second", b"third"):
        write_outputs(dict.fromkeys(files, content), "monday")
    assert (tmp_path / "a.csv").read_bytes() == b"third"


def test_of_two_writers_at_once_one_writes_its_whole_set(tmp_path):
    def write(source, folder):
        try:
            write_outputs({folder / name: source.encode() for name in "abc"}, source)
        except InputError:
            return None
        return source.encode()

    with ThreadPoolExecutor(2) as pool:
        for folder in (tmp_path / str(number) for number in range(10)):
            (winner,) = filter(None, pool.map(write, ["one", "two"], [folder, folder]))
            assert {(folder / name).read_bytes() for name in "abc"} == {winner}


def test_a_source_may_grow_lose_a_torn_line_and_move_but_not_differ(tmp_path):
    def export(folder, log):
        (folder / "log").write_text(log)
        write_outputs({folder / "out": [log]}, GrowingFile(folder / "log"))

    (tmp_path / "here").mkdir()
    export(tmp_path / "here", "1\n2\ntor")
    copy = shutil.copytree(tmp_path / "here", tmp_path / "there")
    export(copy, "1\n2\n3\n")
    assert (copy / "out").read_text() == "1\n2\n3\n"
    with pytest.raises(InputError, match="another run"):
        export(copy, "1\n2\n4\n5\n")


def test_version_1_of_the_records_opens(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "stored" / "outputs-1", tmp_path / "copy")
    write_outputs({folder / "left.csv": b"new"}, GrowingFile(folder / "log.txt"))
    assert (folder / "left.csv").read_bytes() == b"new"
