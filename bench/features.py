"""What a job needs besides a long advance: single calls, files, and a line for each generation."""

import json
import os
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import (
    BUILD,
    PATTERNS,
    agree,
    fastest,
    heading,
    milliseconds,
    row,
    scratch,
    soup,
    vivace,
)

LIFE, STAR_WARS, BOSCO = "B3/S23", "345/2/4", "R5,C0,M1,S34..58,B34..45,NM"
ENGINES = "none", "tiles", "dense", "hash", "triplets"


def aged(side: int, rule: str, generations: int, extension: str = "rle") -> Path:
    """A soup after some generations, in any format."""
    source = soup(side, rule)
    path = source.with_name(f"{source.stem}-{generations}.{extension}")
    if not path.exists():
        options = ["-n", str(generations), "-q", "-o", str(path)]
        subprocess.run([BUILD / "vivace", "run", source, *options], check=True)
    return path


def glider() -> Path:
    path = scratch("glider.rle")
    path.write_text("x = 3, y = 3\nbo$2bo$3o!\n")
    return path


def from_golly(name: str) -> Callable[[], Path]:
    return lambda: PATTERNS / name


SCENES: dict[str, Callable[[], Path]] = {
    "Glider": glider,
    "Ash 1000": partial(aged, 1000, LIFE, 6000),
    "Ash 3200": partial(aged, 3200, LIFE, 6000),
    "Torus 1000": partial(aged, 1000, "B34/S34:T1000,1000", 10),
    "Torus 3200": partial(aged, 3200, "B34/S34:T3200,3200", 10),
    "Star Wars": partial(aged, 1000, STAR_WARS, 200),
    "Bosco": partial(aged, 1000, BOSCO, 200),
    "WireWorld": from_golly("WireWorld/primes.mc"),
    "Metapixels": from_golly("HashLife/metapixel-p216-gun.mc.gz"),
}


def microseconds(seconds: float) -> str:
    value = seconds * 1e6
    return f"{value:,.{2 if value < 1 else 1 if value < 10 else 0}f}" if value else ""


def time_calls(path: Path, engine: str, wanted: str) -> dict[str, str]:
    lines = subprocess.check_output([BUILD / "bench/calls", path, engine, wanted], text=True)
    return dict(line.split("\t") for line in lines.splitlines())


def print_calls(title: str, columns: dict[str, tuple[Path, str]]) -> None:
    """CALLS in the environment keeps only the calls with that text in their name."""
    found = [time_calls(*column, os.environ.get("CALLS", "")) for column in columns.values()]
    heading(title, "Call", *columns)
    for name in max(found, key=len):
        row(name, *(microseconds(float(column.get(name, 0))) for column in found))


def calls() -> None:
    print_calls("Calls under auto, µs", {name: (make(), "auto") for name, make in SCENES.items()})


def engines() -> None:
    ash = SCENES["Ash 3200"]()
    print_calls("Calls on Ash 3200, µs", {name: (ash, name) for name in ENGINES})


def changes() -> None:
    """`auto` may move to `triplets` for a caller who reads the changes of every step."""
    names, call = ("tiles", "dense", "triplets", "auto"), "step with changes"
    heading("A step with its changes, µs", "Pattern", *names)
    scenes: dict[str, Callable[[], Path]] = {
        "Acorn": from_golly("Life/Methuselahs/acorn.lif"),
        "Turing machine": from_golly("Life/Signal-Circuitry/Turing-Machine-3-state.rle"),
        "Soup 1000 at generation 100": partial(aged, 1000, LIFE, 100),
        "Ash 300": partial(aged, 300, LIFE, 6000),
        "Torus 300": partial(aged, 300, "B34/S34:T300,300", 10),
    }
    for name, make in scenes.items():
        row(name, *(microseconds(float(time_calls(make(), e, call)[call])) for e in names))


def compare(name: str, peer: float, ours: float) -> None:
    row(name, milliseconds(peer), milliseconds(ours), f"{peer / ours:.1f}x")


def formats() -> None:
    heading("Converting", "Job", "bgolly ms", "vivace ms", "Lead")
    for name, side, rule, generations, algorithm in [
        ("Ash", 3200, LIFE, 6000, "HashLife"),
        ("Soup", 3200, LIFE, 0, "HashLife"),
        ("Star Wars", 1000, STAR_WARS, 200, "Generations"),
    ]:
        for source, target in ("rle", "mc"), ("mc", "rle"), ("mc", "mc"), ("rle.gz", "rle.gz"):
            path, copy = aged(side, rule, generations, source), scratch(f"copy.{target}")
            stepping = algorithm == "HashLife" and "mc" not in (source, target)
            options = ["-a", "QuickLife" if stepping else algorithm, "-M", 8000, "-m", 0]
            peer = fastest(["bgolly", *options, "-o", copy, path])
            ours = vivace(path, "-n", 0, "-o", copy)
            agree(name, ours, vivace(copy, "-n", 0))
            compare(f"{name} {side}, .{source} to .{target}", peer.seconds, ours.seconds)
    heading("Formats that bgolly cannot write, Ash 3200", "Format", "MB", "Write ms", "Read ms")
    ash = SCENES["Ash 3200"]()
    reading = vivace(ash, "-n", 0)
    for extension in "cells", "lif":
        copy = scratch(f"copy.{extension}")
        writing = vivace(ash, "-n", 0, "-o", copy).seconds - reading.seconds
        again = vivace(copy, "-n", 0)
        agree(extension, reading, again)
        size = f"{copy.stat().st_size / 1e6:.1f}"
        row(f".{extension}", size, milliseconds(writing), milliseconds(again.seconds))


# A pattern, generations, and the algorithm with which bgolly is fastest at this.
SERIES: dict[str, tuple[Callable[[], Path], int, str]] = {
    "Glider": (glider, 100_000, "QuickLife"),
    "Lidka": (from_golly("Life/Methuselahs/lidka-predecessor.rle"), 20_000, "QuickLife"),
    "Ash 1000": (SCENES["Ash 1000"], 2000, "QuickLife"),
    "Ash 3200": (SCENES["Ash 3200"], 200, "QuickLife"),
    "Torus 1000": (SCENES["Torus 1000"], 100, "QuickLife"),
    "Star Wars": (SCENES["Star Wars"], 10, "Generations"),
    "Bosco": (SCENES["Bosco"], 20, "Larger than Life"),
    "WireWorld": (SCENES["WireWorld"], 500, "RuleLoader"),
    "Langton's loops": (from_golly("Loops/Langtons-Loops.rle"), 2000, "RuleLoader"),
    "Metapixels": (SCENES["Metapixels"], 100, "HashLife"),
    "Demonoid": (from_golly("HashLife/demonoid-c512-hashlife-friendly.mc.gz"), 100, "HashLife"),
    "Metacatacryst": (from_golly("HashLife/metacatacryst.mc"), 10_000, "HashLife"),
}


def series() -> None:
    heading("A line for each generation", "Pattern", "bgolly ms", "vivace ms", "Lead")
    for name, (make, generations, algorithm) in SERIES.items():
        path, rules = make(), PATTERNS.with_name("Rules")
        start = int(json.loads(vivace(path, "-n", 0, "--rules", rules).output)["generation"])
        options = ["-a", algorithm, "-s", f"{rules}/", "-i", 1, "-m", start + generations]
        peer = fastest(["bgolly", *options, path])
        job = ["run", path, "-n", generations, "--every", 1, "-j", 1, "--rules", rules]
        ours = fastest([BUILD / "vivace", *job])
        if peer.population() != int(ours.output.split()[-1]):
            raise SystemExit(f"{name}: the populations disagree")
        compare(f"{name}, {generations:,}", peer.seconds, ours.seconds)
