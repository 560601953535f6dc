import sys
from contextlib import closing

import pytest

from seahelm.bridges.client import GuidanceLostError, GuidanceProcess


@pytest.mark.parametrize(
    ("then", "reply_s", "complaint"),
    [
        ("pass", 60, "has ended"),
        ("input(); print('Traceback')", 60, "no reply"),
        ("import sys; sys.stdin.read()", 0.05, "no reply in 0.05 s"),
    ],
    ids=["dies", "babbles", "hangs"],
)
def test_guidance_that_stops_answering_is_reported(then, reply_s, complaint):
    program = f"print(input(), flush=True); {then}"
    with closing(GuidanceProcess([sys.executable, "-c", program], reply_s)) as guidance:
        assert guidance.ask({"time": 1}) == {"time": 1}
        with pytest.raises(GuidanceLostError, match=complaint):
            guidance.ask({"time": 2})
