"""vivace beside bgolly, in one run. Arguments pick tables by name; the default is all of them."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import cluster
import features
import golly
import limits
import shapes
from timing import (
    BUILD,
    LEVEL,
    PATTERNS,
    agree,
    bgolly,
    heading,
    mebibytes,
    milliseconds,
    row,
    scratch,
    soup,
    vivace,
)

import viewer

CORES = len(os.sched_getaffinity(0))

# Name: a soup's side and rule or one of Golly's files, generations, and bgolly's better algorithm.
JOBS: dict[str, tuple[tuple[int, str] | str, int, str]] = {
    "torus 256, B34/S34": ((256, "B34/S34:T256,256"), 3000, "QuickLife"),
    "torus 1000, B34/S34": ((1000, "B34/S34:T1000,1000"), 1000, "QuickLife"),
    "torus 2048": ((2048, "B3/S23:T2048,2048"), 1000, "QuickLife"),
    "soup 256": ((256, "B3/S23"), 30_000, "QuickLife"),
    "soup 1024": ((1024, "B3/S23"), 20_000, "QuickLife"),
    "soup 1024, HighLife": ((1024, "B36/S23"), 10_000, "QuickLife"),
    "soup 4096": ((4096, "B3/S23"), 2000, "QuickLife"),
    "soup 512, for ever": ((512, "B3/S23"), 2**30, "HashLife"),
    "iwona": ("Life/Methuselahs/iwona.rle", 28_786, "QuickLife"),
    "line puffer": ("Life/Puffers/line-puffer-unstable.rle", 10_000, "QuickLife"),
    "Turing machine": ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 2**24, "HashLife"),
    "four primers": ("Life/Miscellaneous/four-primers.rle.gz", 2**16, "HashLife"),
    "metapixel galaxy": ("HashLife/metapixel-galaxy.mc.gz", 2**22, "HashLife"),
    "metacatacryst": ("HashLife/metacatacryst.mc", 2**32, "HashLife"),
    "hexadecimal": ("HashLife/hexadecimal.mc.gz", 2**19, "HashLife"),
    "demonoid": ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 2**20, "HashLife"),
    "linear propagator": ("HashLife/linear-propagator-p237228340.mc.gz", 2**24, "HashLife"),
}

CHOICE_PATTERNS = [
    "Life/Breeders/rake-breeder.rle",
    "Life/Breeders/switch-engine-breeder.rle",
    "Life/Guns/Cordership-gun-p784.rle",
    "Life/Guns/golly-ticker.rle",
    "Life/Methuselahs/lidka-predecessor.rle",
    "Life/Miscellaneous/Cambrian-Explosion.rle",
    "Life/Miscellaneous/twinprimes.rle",
    "Life/Oscillators/DRH-oscillators.rle",
    "Life/Puffers/puffer-train.rle",
    "Life/Rakes/spider-rake.rle",
    "Life/Signal-Circuitry/Unit-Life-Cell-512x512.rle",
    "Life/Spaceships/c4-orthogonal.rle",
]


def input_of(job: str) -> Path:
    source = JOBS[job][0]
    return PATTERNS / source if isinstance(source, str) else soup(*source)


def jobs() -> None:
    columns = ["Generations", "bgolly ms", "vivace ms", "Lead", f"Lead on {CORES} threads"]
    heading("Jobs", "Job", *columns, "bgolly MiB", "vivace MiB")
    leads = []
    for name, (_, generations, algorithm) in JOBS.items():
        path = input_of(name)
        peer = bgolly(path, generations, "-a", algorithm, "-M", 8000)
        one, every = (vivace(path, "-n", generations, "-j", j, *LEVEL) for j in (1, CORES))
        agree(name, peer, one, every)
        leads.append(peer.seconds / one.seconds)
        times = [milliseconds(run.seconds) for run in (peer, one)]
        ratios = [f"{peer.seconds / run.seconds:.1f}x" for run in (one, every)]
        peaks = [mebibytes(run.peak_bytes()) for run in (peer, one)]
        row(name, f"{generations:,}", *times, *ratios, *peaks)
    print(f"\nGeometric mean on one thread: {geometric_mean(leads):.1f}x")


def files() -> None:
    heading("Files and start-up", "Job", "bgolly ms", "vivace ms", "Lead", "vivace MB/s")
    glider = features.glider()
    large, copy = soup(8192, "B3/S23"), scratch("copy.rle")
    megabytes = large.stat().st_size / 1e6
    start = [bgolly(glider, 4), vivace(glider, "-n", 4)]
    read = [bgolly(large, 0), vivace(large, "-n", 0)]
    both = [bgolly(large, 0, "-o", copy), vivace(large, "-n", 0, "-o", copy)]
    agree("start-up", *start)
    agree("reading", *read)
    agree("writing", read[0], vivace(copy, "-n", 0))
    writing = [whole.seconds - part.seconds for whole, part in zip(both, read, strict=True)]
    for name, (peer, ours), size in [
        ("A glider, 4 generations", [run.seconds for run in start], 0),
        (f"Read {megabytes:.0f} MB of RLE", [run.seconds for run in read], megabytes),
        ("Write it", writing, megabytes),
    ]:
        rate = f"{size / ours:.0f}" if size else ""
        row(name, milliseconds(peer), milliseconds(ours), f"{peer / ours:.1f}x", rate)


def memory() -> None:
    heading("With 256 MiB", "Job", "bgolly ms", "vivace ms", "Lead", "vivace MiB")
    for name in ("hexadecimal", "demonoid", "linear propagator"):
        path, generations = input_of(name), JOBS[name][1]
        peer = bgolly(path, generations, "-a", "HashLife", "-M", 256)
        ours = vivace(path, "-n", generations, "-j", 1, "--memory", "256M", *LEVEL)
        agree(name, peer, ours)
        times = [milliseconds(run.seconds) for run in (peer, ours)]
        row(name, *times, f"{peer.seconds / ours.seconds:.1f}x", mebibytes(ours.peak_bytes()))
    torus = soup(16384, "B3/S23:T16384,16384")
    peak = vivace(torus, "-n", 200, "-o", scratch("copy.rle"), *LEVEL).peak_bytes()
    print(f"\nA 16384x16384 torus, loaded, run and saved: {peak * 8 / 16384**2:.2f} bits a cell")


def auto_over_best(path: Path, generations: int) -> str:
    options = [path, "-n", generations, "-j", 1, *LEVEL]
    auto = vivace(*options)
    runs = {}
    for engine in ("tiles", "dense", "hash", "triplets"):
        try:
            runs[engine] = vivace(*options, "-e", engine, timeout=auto.seconds * 1.5 + 0.02)
        except subprocess.CalledProcessError:  # too slow, or it cannot hold the pattern
            continue
    if not runs:
        return "< 0.67"
    agree(path.name, auto, *runs.values())
    best = min(runs, key=lambda engine: runs[engine].seconds)
    return f"{auto.seconds / runs[best].seconds:.2f} {best}"


def choice() -> None:
    counts = (100, 10_000, 1_000_000)
    heading("Time of auto over the best single engine", "Pattern", *(f"{n:,}" for n in counts))
    for name in CHOICE_PATTERNS:
        row(Path(name).stem, *(auto_over_best(PATTERNS / name, n) for n in counts))
    heading("The same for the jobs", "Job", "Ratio")
    for name, (_, generations, _) in JOBS.items():
        row(name, auto_over_best(input_of(name), generations))


def census() -> None:
    heading("Soups a second", "Census", "Soups", "One thread", f"{CORES} threads")
    for rule, symmetry, soups in [
        ("B3/S23", "C1", 50_000),
        ("B3/S23", "D8_1", 5000),
        ("B36/S23", "C1", 5000),
        ("B3/S2-i34q", "C1", 5000),
        ("B2/S", "C1", 100),
    ]:
        job = ["census", "-r", rule, "--symmetry", symmetry, "--soups", str(soups), "--json"]
        one, every = (
            json.loads(subprocess.check_output([BUILD / "vivace", *job, "-j", str(j), *LEVEL]))
            for j in (1, CORES)
        )
        if one["objects"] != every["objects"]:
            sys.exit(f"{rule} {symmetry}: the counts depend on the threads")
        rates = [f"{soups / run['seconds']:,.0f}" for run in (one, every)]
        row(f"{rule} {symmetry}", f"{soups:,}", *rates)


def program(name: str) -> Callable[[], None]:
    def run() -> None:
        print(flush=True)
        subprocess.run([BUILD / "bench" / name], check=True)

    return run


def python() -> None:
    environment = {**os.environ, "PYTHONPATH": str(BUILD / "python")}
    script = Path(__file__).with_name("from_python.py")
    subprocess.run([sys.executable, "-B", script], env=environment, check=True)


TABLES: dict[str, Callable[[], None]] = {
    "jobs": jobs,
    "golly": golly.table,
    "shapes": shapes.table,
    "dense": program("dense"),
    "files": files,
    "formats": features.formats,
    "series": features.series,
    "calls": features.calls,
    "engines": features.engines,
    "changes": features.changes,
    "memory": memory,
    "limits": limits.refusals,
    "choice": choice,
    "census": census,
    "classic": program("classic"),
    "window": program("window"),
    "mpi": cluster.tables,
    "frames": viewer.frames,
    "panning": viewer.panning,
    "watching": viewer.watching,
    "editing": viewer.editing,
    "python": python,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TABLES):
        sys.exit(f"no table named {unknown.pop()}; choose from {', '.join(TABLES)}")
    for table in sys.argv[1:] or TABLES:
        TABLES[table]()
