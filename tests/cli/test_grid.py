"""`seahelm grid`, as a user runs it."""

import json

import pytest
from PIL import Image

from seahelm.formats import policy
from seahelm.gridworld.policy_file import SHIPPED, read_grid_policy
from seahelm.gridworld.scenario import SCENARIOS
from seahelm.gridworld.scoring import sampled

BOARD = {"width": 4, "height": 3, "start": [3, 2], "end": [1, 1], "trash": [[0, 1], [3, 0]]}
BEST = (20 - 0.1 * 5) / 2
"""Up to one piece, along the top and down to the other, and home: 7 moves, of which 2 pay."""


@pytest.fixture
def boards(tmp_path):
    def write(*changes):
        path = tmp_path / "boards.json"
        path.write_text(json.dumps([BOARD | change for change in changes or [{}]]))
        return path

    return write


DETOUR = {"width": 5, "start": [2, 0], "end": [4, 1], "trash": [[0, 0], [3, 0]]}
"""The far piece first takes 7 moves too, and the near one first takes 9."""


@pytest.mark.parametrize(
    ("agent", "change", "mean"),
    [
        ("exact", DETOUR, BEST),
        ("q-learning", DETOUR, BEST),
        ("nearest", DETOUR, (20 - 0.1 * 7) / 2),
        ("dqn", {}, BEST),
    ],
)
def test_each_agent_finds_its_tour(run_seahelm, boards, capsys, monkeypatch, agent, change, mean):
    monkeypatch.setattr("seahelm.gridworld.training.LEAST_TABLE_STEPS", 1)
    assert run_seahelm("grid", "evaluate", boards(change), "--agent", agent, "--json") == 0
    result = json.loads(capsys.readouterr().out)
    assert [result[name] for name in ("mean", "optimum", "returned")] == pytest.approx(
        [mean, BEST, 1]
    )
    assert result["sd"] == pytest.approx(0, abs=1e-6)


def test_the_agents_differ(run_seahelm, boards, capsys):
    def mean(path, *flags):
        assert run_seahelm("grid", "evaluate", path, *flags, "--json") == 0
        return json.loads(capsys.readouterr().out)["mean"]

    # With one step, a walker hits a wall on two sides, collects on one, and ends on the other.
    row = {"width": 3, "height": 1, "start": [1, 0], "end": [0, 0], "trash": [[2, 0]], "battery": 1}
    assert mean(boards(row), "--agent", "random") == pytest.approx((-5 - 5 + 10 - 0.1) / 4)
    assert mean(boards(row), "--agent", "nearest") == pytest.approx(-0.1)

    rough = "--count", 10, "--episodes", 2
    network = sampled(read_grid_policy(SHIPPED), SCENARIOS["rough"].boards(10, 0), 2, 0)
    assert mean("rough", "--agent", "dqn", *rough) == pytest.approx(network.mean.mean())
    assert mean("rough", "--agent", "nearest", *rough) != pytest.approx(network.mean.mean())


def test_drift_is_sampled_and_compared_on_the_same_luck(run_seahelm, boards, capsys):
    flags = ["--agent", "nearest", "--versus", "nearest", "--set", "trash_drift=0.5", "--json"]
    assert run_seahelm("grid", "evaluate", boards({}, {}), "--episodes", 50, *flags) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["error"] > 0
    assert result["optimum"] is None
    assert result["versus"]["lead"] == {"value": 0, "low": 0, "high": 0}


LARGE = {"width": 30, "height": 30, "trash": [[x, 9] for x in range(20)]}


@pytest.mark.parametrize(
    ("change", "agent", "cause"),
    [
        ({"trash": [[4, 0]]}, "random", "trash at [4, 0] is off the board"),
        ({"trash": [[1, 1]]}, "random", "the end and trash share the cell"),
        ({"trash": []}, "random", "there is no trash"),
        ({"end": [3, 2]}, "random", "the start and the end share"),
        ({"battery": 2}, "random", "3 moves from the start"),
        ({"move_prob": 0}, "random", "move_prob"),
        ({"move_probability": 0.5}, "random", "unknown field"),
        ({"trash_drift": 0.1}, "exact", "still trash and creatures; use dqn"),
        (LARGE, "exact", "use dqn or nearest"),
        (LARGE, "q-learning", "rows, and may have 4,000,000; use dqn"),
    ],
)
def test_a_board_that_cannot_be_played_is_named(run_seahelm, boards, capsys, change, agent, cause):
    assert run_seahelm("grid", "evaluate", boards({}, change), "--agent", agent) == 2
    message = capsys.readouterr().err
    assert "boards.json: board 2: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "rough"], "one size, start and end"),
        (["train", "--set", "scenario.pieces=12"], "use dqn"),
        (["train", "--set", "scenario.pieces=24"], "no room"),
        (["evaluate", "missing.json"], "is no file"),
        (["evaluate", "a", "--policy", policy.SHIPPED], "not a grid-policy"),
        (["evaluate", "a", "--policy", SHIPPED, "--agent", "exact"], "is a dqn policy"),
        (["reproduce", "rough"], "the paper's cases are"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(run_seahelm, capsys, arguments, cause):
    assert run_seahelm("grid", *arguments) == 2
    assert cause in capsys.readouterr().err


def test_keys_may_be_typed_in_another_case_and_one_board_needs_no_list(
    run_seahelm, tmp_path, capsys
):
    fields = {name.title(): value for name, value in BOARD.items()} | {"Move prob": "1.0"}
    (tmp_path / "one.json").write_text(json.dumps(fields), encoding="utf-8-sig")
    assert run_seahelm("grid", "evaluate", tmp_path / "one.json", "--agent", "exact") == 0
    assert f"mean {BEST:.4f}" in capsys.readouterr().out


def test_show_prints_each_step(run_seahelm, boards, capsys):
    assert run_seahelm("grid", "show", boards(), "--agent", "exact") == 0
    frames = capsys.readouterr().out.strip().split("\n\n")
    assert frames[0] == ". . . t\nt E . .\n. . . R\nbattery 100   reward 0.0"
    assert frames[-1] == ". . . .\n. R . .\n. . . S\nbattery 93   reward 19.5   right: end"


def test_show_saves_an_animation_over_its_own_and_no_other(run_seahelm, boards, tmp_path):
    path = tmp_path / "episode.gif"
    command = "grid", "show", boards(), "--agent", "exact", "--out", path
    assert (run_seahelm(*command), run_seahelm(*command)) == (0, 0)
    with Image.open(path) as animation:
        assert animation.n_frames == 8
    assert run_seahelm("grid", "show", boards(), "--agent", "random", "--out", path) == 2
    path.write_bytes(b"GIF89a holiday")
    assert run_seahelm(*command) == 2
    assert path.read_bytes() == b"GIF89a holiday"


def test_reproduce_writes_the_table_and_five_figures(run_seahelm, boards, tmp_path):
    tiny = ["steps=1", "q_learning.boards_a_round=1", "scenario.pieces=1"]
    flags = [word for each in tiny for word in ("--set", each)]
    path = boards({"width": 5, "height": 5, "start": [1, 0], "end": [0, 0], "trash": [[2, 0]]})
    assert run_seahelm("grid", "reproduce", path, path, *flags, "--out", tmp_path) == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<td>Exact optimum</td><td>9.8000</td>" in page
    assert all(f"<h2>Figure {number}: " in page for number in range(2, 7))
    # Its tables are for the paper's layout alone.
    assert run_seahelm("grid", "evaluate", boards(), "--policy", tmp_path / "a-paper") == 2
