"""The way from `seahelm order` to a run, and from its reply to the vehicle."""

import io
import json
import os
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from peers import eventually

from seahelm.core.errors import InputError
from seahelm.core.messages import Hold, Order, Reply, Waypoint
from seahelm.links.stdio import StdioLink
from seahelm.runtime import orders
from seahelm.runtime.orders import ADDRESS_NAME, OrderListener, send_order

HOLD = Order(0.0, "hold")
HOLDING = Reply("holding", [], Hold(), [])


class Run:
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.listener, self.taken = folder, OrderListener(folder), []
        self.close = self.listener.close

    def serve(self):
        self.listener.serve(lambda order: self.taken.append(order) or HOLDING)

    def order(self, folder=None):
        with ThreadPoolExecutor(1) as client:
            answer = client.submit(send_order, folder or self.folder, HOLD)
            eventually(lambda: self.serve() or answer.done())
            return answer.result()

    def sockets(self):
        return Path((self.folder / ADDRESS_NAME).read_text())


@pytest.fixture
def run(tmp_path):
    with closing(Run(tmp_path / ("a long name " * 15))) as run:
        yield run


def test_an_order_is_answered_by_any_path_to_the_folder(run, tmp_path):
    (tmp_path / "latest").symlink_to(run.folder)
    assert run.order() == run.order(tmp_path / "latest") == HOLDING
    assert run.taken == [HOLD, HOLD]


def test_no_other_user_can_reach_the_socket_whatever_the_umask(tmp_path):
    umask = os.umask(0)
    try:
        run = Run(tmp_path)
    finally:
        os.umask(umask)
    with closing(run):
        sockets = run.sockets()
        assert stat.S_IMODE(sockets.stat().st_mode) == 0o700
    assert not sockets.exists()
    assert not list(tmp_path.iterdir())


def test_another_user_is_told_so(run, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(InputError, match="only the user who started"):
        run.order()
    assert not run.taken


def test_a_copy_of_the_folder_does_not_reach_the_run(run, tmp_path):
    with pytest.raises(InputError, match="no run that is under way"):
        run.order(shutil.copytree(run.folder, tmp_path / "copy"))
    assert not run.taken


def killed_run(folder):
    """The directory that it left behind."""
    folder.mkdir()
    program = (
        "import os, pathlib, sys; from seahelm.runtime import orders; orders.SOCKETS = sys.argv[2];"
        "kept = orders.OrderListener(pathlib.Path(sys.argv[1])); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, folder, orders.SOCKETS], check=True)
    return Path((folder / ADDRESS_NAME).read_text())


def test_a_killed_run_takes_no_order_and_the_next_run_clears_up_after_it(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        monkeypatch.setattr(orders, "SOCKETS", sockets)
        with closing(Run(tmp_path / "living")) as living:
            left = killed_run(tmp_path / "killed")
            with pytest.raises(InputError, match="no run that is under way"):
                send_order(tmp_path / "killed", HOLD)
            assert left.exists()
            with closing(Run(tmp_path / "another")):
                assert not left.exists()
            assert living.order() == HOLDING
            with closing(Run(tmp_path / "killed")) as restarted:
                restarted.serve()
                assert restarted.taken == []


def test_a_stalled_run_does_not_obey_an_order_that_was_given_up(run, monkeypatch):
    monkeypatch.setattr(orders, "PATIENCE_S", 0.01)
    with pytest.raises(InputError, match="stalled"):
        send_order(run.folder, HOLD)
    run.serve()
    assert not run.taken


def test_a_client_that_says_nothing_or_nonsense_holds_nothing_up(run):
    (path,) = map(str, run.sockets().iterdir())
    with socket.socket(socket.AF_UNIX) as silent, socket.socket(socket.AF_UNIX) as noisy:
        silent.connect(path)
        noisy.connect(path)
        noisy.sendall(b"[" * 70_000)
        assert run.order() == HOLDING
    assert run.taken == [HOLD]


def test_a_run_that_cannot_listen_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(orders, "SOCKETS", str(tmp_path / "absent"))
    with closing(Run(tmp_path)) as run:
        run.serve()
        assert "cannot reach this run" in run.listener.trouble


def test_on_stdio_an_orders_command_goes_out_with_each_boats_next_reply():
    sink = io.BytesIO()
    link = StdioLink(bytes, sink, boats=["1", "2", "3"])
    link.announce(HOLDING)
    link.send(Reply("holding", [], None, []))
    for _ in range(2):
        link.send(Reply("holding", [], None, [], boat="1"))
        link.send(Reply("waiting", [], None, [], boat="2"))
    link.send(Reply("sailing", [], Waypoint(1.0, 2.0), [], boat="3"))
    link.send(Reply("sailing", [], None, [], boat="3"))
    commands = [json.loads(line)["command"] for line in sink.getvalue().splitlines()]
    kinds = [command and command["type"] for command in commands]
    assert kinds == [None, "hold", None, None, None, "waypoint", None]
