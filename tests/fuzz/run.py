"""Runs fuzz targets from their seeds.

NAME.seeds holds inputs, with a line of %% between them, and NAME.dict holds words for libFuzzer.
"""

import argparse
import gzip
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
READERS = {"rle", "macrocell", "plaintext", "life", "mcell"}
REPLAYS = 1500


def seeds_of(name):
    seeds = (HERE / f"{name}.seeds").read_bytes().removesuffix(b"\n").split(b"\n%%\n")
    if name == "rle":
        seeds += [gzip.compress(seeds[0], mtime=0), seeds[0].decode().encode("utf-16")]
        samples = sorted((HERE.parent / "files").glob("*.[rlc]*"))
        seeds += [path.read_bytes() for path in samples if path.stat().st_size < 2000]
    return seeds


def dictionary_of(name):
    """The target's own words, and those that it shares with others."""
    names = {name, "numbers"} | ({"notes"} if name in READERS else set())
    paths = [HERE / f"{part}.dict" for part in sorted(names)]
    return b"".join(path.read_bytes() for path in paths if path.exists())


def write_inputs(folder, inputs):
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (folder / str(number)).write_bytes(data)


def mutant(chance, seeds, words):
    data = chance.choice(seeds)
    for _ in range(chance.randint(1, 3)):
        other = chance.choice(seeds)
        start = chance.randint(0, len(other))
        piece = other[start : start + chance.randint(1, 30)]
        new = chance.choice([b"", chance.randbytes(1), chance.choice(words), piece])
        at = chance.randint(0, len(data))
        data = data[:at] + new + data[at + chance.choice([0, 0, 1, 4]) :]
    return data


def replay(programs, name):
    """Runs the seeds and random edits of them, the same each time."""
    seeds = seeds_of(name)
    quoted = re.findall(rb'^(?:\w+=)?"(.*)"$', dictionary_of(name), re.MULTILINE)
    words = [word.decode("unicode_escape").encode("latin-1") for word in quoted]
    chance = random.Random(name)
    inputs = seeds + [mutant(chance, seeds, words) for _ in range(REPLAYS)]
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), inputs)
        command = [programs / f"fuzz_{name}", *map(str, range(len(inputs)))]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if done.returncode != 0:
        number, _, report = done.stderr.rpartition(b"Running: ")[2].partition(b"\n")
        sys.exit(f"{report.decode(errors='replace')}\nThe last input: {inputs[int(number)]!r}")


def fuzz(programs, name, options):
    """Runs libFuzzer. What it learns and finds stays in a folder beside the program."""
    folder = programs / name
    write_inputs(folder / "seeds", seeds_of(name))
    (folder / "corpus").mkdir(exist_ok=True)
    (folder / "words").write_bytes(dictionary_of(name))
    command = [programs / f"fuzz_{name}", "corpus", "seeds", "-dict=words", "-max_len=2000"]
    command += [f"-artifact_prefix={folder}/", "-timeout=30", "-print_final_stats=1", *options]
    if subprocess.run(command, cwd=folder, check=False).returncode != 0:
        sys.exit(f"The target {name} failed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--replay", action="store_true", help="a short run without libFuzzer")
    parser.add_argument("programs", type=Path, help="the folder of the built targets")
    parser.add_argument("names", nargs="*", help="targets; by default all")
    arguments, options = parser.parse_known_args()
    for name in arguments.names or sorted(path.stem for path in HERE.glob("*.seeds")):
        if arguments.replay:
            replay(arguments.programs.resolve(), name)
        else:
            fuzz(arguments.programs.resolve(), name, options)


if __name__ == "__main__":
    main()
