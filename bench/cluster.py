"""vivace-mpi on this machine: speed-up, memory and traffic, with one thread a rank."""

import json
import os
import subprocess
import time
from statistics import median

from timing import BUILD, heading, mebibytes, row, scratch

# Open MPI within this machine, as any user.
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
REPEATS = 3


def torus(side: int, generations: int, rule: str = "B3/S23") -> list[str]:
    return f"run {side}x{side} -r {rule}:T{side},{side} -n {generations} -e dense".split()


JOBS = {
    "torus 4096, 16,384 generations": torus(4096, 16384),
    "torus 16384, 1,024 generations": torus(16384, 1024),
    "torus 32768, 1,024 generations": torus(32768, 1024),
    "census, 100,000 soups": ["census", "--soups", "100000"],
}


def launch(ranks: int, words: list[str], before: tuple[str, ...] = ()) -> str:
    """On 0 ranks, it is plain vivace."""
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    program = str(BUILD / ("vivace-mpi" if ranks else "vivace"))
    command = [*launcher, *before, program, *words, "-j", "1", "--json"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    return done.stdout


def speed_of(name: str) -> None:
    own: list[list[float]] = [[], [], []]
    whole: list[list[float]] = [[], [], []]
    answers = set()
    for _ in range(REPEATS):
        for ranks in range(3):
            start = time.perf_counter()
            found = json.loads(launch(ranks, JOBS[name]))
            whole[ranks].append(time.perf_counter() - start)
            own[ranks].append(found["seconds"])
            answers.add(str((found.get("population"), found.get("objects"))))
    if len(answers) != 1:
        raise SystemExit(f"{name}: the results disagree")
    plain, one, two = (median(times) for times in own)
    ratios = [one / two, median(whole[1]) / median(whole[2])]
    row(name, *(f"{s:.2f}" for s in (plain, one, two)), *(f"{r:.2f}x" for r in ratios))


def peak_of_ranks(ranks: int, words: list[str]) -> str:
    report = scratch("peaks")
    report.unlink(missing_ok=True)
    launch(ranks, words, ("/usr/bin/time", "-f", "%M", "-a", "-o", str(report)))
    return mebibytes(max(map(int, report.read_text().split())) * 1024)


def memory() -> None:
    counts = (1, 2, 4, 8)
    heading("Peak MiB of the largest rank", "Job", *(f"-n {n}" for n in counts))
    saved = str(scratch("grid.rle"))
    for name, words in [
        ("torus 64", torus(64, 1)),
        ("torus 32768, soup to file", [*torus(32768, 0), "--density", "0.001", "-o", saved]),
        ("torus 32768, file to file", ["run", saved, "-n", "1", "-o", str(scratch("copy.rle"))]),
    ]:
        row(name, *(peak_of_ranks(ranks, words) for ranks in counts))


def sent_by_rank_1(words: list[str]) -> tuple[int, int]:
    """Bytes and messages, as Open MPI's own monitor counts them."""
    settings = {"enable": "2", "enable_output": "3", "filename": str(scratch("traffic"))}
    options = [w for k, v in settings.items() for w in ("--mca", f"pml_monitoring_{k}", v)]
    launch(4, words, tuple(options))
    lines = [line.split() for line in scratch("traffic.1.prof").read_text().splitlines()]
    sent = [line for line in lines if line[:1] == ["E"]]
    return sum(int(line[3]) for line in sent), sum(int(line[5]) for line in sent)


def traffic() -> None:
    heading("Sent by one of 4 ranks", "Grid", "Bytes a generation", "Generations a message")
    for side, rule in [(4096, "B3/S23"), (16384, "B3/S23"), (4096, "345/2/4")]:
        short, long = (sent_by_rank_1(torus(side, n, rule)) for n in (512, 1024))
        size, messages = long[0] - short[0], long[1] - short[1]
        row(f"{side}x{side}, {rule}", f"{size / 512:,.0f}", f"{512 / messages:.1f}")


def tables() -> None:
    heading("Two ranks", "Job", "vivace s", "1 rank s", "2 ranks s", "Speed-up", "With start-up")
    for name in JOBS:
        speed_of(name)
    memory()
    traffic()
