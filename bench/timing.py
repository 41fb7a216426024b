"""Running vivace and bgolly as whole processes, and printing tables."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build"))
PATTERNS = Path(os.environ.get("PATTERNS", "/usr/share/golly/Patterns"))
LEVEL = ["--simd", os.environ["SIMD"]] if "SIMD" in os.environ else []
SCRATCH = tempfile.TemporaryDirectory(prefix="vivace-bench-")


@dataclass
class Run:
    """The quickest of some runs of one command."""

    seconds: float
    output: str
    command: list[str]

    def peak_bytes(self) -> int:
        """Peak resident memory. A child of Python would be charged for Python's own."""
        report = scratch("peak")
        measured = ["/usr/bin/time", "-f", "%M", "-o", str(report), *self.command]
        subprocess.run(measured, capture_output=True, check=True)
        return int(report.read_text()) * 1024

    def population(self) -> int:
        if self.command[0] == "bgolly":
            return int(self.output.split()[-1].replace(",", ""))
        return int(json.loads(self.output)["population"])


def scratch(name: str) -> Path:
    return Path(SCRATCH.name) / name


def run_once(command: list[str]) -> tuple[float, str]:
    """The seconds and the output. `subprocess` would add a good part of a millisecond."""
    program = shutil.which(command[0]) or command[0]
    environment = dict(os.environb)
    with open(os.memfd_create("output"), "w+b") as output, open(os.devnull, "wb") as errors:
        streams = [
            (os.POSIX_SPAWN_DUP2, output.fileno(), 1),
            (os.POSIX_SPAWN_DUP2, errors.fileno(), 2),
        ]
        start = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawn(program, command, environment, file_actions=streams), 0
        )
        seconds = time.perf_counter() - start
        if status != 0:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        output.seek(0)
        return seconds, output.read().decode(errors="replace")


def fastest(arguments: Iterable[object], timeout: float | None = None, budget: float = 1) -> Run:
    """The best of up to 9 runs: at least 3, and more while they fit in the budget of seconds."""
    command = [str(argument) for argument in arguments]
    times: list[float] = []
    while len(times) < 3 or (len(times) < 9 and sum(times) < budget):
        limit = ["timeout", "--signal=KILL", str(timeout)] if timeout and not times else []
        seconds, output = run_once([*limit, *command])
        times.append(seconds)
    return Run(min(times), output, command)


def vivace(*arguments: object, timeout: float | None = None, budget: float = 1) -> Run:
    return fastest([BUILD / "vivace", "run", "--json", *arguments], timeout, budget)


def bgolly(path: Path, generations: int, *options: object) -> Run:
    """bgolly in one step where the grid allows that, which is its fastest way."""
    with path.open("rb") as file:
        bounded = b":T" in file.read(200)
    step = [] if bounded or generations == 0 else ["-i", generations]
    return fastest(["bgolly", *options, "-m", generations, *step, path])


def soup(side: int, rule: str) -> Path:
    path = scratch(f"soup-{side}-{rule.replace('/', '')}.rle")
    if not path.exists():
        size = f"{side}x{side}"
        options = ["--density", "0.375", "--seed", "1", "-r", rule, "-q", "-o", str(path)]
        subprocess.run([BUILD / "vivace", "soup", size, *options], check=True)
    return path


def agree(name: str, *runs: Run) -> None:
    populations = {run.population() for run in runs}
    if len(populations) != 1:
        raise SystemExit(f"{name}: the populations disagree: {sorted(populations)}")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row("---", *["--:"] * (len(columns) - 1))


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f}" if seconds < 0.1 else f"{seconds * 1e3:,.0f}"


def mebibytes(size: int) -> str:
    return f"{size / 2**20:,.0f}"
