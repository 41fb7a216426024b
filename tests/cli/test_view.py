"""The viewer's server, spoken to as its page does. tests/browser has the page itself."""

import http.client
import json
import os
import re
import signal
import socket
import struct
import time
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest


class Viewer:
    def __init__(self, process):
        self.process = process
        address = urlsplit(process.stdout.readline().decode().strip())
        self.port, self.root = address.port, address.path

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        return response.status, response.read()

    def attempt(self, command, body=None, **values):
        return self.request("POST", f"{self.root}{command}?{urlencode(values)}", body)

    def __call__(self, command, body=None, **values):
        status, answer = self.attempt(command, body, **values)
        assert status == 200, answer
        line, _, rest = answer.partition(b"\n")
        return json.loads(line) | {"bytes": rest}

    def frame(self, **values):
        return self("frame", **dict(x=0, y=0, shrink=0, width=8, height=8, serial=0) | values)

    def status(self):
        return self.frame()["status"]

    def until(self, condition):
        for _ in range(3000):
            if condition(status := self.status()):
                return status
            time.sleep(0.02)
        pytest.fail(f"still {status}")

    def rle(self):
        return self("save", format="rle")["bytes"]


@pytest.fixture
def start(vivace):
    processes = []

    def started(line="r.rle --no-open", **options):
        processes.append(vivace.start(f"view {line} --port 0 -q", **options))
        return Viewer(processes[-1])

    yield started
    for process in processes:
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
        assert process.returncode == 130, errors


def strips(data):
    """Yields the left, top, width, height and pixels of each."""
    while data:
        place, data, pixels = struct.unpack_from("<4I", data), data[16:], b""
        while len(pixels) < place[2] * place[3]:
            zeros, size = struct.unpack_from("<2I", data)
            pixels, data = pixels + bytes(zeros) + data[8 : 8 + size], data[8 + size :]
        yield *place, pixels


def test_requests_need_the_token(start):
    viewer = start()
    assert viewer.request("GET", viewer.root)[0] == 200
    wrong = viewer.root[:-2] + ("0/" if viewer.root[-2] != "0" else "1/")
    for root in ("/", wrong, viewer.root[:-2] + "/"):
        for method, name in (("GET", ""), ("GET", "main.js"), ("POST", "erase")):
            status, text = viewer.request(method, root + name)
            assert status == 403
            assert viewer.root[1:-1].encode() not in text
    assert viewer.status()["population"] == "5"
    assert start().root != viewer.root


def test_foreign_hosts_and_origins_are_refused(start):
    viewer = start()
    erase = viewer.root + "erase"
    for host in ("example.test", "localhost.example.test", "127.0.0.1:80@example.test", ""):
        assert viewer.request("POST", erase, Host=host)[0] == 403
    for origin in ("http://example.test", "null", "http://127.0.0.1", "http://127.0.0.1:1"):
        assert viewer.request("POST", erase, Origin=origin)[0] == 403
    assert viewer.request("GET", erase)[0] == 404
    assert viewer.status()["population"] == "5"
    tunnel = "localhost:9000"
    assert viewer.request("POST", erase, Host=tunnel, Origin=f"http://{tunnel}")[0] == 200
    assert viewer.status()["population"] == "0"


def test_it_listens_on_loopback_only(start, vivace):
    port = start().port
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
    assert listening == [f"0100007F:{port:04X}"]
    assert "in use" in vivace.refusal(1, f"view --no-open --port {port}")


def test_no_request_reads_a_file(start):
    viewer = start()
    Path("Mine.rule").write_text("@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore\n")
    for name in ("r.rle", "../r.rle", "%2e%2e/r.rle", Path("r.rle").resolve()):
        assert viewer.request("GET", f"{viewer.root}{name}")[0] == 404
    for rule in ("Mine", "./Mine", Path("Mine").resolve()):
        assert viewer.attempt("rule", rule=rule)[0] == 400
    assert viewer.attempt("open", b"r.rle", name="r.rle")[0] == 400


def test_uploads_are_limited(start):
    viewer = start()
    status, text = viewer.request("POST", viewer.root + "open", Content_Length=str(2**26 + 1))
    assert status == 413
    assert b"64 MiB" in text
    with pytest.raises(ConnectionError):
        viewer.request("POST", viewer.root + "open", (bytes(2**20) for _ in range(200)))
    assert viewer.status()["population"] == "5"


def test_the_browser_gets_a_ticket_that_works_once(start):
    Path("xdg-open").write_text('#!/bin/sh\necho "$1" > opened\n')
    Path("xdg-open").chmod(0o755)
    viewer = start("", env=os.environ | {"PATH": str(Path.cwd())})
    viewer.until(lambda _: Path("opened").exists() and Path("opened").read_text())
    ticket = urlsplit(Path("opened").read_text().strip()).path
    assert ticket not in viewer.root
    assert [viewer.request("GET", ticket)[0] for _ in range(2)] == [303, 403]


def test_a_pan_sends_only_what_it_exposes(start):
    viewer = start()
    first = viewer.frame(x=-200, width=200, height=3)
    assert list(strips(first["bytes"])) == [(0, 0, 200, 3, bytes(600))]
    second = viewer.frame(x=-198, width=200, height=3, serial=first["serial"])
    assert list(strips(second["bytes"])) == [(198, 0, 2, 3, b"\0\1\1\1\0\1")]
    lost = viewer.frame(x=-198, width=200, height=3, serial=first["serial"])
    assert sum(len(strip[4]) for strip in strips(lost["bytes"])) == 600


def test_going_back_keeps_the_edits_on_the_way(start):
    viewer = start()
    seen = {}
    for generation in range(12):
        if generation == 6:
            viewer("draw", struct.pack("<6i", 0, 0, 1, 0, 2, 0), x=40, y=0, state=1)
        seen[generation] = viewer.rle()
        viewer("go", by=1)
    for generation in reversed(range(12)):
        viewer("go", by=-1)
        assert viewer.rle() == seen[generation]
    assert b"cannot run backwards" in viewer.attempt("go", to=-1)[1]
    viewer("undo")
    viewer("undo")
    assert viewer.rle() == seen[6]


def test_reset_outlasts_the_undo_limit(start):
    viewer = start()
    original = viewer.rle()
    viewer("go", by=10)
    for x in range(210):
        viewer("draw", bytes(8), x=x, y=50, state=1)
    viewer("go")
    assert viewer.rle() == original


def test_a_long_step_shows_frames_and_can_be_cancelled(start):
    viewer = start("-r B34/S34:T500,500 --no-open")
    viewer("fill", x=-250, y=-250, width=500, height=500, percent=40, seed=1)
    viewer("go", to="1e15")
    first = viewer.status()
    assert first["goal"] == str(10**15)
    viewer.until(lambda status: int(status["generation"]) > int(first["generation"]))
    viewer("pause")
    paused = viewer.status()
    assert "goal" not in paused
    cells = viewer.rle()
    viewer("go", by=5)
    viewer("go", to=paused["generation"])
    viewer.until(lambda status: "goal" not in status)
    assert viewer.rle() == cells


def test_failures_change_nothing(start):
    viewer = start("r.rle -r B3/S23:P20,20 --no-open")
    before = viewer.rle()
    for command, body, values in [
        ("open", b"<html>", {"name": "page.html"}),
        ("paste", b"x = 1, y = 1, rule = /2/3\nB!", {"x": 0, "y": 0}),
        ("paste", b"30o!", {"x": 0, "y": 0}),
        ("rule", None, {"rule": "B9"}),
        ("turn", None, dict(x=-9, y=-9, width=18, height=18, turn=0, dx=50, dy=0)),
        ("draw", bytes(8), dict(x=0, y=0, state=2)),
        ("frame", None, dict(x=0, y=0, shrink=0, width=10**6, height=1, serial=0)),
    ]:
        assert viewer.attempt(command, body, **values)[0] == 400
    assert viewer.rle() == before
    assert not viewer.status()["undo"]


@pytest.mark.parametrize("confirmed", [False, True])
def test_edits_outlive_the_server_unless_a_file_has_them(start, vivace, confirmed):
    viewer = start()
    viewer("draw", bytes(8), x=9, y=9, state=1)
    edits = viewer("save", format="rle")["edits"]  # as for the clipboard
    if confirmed:
        viewer("saved", edits=edits)
    viewer.process.send_signal(signal.SIGINT)
    viewer.process.wait(60)
    assert Path("r.gen0.rle").exists() != confirmed
    assert confirmed or vivace.json("run r.gen0.rle -n 0")["population"] == 6


def test_full_speed_leaps_and_steps_back_exactly(start, vivace):
    viewer = start()
    viewer("speed", rate=0, exponent=0)
    viewer("play")
    viewer.until(lambda status: int(status["generation"]) > 2**400)
    for generation in (2**70, 2**70 - 1, 2**70 - 2, 2**70 - 20, 2**70 - 5000, 500):
        viewer("go", to=generation)
        viewer.until(lambda status: "goal" not in status)
        Path("seen.mc").write_bytes(viewer("save", format="mc")["bytes"])
        seen, run = vivace.json("run seen.mc -n 0"), vivace.json(f"run r.rle -n {generation}")
        assert all(seen[key] == run[key] for key in ("generation", "population", "bbox"))


def test_a_paste_is_nudged_onto_the_grid(start):
    viewer = start("-r B3/S23:T20,20 --no-open")
    bounds = viewer("paste", b"5o$o!", x=9, y=-50)["bounds"]
    assert (bounds["x"], bounds["y"]) == ("5", "-10")


def test_the_memory_budget_covers_all_copies(start):
    viewer = start("--memory 12M -j 1 --no-open")  # of which the program takes 4
    for seed in range(30):
        viewer("fill", x=0, y=0, width=1024, height=1024, percent=30, seed=seed)
    before = viewer.rle()
    text = viewer.attempt("fill", x=0, y=0, width=9000, height=9000, percent=30, seed=1)[1]
    assert 4 < float(re.search(rb"the budget is ([\d.]+) MiB", text)[1]) < 6
    assert viewer.rle() == before
    undone = 0
    while viewer.status()["undo"]:
        viewer("undo")
        undone += 1
    assert 2 <= undone <= 16  # of an eighth of a mebibyte or more each


def test_a_run_that_fills_the_memory_stops_and_loses_nothing(start):
    viewer = start("r.rle -r B12345678/S012345678 -e tiles --memory 3M -j 1 --no-open")
    before = viewer.rle()
    for troubles in (1, 2):
        viewer("go", to="1e9")
        status = viewer.until(lambda status, count=troubles: status["troubles"] == count)
        assert "out of memory" in status["trouble"]
        assert "goal" not in status
        assert int(status["population"]) > 10**5
        viewer("go")
        assert viewer.rle() == before


def test_clients_may_leave_at_any_point(start):
    viewer = start("-r B34/S34:T1000,1000 --no-open")
    viewer("fill", x=-500, y=-500, width=1000, height=1000, percent=60, seed=1)
    before = viewer.rle()
    for line, rest in [
        ("erase", "Content-Le"),
        ("open", "Content-Length: 99\r\n\r\n3o!"),
        ("frame?x=-500&y=-500&shrink=0&width=4000&height=4000&serial=0", "\r\n"),
        ("identify", "\r\n"),
    ]:
        with socket.create_connection(("127.0.0.1", viewer.port)) as client:
            head = f"POST {viewer.root}{line} HTTP/1.1\r\nHost: localhost\r\n"
            client.sendall((head + rest).encode())
            if line == "identify":  # half closed, to hear that the job was given up
                client.shutdown(socket.SHUT_WR)
                assert client.makefile("rb").read().endswith(b"interrupted")
    assert viewer.rle() == before
