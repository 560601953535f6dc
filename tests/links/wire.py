"""Bytes for the parsers' tests: framed by somebody else's code, and then damaged."""

import pynmea2
from hypothesis import strategies as st

AWKWARD = ["", "-", ".", "nan", "inf", "1e9", "-1", "9" * 400, "1_0", " 1", "0", "360", "A", "V"]


def checksummed(body):
    return f"${body}*{pynmea2.NMEASentence.checksum(body):02X}\r\n".encode()


@st.composite
def damaged(draw, lines):
    """One of the lines, with a few bytes cut out, put in or replaced."""
    line = draw(st.sampled_from(lines))
    start = draw(st.integers(0, len(line)))
    patch = draw(st.binary(max_size=3) | st.sampled_from(AWKWARD).map(str.encode))
    return line[:start] + patch + line[start + draw(st.integers(0, 3)) :]


@st.composite
def with_bad_fields(draw, bodies):
    """A sentence whose checksum is right, but whose fields are odd or too few."""
    address, *fields = draw(st.sampled_from(bodies)).split(",")
    odd = st.sampled_from(AWKWARD) | st.text("0123456789.-NSEWTM", max_size=12)
    for place in draw(st.lists(st.integers(0, len(fields) - 1), max_size=3)):
        fields[place] = draw(odd)
    kept = draw(st.none() | st.integers(0, len(fields)))
    return checksummed(",".join([address, *fields[:kept]]))
