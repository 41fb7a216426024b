"""Jobs past the limits in docs/limits.md. Tests check the refusals, and a table times them."""

import gzip
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from timing import BUILD, heading, milliseconds, row, scratch

RLE = b"x = 1, y = 1\n"
STATES = b"x = 1, y = 1, rule = /2/256\n"
MACROCELL = b"[M2]\n"
MCELL = b"#MCell\n"
LIFE = b"#Life 1.06\n"
EMBEDDED = b"x = 1, y = 1, rule = R\no!\n@RULE R\n"


@dataclass
class Job:
    """A command line, the file `input` that it may name, and a part of the refusal."""

    line: str
    cause: str
    make_input: Callable[[], bytes] = lambda: b"b2o$2o$bo!"

    def run(self, program: Path, folder: Path, *prefix: str) -> subprocess.CompletedProcess[str]:
        return run_capped([*prefix, str(program), *self.line.split()], folder)


def run_capped(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    capped = ["prlimit", f"--as={2**30}", *command]
    return subprocess.run(capped, cwd=folder, capture_output=True, text=True, check=False)


def load(cause: str, make_input: Callable[[], bytes]) -> Job:
    return Job("run input -n 0", cause, make_input)


def bomb(start: bytes, unit: bytes, level: int) -> bytes:
    """2 GiB of text in gzip members."""
    return gzip.compress(start) + gzip.compress(unit * (2**21 // len(unit)), level) * 1024


def table(states: int, symmetry: str, lines: Iterable[str]) -> bytes:
    head = f"@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:{symmetry}\n"
    every = ",".join(map(str, range(states)))
    variables = "".join(f"var {name}={{{every}}}\n" for name in "abcdefgh")
    return EMBEDDED + (head + variables + "\n".join(lines)).encode()


def tower(levels: int) -> bytes:
    """A macrocell file of a full square."""
    nodes = (f"{level}{f' {level - 3}' * 4}\n" for level in range(4, levels + 1))
    return MACROCELL + b"********$" * 8 + b"\n" + "".join(nodes).encode()


# How the text starts, and what it then repeats.
BOMBS = {
    "blanks": (RLE, b" "),
    "no-break spaces": (RLE, b"\xc2\xa0"),
    "blank lines": (b"", b"\n"),
    "one comment": (b"#C ", b"a"),
    "comment lines": (b"", b"#C\n"),
    "text after the end": (b"o!\n", b"a\n"),
    "headers": (b"", b"x = 1, y = 1, rule = B3/S23\n"),
    "header fields": (b"", b"x=1," * 999 + b"\n"),
    "remarks": (b"", b"#R a remark\n"),
    "apgcode": (b"xs1_", b"v"),
    "apgcode, gaps": (b"xs1_", b"yz"),
    "rule lines": (b"", b"#r R500,C2,S2,B3\n"),
    "generation lines": (MACROCELL, b"#G 3^9999\n"),
    "forum marks": (b"", b"[code]"),
    "digits": (RLE, b"0"),
    "dead cells": (RLE, b"b"),
    "dead cells apart": (RLE, b"b "),
    "empty rows": (RLE, b"$"),
    "one live row": (RLE, b"o"),
    "odd letters": (RLE, b"x"),
    "one live column": (RLE, b"o$"),
    "dense rows": (RLE, b"bo" * 2048 + b"$"),
    "long live rows": (RLE, b"9999999o$"),
    "sparse row": (RLE, b"63bo"),
    "far-flung cells": (RLE, b"99999bo99999$"),
    "high states": (STATES, b"yO"),
    "sparse states": (STATES, b"63.yO"),
    "plaintext, dead": (b"!\n", b"."),
    "plaintext, blank lines": (b"!\n", b"\n"),
    "plaintext, column": (b"!\n", b"O\n"),
    "plaintext, blanks": (b"!\n", b"O "),
    "dblife": (b"!\n", b"2.2O"),
    "Life 1.06, one cell": (LIFE, b"0 0\n"),
    "Life 1.05, one block": (LIFE, b"#P 0 0\n*\n"),
    "MCell, dead": (MCELL + b"#L ", b"."),
    "MCell, column": (MCELL, b"#L A$\n"),
    "macrocell leaves": (MACROCELL, b"*$\n"),
    "macrocell nodes": (MACROCELL + b"*$\n", b"4 1 1 1 1\n"),
    "macrocell states": (MACROCELL + b"#R /2/3\n", b"*$\n"),
    "rule file": (EMBEDDED, b"\n"),
    "UTF-16": (RLE.decode().encode("utf-16"), b"b\0"),
}

LONGEST = "1" + "0" * 5000
WILD = [
    f"1,{i * 7 % 50},{i * 11 % 50},{i * 13 % 50},{i // 2 % 50},a,b,c,d,{i}" for i in range(1, 99)
]

JOBS = {
    "run count": load("limit", lambda: b"9999999999999o!"),
    "rows of long runs": load("limit", lambda: b"9999999o$" * 999 + b"!"),
    "digits of a count": load("2^65", lambda: RLE + b"9" * 10**6 + b"o!"),
    "digits of a position": load("2^16000", lambda: f"#CXRLE Pos={LONGEST},0\no!".encode()),
    "generation in a file": load("2^16000", lambda: b"#CXRLE Gen=9^999999999999\no!"),
    "line of settings": load("16 KiB", lambda: b"#CXRLE" + b" " * 10**5 + b"Gen=5\no!"),
    "macrocell level": load("limit of 16000", partial(tower, 16001)),
    "macrocell on a grid": Job(
        "run input -n 1 -r Life:T2000000000", "too large to unpack", partial(tower, 30)
    ),
    "macrocell on tiles": Job("run input -n 1 -e tiles", "too large to unpack", partial(tower, 60)),
    "macrocell as RLE": Job("run input -n 0 -o a.rle", "save it as .mc", partial(tower, 16000)),
    "plaintext area": Job("run input -n 0 -o a.cells", "plaintext", lambda: b"o99999$99999bo!"),
    "gzip inside gzip": load("one layer", lambda: gzip.compress(bomb(RLE, b"o", 9))),
    "rule file": load("16 MiB", lambda: EMBEDDED + b"# a comment\n" * 1500000),
    "variables": load(
        "65536", partial(table, 2, "none", [f"var v{i}={{0}}" for i in range(65536)])
    ),
    "transitions": load("1048576", partial(table, 256, "none", ["1,a,a,b,b,0,0,0,0,1"] * 17)),
    "wildcards in any order": load("every order", partial(table, 256, "permute", WILD)),
    "rule text": Job(f"run input -n 1 -r B{'3' * 2000}", "2000 characters"),
    "states": Job("run input -n 1 -r /2/257", "2 to 256"),
    "range": Job("run input -n 1 -r R501,C2,S2,B3", "1 to 500"),
    "grid": Job("run input -n 1 -r Life:T2000000001", "at most 2000000000"),
    "grid on dense": Job("run input -n 1 -e dense -r Life:T2000000000", "out of memory"),
    "-n": Job("run input -n 9^999999999999", "2^16000"),
    "digits of -n": Job(f"run input -n {LONGEST}", "2^16000"),
    "-j": Job("run input -n 1 -j 1e30", "2^64"),
    "--memory": Job("run input -n 1 --memory 1e30G", "such as 512M"),
    "soup": Job("soup 1e6x1e6 -o a.rle", "out of memory"),
    "soup, thin": Job("soup 1e18x1 -o a.rle", "out of memory"),
    "soup, past the cap": Job("soup 100000x100000 --memory 1T -o a.rle", "out of memory"),
    "soup, sparse": Job("soup 1e9x1e9 --density 1e-9 -o a.rle", "out of memory"),
    "analysis, generations": Job("identify input --max-generations 1e9", "100000000"),
    "analysis, width": Job("settle input", "too wide", lambda: b"2o$2o99999999bo!"),
    "analysis, macrocell": Job("identify input", "too many cells", partial(tower, 23)),
    "census, soups": Job("census --soups 1e19", "2^63"),
    "census, seed": Job(f"census --soups 1 --seed {'k' * 201}", "200"),
    "picture": Job("render input -o a.png --size 99999x99999", "16384"),
    "GIF, frames": Job("render input -o a.gif -n 1e9 --step 1", "10000 frames"),
    "GIF, pixels": Job("render input -o a.gif -n 999 --step 1 --size 16000x16000", "2^32"),
} | {
    f"gzip -{level}: {name}": load("limit", partial(bomb, start, unit, level))
    for name, (start, unit) in BOMBS.items()
    for level in (9, 1)
    if (name, level) != ("dense rows", 1)  # which is within every limit, and loads
}


def refusals() -> None:
    heading("Refusals under a cap of 1 GiB", "Job", "ms", "MiB")
    file = scratch("input")
    for name, job in JOBS.items():
        file.write_bytes(job.make_input())
        start = time.perf_counter()
        done = job.run((BUILD / "vivace").resolve(), file.parent, "/usr/bin/time", "-qf", "%M")
        seconds = time.perf_counter() - start
        if job.cause not in done.stderr:
            raise SystemExit(f"{name}: {done.stderr}")
        row(name, milliseconds(seconds), int(done.stderr.split()[-1]) // 1024)
