"""Awkward inputs beside bgolly: thin and twisted grids, far-apart clusters and exploding rules."""

import random
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from golly import Job, lead
from timing import BUILD, heading, milliseconds, row, scratch


def make(*arguments: object) -> Path:
    path = scratch("shape.rle")
    subprocess.run([BUILD / "vivace", *map(str, arguments), "-q", "-o", path], check=True)
    return path


def soup(size: str, rule: str) -> Callable[[], Path]:
    return partial(make, "soup", size, "-r", rule, "--seed", 7)


def scattered(count: int, span: int) -> Path:
    """Soups of 16x16, anywhere in a square."""
    chance = random.Random(count)
    lines = ["#Life 1.06"]
    for _ in range(count):
        x, y = chance.randrange(span), chance.randrange(span)
        lines += [f"{x + i % 16} {y + i // 16}" for i in range(256) if chance.random() < 0.4]
    path = scratch("shape.lif")
    path.write_text("\n".join(lines))
    return make("run", path, "-n", 0)


BOTH = ["QuickLife", "HashLife"]
SHAPES: dict[str, tuple[Callable[[], Path], int, list[str]]] = {
    "Torus 100000x3": (soup("100000x3", "B3/S23:T100000,3"), 20, BOTH[:1]),
    "Torus 3x100000": (soup("3x100000", "B3/S23:T3,100000"), 20, BOTH[:1]),
    "Endless tube, 10 round": (soup("2000x10", "B3/S23:T0,10"), 512, BOTH[:1]),
    "Klein bottle 20000x4": (soup("20000x4", "B34/S34:K20000*,4"), 50, BOTH[:1]),
    "Sphere 200": (soup("200x200", "B34/S34:S200"), 1000, BOTH[:1]),
    "A row of 100,000": (soup("100000x1", "B3/S23"), 256, BOTH),
    "2 soups 10^9 apart": (partial(scattered, 2, 10**9), 2**20, BOTH[1:]),
    "100 soups over 10^9": (partial(scattered, 100, 10**9), 2**14, BOTH[1:]),
    "2,000 soups over 10^7": (partial(scattered, 2000, 10**7), 128, BOTH),
    "Exploding: B2/S": (soup("16x16", "B2/S"), 1024, BOTH[:1]),
    "Exploding: B1/S1": (soup("4x4", "B1/S1"), 1024, BOTH[:1]),
    "Exploding: B3/S12345": (soup("20x20", "B3/S12345"), 4096, BOTH),
    "Exploding: B3/S012345678": (soup("20x20", "B3/S012345678"), 4096, BOTH),
    "Exploding: 345/2/200": (soup("100x100", "345/2/200"), 512, ["Generations"]),
    "Exploding: range 2": (soup("20x20", "R2,C0,M1,S3..6,B3..5,NM"), 256, ["Larger than Life"]),
}


def table() -> None:
    heading("Awkward shapes", "Job", "Generations", "bgolly ms", "vivace ms", "Lead")
    for name, (source, generations, algorithms) in SHAPES.items():
        ratio, _, *times = lead(Job("long", source(), 0, generations, algorithms))
        row(name, f"{generations:,}", *map(milliseconds, times), f"{ratio:.1f}x")
