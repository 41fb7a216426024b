"""Every pattern that comes with Golly, for a short and a long run, beside bgolly at its best."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from timing import BUILD, LEVEL, PATTERNS, fastest, heading, milliseconds, row, vivace

RULES = PATTERNS.parent / "Rules"
ALGORITHMS = ("QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "RuleLoader")
SHORT = 100
LONGEST = 2**30
TRIAL_SECONDS = 0.3
ROWS = int(os.environ.get("ROWS", "10"))


@dataclass
class Job:
    path: Path
    start: int  # the file's own generation
    generations: int
    algorithms: list[str]  # that may be bgolly's best
    population: int | None = None  # at the end, by bgolly

    def peer_commands(self) -> list[list[object]]:
        """bgolly prints nothing here, which spares it counting the population."""
        common = ["-q", "-q", "-M", 8000, "-m", self.start + self.generations]
        return [bgolly_command(self.path, algorithm, *common) for algorithm in self.algorithms]

    def arguments(self) -> list[object]:
        return [self.path, "--rules", RULES, "-n", self.generations, "-j", 1, *LEVEL]


def bgolly_command(path: Path, algorithm: str, *options: object) -> list[object]:
    return ["bgolly", "-s", f"{RULES}/", "-a", algorithm, *options, path]


def trial(path: Path, algorithm: str, start: int) -> dict[int, int]:
    """The populations that doubling steps reach in the time of a trial, by generations run."""
    command = bgolly_command(path, algorithm, "-2", "-M", 8000, "-m", start + LONGEST)
    limit = ["timeout", "--signal=KILL", TRIAL_SECONDS]
    output = subprocess.run([*map(str, limit + command)], capture_output=True, check=False).stdout
    lines = re.findall(rb"^(\d+): (\d+)\n", output.replace(b",", b""), re.MULTILINE)
    return {int(generation) - start: int(population) for generation, population in lines}


def jobs_for(path: Path) -> list[Job]:
    """Empty if either program cannot run the pattern."""
    describe = [f"{BUILD}/vivace", "run", str(path), f"--rules={RULES}", "-n", "0", "--json"]
    described = subprocess.run(describe, capture_output=True, check=False)
    if described.returncode != 0:
        return []
    start = int(json.loads(described.stdout)["generation"])
    reached: dict[str, dict[int, int]] = {
        algorithm: trial(path, algorithm, start) or {0: 0}
        for algorithm in ALGORITHMS
        if not subprocess.call(
            [*map(str, bgolly_command(path, algorithm, "-m", 0))],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    }
    if not reached:
        return []
    furthest = max(reached.values(), key=max)
    long = max(max(furthest), 2 * SHORT)
    rivals = [name for name, run in reached.items() if 4 * max(run) >= max(furthest)]
    return [
        Job(path, start, SHORT, list(reached)),
        Job(path, start, long, rivals, furthest.get(long)),
    ]


def lead(job: Job) -> tuple[float, Job, float, float]:
    peer = min(fastest(command, budget=0.05).seconds for command in job.peer_commands())
    ours = vivace(*job.arguments(), budget=0.05)
    if job.population not in (None, ours.population()):
        sys.exit(f"{job.path}: the populations disagree after {job.generations} generations")
    return peer / ours.seconds, job, peer, ours.seconds


def pattern_files() -> list[Path]:
    kinds = (".rle", ".mc", ".gz", ".mcl", ".lif")
    return sorted(path for path in PATTERNS.rglob("*") if path.suffix in kinds)


def table() -> None:
    planned = {path: jobs_for(path) for path in pattern_files()}
    leads = [lead(job) for jobs in planned.values() for job in jobs]
    leads.sort(key=lambda measured: measured[0])
    heading("Golly's patterns", "Pattern", "Generations", "bgolly ms", "vivace ms", "Lead")
    for ratio, job, *times in leads[:ROWS]:
        row(job.path.name, f"{job.generations:,}", *map(milliseconds, times), f"{ratio:.2f}x")
    short = [ratio for ratio, job, *_ in leads if job.generations == SHORT]
    long = [ratio for ratio, job, *_ in leads if job.generations != SHORT]
    means = [f"{geometric_mean(ratios):.1f}x" for ratios in (short, long, short + long)]
    print(f"\nGeometric means of {len(short)} patterns, short, long and both: {', '.join(means)}")
    print("Not run:", ", ".join(path.name for path, jobs in planned.items() if not jobs))
