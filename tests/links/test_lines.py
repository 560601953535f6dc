from hypothesis import given
from hypothesis import strategies as st

from seahelm.links.lines import COMPLAINT_S, MAX_LINE_BYTES, MAX_LINES_A_SECOND, LineReader


@given(st.lists(st.binary(max_size=20) | st.sampled_from([b"\r", b"\n", b"\r\n"])))
def test_lines_do_not_depend_on_how_the_bytes_were_cut(pieces):
    reader = LineReader()
    lines = [line for piece in [*pieces, b"\n"] for line in reader.read(piece, 0.0)]
    assert lines == [
        line.decode("ascii", "replace") for line in b"".join(pieces).splitlines() if line
    ]


def test_a_line_at_the_limit_passes():
    reader = LineReader()
    assert reader.read(b"7" * MAX_LINE_BYTES + b"\r\n", 0.0) == ["7" * MAX_LINE_BYTES]
    assert reader.trouble is None


def test_a_long_line_is_refused_before_it_ends_and_its_tail_is_no_line():
    reader = LineReader()
    assert reader.read(b"7" * (MAX_LINE_BYTES + 1), 0.0) == []
    assert "over 4096 bytes" in reader.trouble
    assert reader.read(b"200000\r\nOK\r\n", 1.0) == ["OK"]
    reader.read(b"", 2 + COMPLAINT_S)
    assert reader.trouble is None


def test_a_flood_is_cut_off_until_the_next_second():
    reader = LineReader()
    assert len(reader.read(b"a\n" * MAX_LINES_A_SECOND, 0.0)) == MAX_LINES_A_SECOND
    assert reader.trouble is None
    assert reader.read(b"a\n", 0.9) == []
    assert "over 1000 lines a second" in reader.trouble
    assert reader.read(b"b\n", 1.0) == ["b"]
