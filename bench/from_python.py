"""The Python package against the command, the C library and NumPy, on one thread."""

import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import timing
import vivace
from numpy.typing import NDArray
from timing import BUILD, heading, milliseconds, row

RANDOM = np.random.default_rng(1)
SIDE, GRIDS, GENERATIONS = 4096, 10_000, 100


def best(action: Callable[[], object], calls: int = 1, runs: int = 9) -> float:
    return min(timeit.repeat(action, number=calls, repeat=runs)) / calls


def calls() -> None:
    heading("Calls from Python", "Job", "Without Python", "From Python", "Difference")
    path, generations = timing.soup(SIDE, f"B34/S34:T{SIDE},{SIDE}"), 10_000

    def run() -> int:
        universe = vivace.load(path, threads=1)
        universe.advance(generations)
        return universe.population

    command = timing.vivace(path, "-n", generations, "-j", 1)
    if run() != command.population():
        raise SystemExit("Python and the command disagree")
    ours = best(run, runs=2)
    times = [f"{milliseconds(seconds)} ms" for seconds in (command.seconds, ours)]
    row("A large run", *times, f"{ours / command.seconds - 1:+.1%}")
    from_c = float(subprocess.check_output([BUILD / "bench/step"]))
    ours = best(partial(vivace.parse("bo$2bo$3o!").advance, 1), 100_000, 5)
    row("A glider's `advance(1)`", *(f"{s * 1e6:.2f} µs" for s in (from_c, ours, ours - from_c)))


def arrays() -> None:
    heading(f"Arrays of {SIDE}x{SIDE}", "Job", "ms", "Times a NumPy copy")

    def compare(name: str, action: Callable[[], object], array: NDArray[np.generic]) -> None:
        ours = best(action)
        row(name, f"{ours * 1e3:.2f}", f"{ours / best(array.copy):.2f}")

    cells = RANDOM.integers(0, 2, (SIDE, SIDE), np.uint8)
    for array in cells, cells.astype(bool), cells.astype(np.int64):
        compare(f"In, `{array.dtype}`", partial(vivace.from_numpy, array), array)
    compare("Out", vivace.from_numpy(cells).to_numpy, cells)
    for engine, rule in ("dense", f"B3/S23:T{SIDE},{SIDE}"), ("tiles", None), ("hash", None):
        universe = vivace.from_numpy(cells, rule, engine=engine, threads=1)
        universe.advance(4)
        compare(f"Out of `{engine}`", universe.to_numpy, cells)


def rolled(grids: NDArray[np.uint8]) -> NDArray[np.uint8]:
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
    for _ in range(GENERATIONS):
        counts = sum(np.roll(grids, shift, (1, 2)) for shift in shifts)
        grids = np.logical_or(counts == 3, (counts == 2) & (grids == 1)).astype(np.uint8)
    return grids


def batches() -> None:
    columns = "`evolve` ms", "Share of `dense`", "`np.roll` ms", "Lead"
    heading(f"{GRIDS:,} tori for {GENERATIONS} generations", "Grids", *columns)
    torus = vivace.Universe(f"B3/S23:T{SIDE},{SIDE}", engine="dense", threads=1)
    torus.randomize((-SIDE // 2, -SIDE // 2, SIDE, SIDE))
    dense = best(partial(torus.advance, GENERATIONS)) / SIDE**2
    for side in 32, 64:
        grids = RANDOM.integers(0, 2, (GRIDS, side, side), np.uint8)
        start = timeit.default_timer()
        expected = rolled(grids)
        peer = timeit.default_timer() - start
        if not np.array_equal(vivace.evolve(grids, GENERATIONS), expected):
            raise SystemExit("evolve and np.roll disagree")
        ours = best(partial(vivace.evolve, grids, GENERATIONS, threads=1))
        share = f"{dense * grids.size / ours:.0%}"
        row(f"{side}x{side}", milliseconds(ours), share, milliseconds(peer), f"{peer / ours:.0f}x")


def small_calls() -> None:
    heading("Small jobs from Python", "Job", "µs")
    glider, grids = vivace.parse("bo$2bo$3o!"), RANDOM.integers(0, 2, (1000, 32, 32), np.uint8)
    names = {"vivace": vivace, "u": glider, "v": glider.copy(), "grids": grids}
    for job in [
        "u[1, 1]",
        "u[1, 0] = 1",
        "u.population",
        "u == v",
        "u.to_numpy()",
        "u.copy()",
        "vivace.parse('bo$2bo$3o!')",
        "v.advance_with_changes()",
        "vivace.evolve(grids[:1], 1)",
        "vivace.evolve(grids, 100, threads=1)",
        "vivace.evolve(grids, 100, 'B3/S2-i34q', threads=1)",
        "vivace.evolve(grids, 100, '345/2/4', threads=1)",
    ]:
        number = 1 if "100" in job else 1000
        seconds = min(timeit.repeat(job, globals=names, number=number)) / number
        row(f"`{job}`", f"{seconds * 1e6:,.1f}")
    bare, whole = (timing.fastest([sys.executable, "-c", job]) for job in ("", "import vivace"))
    row("`import vivace`", f"{(whole.seconds - bare.seconds) * 1e6:,.0f}")


if __name__ == "__main__":
    for table in calls, small_calls, arrays, batches:
        if table.__name__ in sys.argv[1:] or not sys.argv[1:]:
            table()
