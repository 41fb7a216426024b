"""Every pattern that comes with Golly, for four kinds of run, beside bgolly at its best."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from timing import BUILD, LEVEL, PATTERNS, fastest, heading, milliseconds, row

RULES = PATTERNS.parent / "Rules"
ALGORITHMS = ("QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "RuleLoader")
SHORT = 100
MIDDLE = 1024
LONGEST_SERIES = 2**20
SAMPLES = 128
KINDS = ("short", "long", "middle", "series")
LONGEST = 2**30
TRIAL_SECONDS = 0.3
ROWS = int(os.environ.get("ROWS", "10"))


@dataclass
class Job:
    kind: str
    path: Path
    start: int  # the file's own generation
    generations: int
    algorithms: list[str]  # that may be bgolly's best
    population: int | None = None  # at the end, by bgolly
    every: int = 0  # generations between populations; 0 for none

    def peer_commands(self) -> list[list[object]]:
        """Outside a series bgolly prints nothing, which spares it counting the population."""
        printing = ["-i", self.every] if self.every else ["-q", "-q"]
        common = [*printing, "-M", 8000, "-m", self.start + self.generations]
        return [bgolly_command(self.path, algorithm, *common) for algorithm in self.algorithms]

    def arguments(self) -> list[object]:
        printing = ["--every", self.every] if self.every else ["--json"]
        return [self.path, "--rules", RULES, "-n", self.generations, "-j", 1, *printing, *LEVEL]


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
    middle = min(MIDDLE, long)
    sampled = LONGEST_SERIES if long == LONGEST else long
    quick = [name for name, run in reached.items() if name in rivals or max(run) >= middle]
    return [
        Job("short", path, start, SHORT, list(reached)),
        Job("long", path, start, long, rivals, furthest.get(long)),
        Job("middle", path, start, middle, quick, furthest.get(middle)),
        Job("series", path, start, sampled, rivals, every=max(sampled // SAMPLES, 1)),
    ]


def lead(job: Job) -> tuple[float, Job, float, float]:
    peer = min(fastest(command, budget=0.05).seconds for command in job.peer_commands())
    ours = fastest([BUILD / "vivace", "run", *job.arguments()], budget=0.05)
    if job.population is not None and job.population != ours.population():
        sys.exit(f"{job.path}: the populations disagree after {job.generations} generations")
    return peer / ours.seconds, job, peer, ours.seconds


def pattern_files() -> list[Path]:
    kinds = (".rle", ".mc", ".gz", ".mcl", ".lif")
    return sorted(path for path in PATTERNS.rglob("*") if path.suffix in kinds)


def table() -> None:
    planned = {path: jobs_for(path) for path in pattern_files()}
    leads = [lead(job) for jobs in planned.values() for job in jobs]
    leads.sort(key=lambda measured: measured[0])
    heading("Golly's patterns", "Pattern", "Run", "Generations", "bgolly ms", "vivace ms", "Lead")
    for ratio, job, *times in leads[:ROWS]:
        figures = [f"{job.generations:,}", *map(milliseconds, times), f"{ratio:.2f}x"]
        row(job.path.name, job.kind, *figures)
    heading("Their leads", "Run", "Jobs", "Geometric mean", "Least")
    for kinds in [*([kind] for kind in KINDS), ["short", "long"]]:
        ratios = [ratio for ratio, job, *_ in leads if job.kind in kinds]
        figures = [f"{figure:.2f}x" for figure in (geometric_mean(ratios), min(ratios))]
        row(" and ".join(kinds), f"{len(ratios):,}", *figures)
    print(f"\nNot run: {[path.name for path, jobs in planned.items() if not jobs]}")
