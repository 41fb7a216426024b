"""Under a cap of 1 GiB on the address space, excess is refused and ordinary jobs run."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from limits import JOBS, Job, run_capped

PROGRAM = Path(os.environ["VIVACE"])
GOLLY = Path("/usr/share/golly/Patterns")

# Weaker gzip differs only in how much of the file has been read by then, so one case will do.
NAMES = [name for name in JOBS if not name.startswith("gzip -1")] + ["gzip -1: one live column"]


@pytest.mark.parametrize("name", NAMES)
def test_excess_is_refused(tmp_path, name):
    job = JOBS[name]
    (tmp_path / "input").write_bytes(job.make_input())
    done = job.run(PROGRAM, tmp_path)
    assert done.returncode in (1, 2)
    assert done.stderr.startswith("vivace: ")
    assert job.cause in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("run input -n 1103", "population", 116),
        ("run input -n 2^1000 --memory 1T", "population", 116),
        ("run 4096x4096 -n 20 -j 256 -r Life:T4096 -o a.mc.gz", "generation", 20),
        ("run 512x512 -n 20 -j 1e9 -r R5,C0,M1,S34..58,B34..45,NM", "generation", 20),
        (f"run {GOLLY}/HashLife/metapixel-galaxy.mc.gz -n 2^16", "generation", 2**16),
        ("identify xq4_153", "period", 4),
        ("settle input", "lifespan", 1103),
        ("census --soups 500 -j 256", "soups", 500),
    ],
)
def test_ordinary_jobs_run(tmp_path, line, field, value):
    job = Job(f"{line} --json", "")
    (tmp_path / "input").write_bytes(job.make_input())
    done = job.run(PROGRAM, tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)[field] == value


def test_a_saved_spacefiller_loads_past_the_free_squares(tmp_path):
    (tmp_path / "input").write_bytes(b"40000o2$" * 20000 + b"!")
    done = Job("run input -n 0 --json", "").run(PROGRAM, tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["population"] == 40000 * 20000


@pytest.mark.parametrize(
    ("size", "rule", "name"),
    [
        ("20000000x1", "Life", "a.rle"),
        ("20000000x1", "Life", "a.rle.gz"),
        ("3000000x1", "23/3/256", "a.rle"),
        ("1x20000000", "Life", "a.rle.gz"),
        ("8x2000000", "Life", "a.cells.gz"),
    ],
)
def test_our_own_regular_files_load(tmp_path, size, rule, name):
    saved = Job(f"soup {size} --density 1 -r {rule} -o {name}", "").run(PROGRAM, tmp_path)
    assert saved.returncode == 0, saved.stderr
    done = Job(f"run {name} -n 0 --json", "").run(PROGRAM, tmp_path)
    assert done.returncode == 0, done.stderr
    width, height = map(int, size.split("x"))
    assert json.loads(done.stdout)["population"] == width * height
    if name.endswith(".gz"):
        assert gzip.decompress((tmp_path / name).read_bytes()).endswith((b"!\n", b"O\n"))


def test_our_own_gzip_loads_when_every_byte_is_a_piece(tmp_path):
    (tmp_path / "a.rle").write_text("9o2$" * 4000000 + "9o!")
    saved = Job("run a.rle -n 0 -o a.rle.gz", "").run(PROGRAM, tmp_path)
    assert saved.returncode == 0, saved.stderr
    done = Job("run a.rle.gz -n 0 --json", "").run(PROGRAM, tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["population"] == 9 * 4000001


def test_a_gif_is_drawn(tmp_path):
    done = Job("render xq4_153 -o a.gif", "").run(PROGRAM, tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF89a")


def test_python_runs_and_refuses(tmp_path):
    pytest.importorskip("vivace")
    script = """
import vivace
u = vivace.parse("b2o$2o$bo!")
u.advance(2**100)
print(u.population)
vivace.parse("9999999999999o!")
"""
    done = run_capped([sys.executable, "-B", "-c", script], tmp_path)
    assert done.stdout == "116\n", done.stderr
    assert "the pattern is too large" in done.stderr


def test_a_small_job_runs_with_a_small_heap():
    command = ["prlimit", f"--data={3 << 20}", PROGRAM, "run", "xq4_153", "-n", "4", "--json"]
    assert json.loads(subprocess.check_output(command))["population"] == 5
