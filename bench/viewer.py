"""The viewer's tables. A client asks for frames as the page does, at most 60 times a second."""

import http.client
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from timing import BUILD, PATTERNS, heading, milliseconds, row, soup

WIDTH, HEIGHT = 1920, 1080


class Page:
    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self.connection = http.client.HTTPConnection(parts.netloc)
        self.root = parts.path
        self.serial = 0
        self.received = 0  # bytes of the last answer, with its headers

    def call(self, name: str, body: bytes = b"", **values: int | str) -> dict[str, Any]:
        self.connection.request("POST", f"{self.root}{name}?{urlencode(values)}", body)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise SystemExit(f"{name}: {body.decode()}")
        self.received = len("HTTP/1.1 200 OK\r\n") + len(response.headers.as_bytes()) + len(body)
        answer: dict[str, Any] = json.loads(body[: body.index(b"\n")])
        return answer

    def frame(self, x: int, y: int, shrink: int, cell: int = 1) -> int:
        """Returns the generation."""
        size = {"width": WIDTH // cell, "height": HEIGHT // cell}
        answer = self.call("frame", b"", x=x, y=y, shrink=shrink, serial=self.serial, **size)
        self.serial = answer["serial"]
        return int(answer["status"]["generation"])

    def bounds(self) -> dict[str, int]:
        return {key: int(value) for key, value in self.call("bounds")["bounds"].items()}

    def fit(self) -> tuple[int, int, int]:
        """The corner and shrink of a frame that holds the pattern."""
        box = self.bounds()
        shrink = max((box["width"] - 1) // WIDTH, (box["height"] - 1) // HEIGHT).bit_length()
        return box["x"], box["y"], shrink


@contextmanager
def viewing(path: Path, *options: str) -> Iterator[Page]:
    command = [str(BUILD / "vivace"), "view", str(path), "--no-open", "-q", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            if not address:
                raise SystemExit(f"the viewer did not start on {path}")
            yield Page(address)
        finally:
            server.kill()  # on any other signal it would save its edits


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


def watch(path: Path, target: int, threads: str) -> float:
    """Plays at full speed until a frame shows the target or more, and runs as far without."""
    with viewing(path, "-j", threads) as page:
        x, y, shrink = page.fit()
        page.call("speed", rate=0, exponent=0)
        start = time.perf_counter()
        page.call("play")
        asked = time.perf_counter()
        while (generations := page.frame(x, y, shrink)) < target:
            time.sleep(max(0, asked + 1 / 60 - time.perf_counter()))
            asked = time.perf_counter()
        seconds = time.perf_counter() - start
    run = subprocess.run(
        [BUILD / "vivace", "run", path, "--json", "-n", str(generations), "-j", threads],
        capture_output=True,
        check=True,
    )
    return float(json.loads(run.stdout)["seconds"]) / seconds


def watching() -> None:
    heading("Share of the headless rate at full speed", "Pattern", "To", "1 thread", "2 threads")
    for name, path, exponent in [
        ("B34/S34 on a 4096 torus", soup(4096, "B34/S34:T4096,4096"), 12),
        ("B34/S34 from a 256 soup", soup(256, "B34/S34"), 13),
        ("4096 soup", soup(4096, "B3/S23"), 14),
        ("4096 soup, on to HashLife", soup(4096, "B3/S23"), 100),
        ("four-primers", PATTERNS / "Life/Miscellaneous/four-primers.rle.gz", 18),
        ("metacatacryst", PATTERNS / "HashLife/metacatacryst.mc", 32),
        ("metapixel-galaxy", PATTERNS / "HashLife/metapixel-galaxy.mc.gz", 1000),
    ]:
        shares = [
            statistics.median(watch(path, 2**exponent, threads) for _ in range(5))
            for threads in ("1", "2")
        ]
        row(name, f"2^{exponent}", *(f"{share:.0%}" for share in shares))


def edit(path: Path, generations: int) -> Iterator[float]:
    """The seconds from each command to the frame that shows its result."""
    start = time.perf_counter()
    with viewing(path, "-j", "1") as page:
        view = page.fit()
        page.frame(*view)
        yield time.perf_counter() - start

        def timed(command: Callable[[], object], generation: int) -> float:
            start = time.perf_counter()
            command()
            while page.frame(*view) != generation:
                pass
            return time.perf_counter() - start

        yield timed(lambda: page.call("draw", bytes(8), x=0, y=0, state=1), 0)
        yield timed(lambda: page.call("undo"), 0)
        box = page.bounds()
        yield timed(lambda: page.call("turn", b"", **box, turn=5, dx=0, dy=0), 0)
        timed(lambda: page.call("go", to=generations), generations)
        for back in (1, 2):
            yield timed(lambda: page.call("go", by=-1), generations - back)
        yield timed(lambda: page.call("save", format=path.suffixes[0][1:]), generations - 2)


def editing() -> None:
    columns = ["Open", "Draw", "Undo", "Rotate all", "Step back", "Again", "Save"]
    heading("Milliseconds from a command to its frame", "Pattern", "Run to", *columns)
    for name, path, generations in [
        ("lidka", PATTERNS / "Life/Methuselahs/lidka-predecessor.rle", 20_000),
        ("WireWorld primes", PATTERNS / "WireWorld/primes.mc", 100_000),
        ("metapixel-p216-gun", PATTERNS / "HashLife/metapixel-p216-gun.mc.gz", 100_000),
        ("8192 soup", soup(8192, "B3/S23"), 1000),
    ]:
        row(name, f"{generations:,}", *map(milliseconds, edit(path, generations)))
