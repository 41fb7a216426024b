"""The viewer's tables. A client asks for frames as the page does, at most 60 times a second."""

import http.client
import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from timing import BUILD, PATTERNS, heading, row, soup

WIDTH, HEIGHT = 1920, 1080


class Page:
    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self.connection = http.client.HTTPConnection(parts.netloc)
        self.root = parts.path
        self.serial = 0
        self.received = 0  # bytes of the last answer, with its headers

    def call(self, name: str, **values: int) -> dict[str, Any]:
        self.connection.request("POST", f"{self.root}{name}?{urlencode(values)}")
        response = self.connection.getresponse()
        body = response.read()
        self.received = len("HTTP/1.1 200 OK\r\n") + len(response.headers.as_bytes()) + len(body)
        answer: dict[str, Any] = json.loads(body[: body.index(b"\n")])
        return answer

    def frame(self, x: int, y: int, shrink: int, cell: int = 1) -> int:
        """Returns the generation."""
        size = {"width": WIDTH // cell, "height": HEIGHT // cell}
        answer = self.call("frame", x=x, y=y, shrink=shrink, serial=self.serial, **size)
        self.serial = answer["serial"]
        return int(answer["status"]["generation"])


@contextmanager
def viewing(path: Path, *options: str) -> Iterator[Page]:
    command = [str(BUILD / "vivace"), "view", str(path), "--no-open", "-q", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Page(server.stdout.readline().strip())
        finally:
            server.terminate()


def frames() -> None:
    print(flush=True)
    galaxy = PATTERNS / "HashLife/metapixel-galaxy.mc.gz"
    subprocess.run([BUILD / "bench" / "frames", galaxy], check=True)


def panning() -> None:
    heading("A pan by one cell over a 4096 soup", "Pixels a cell", "Frame, bytes", "Across", "Down")
    with viewing(soup(4096, "B3/S23")) as page:
        for cell in (1, 2, 4):
            sizes = []
            for x, y in ((0, 0), (1, 0), (1, 1)):
                page.frame(x, y, 0, cell)
                sizes.append(page.received)
            row(cell, f"{sizes[0]:,}", *(f"{size / sizes[0]:.2%}" for size in sizes[1:]))


def watch(path: Path, target: int, jumps: bool, shrink: int, threads: str) -> str:
    """Plays until the target is passed, or goes to it in one advance."""
    with viewing(path, "-j", threads) as page:
        corner = -2048 if ":T" in page.call("about")["rule"] else 0
        page.call("speed", rate=0, exponent=0)
        start, shown = time.perf_counter(), 0
        page.call("go" if jumps else "play", to=target)
        asked = time.perf_counter()
        while (generations := page.frame(corner, corner, shrink)) < target:
            shown += 1
            time.sleep(max(0, asked + 1 / 60 - time.perf_counter()))
            asked = time.perf_counter()
        seconds = time.perf_counter() - start
    run = subprocess.run(
        [BUILD / "vivace", "run", path, "--json", "-n", str(generations), "-j", threads],
        capture_output=True,
        check=True,
    )
    return f"{json.loads(run.stdout)['seconds'] / seconds:.0%} at {shown / seconds:.0f} frames/s"


def watching() -> None:
    title = "Share of the headless rate with a viewer attached"
    heading(title, "4096 soup", "Threads", "A cell a pixel", "All of it in view")
    for rule, target, jumps in [
        ("B3/S23", 20_000, False),
        ("B3/S23", 2**24, True),
        ("B34/S34:T4096,4096", 4000, False),
    ]:
        path = soup(4096, rule)
        job = f"{rule}, {'going to' if jumps else 'full speed to'} {target:,}"
        for threads in ("1", "2"):
            row(job, threads, *(watch(path, target, jumps, shrink, threads) for shrink in (0, 2)))
