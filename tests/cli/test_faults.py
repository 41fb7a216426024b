"""Every command that writes, when the place fails it or a signal comes.

VIVACE_CASES multiplies the number of signals."""

import json
import os
import random
import re
import resource
import shutil
import signal
import stat
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, names

OLD = b"the old file\n"
FOR_EVER = "64x64 -r B34/S34"

# Each writes more than FULL bytes to the file that is named at its end.
FULL = 150
WRITERS = [
    *(f"run r.rle -n 900 -o a.{end}" for end in ["rle", "mc", "cells", "lif", "rle.gz", "mc.gz"]),
    "soup 64 -o a.rle",
    "soup k_1 -o a.lif",
    "run r.rle -n 900 --plot a.svg",
    "render r.rle -n 900 -o a.png",
    "render xq4_153 -o a.gif",
]
CHECKPOINTERS = ["run r.rle -n 900 --checkpoint a.mc", "census --soups 20 --checkpoint a"]
PRINTERS = [
    "run r.rle -n 0",
    "run r.rle -n 0 -o -",
    "run r.rle -n 0 -o /dev/stdout",
    "run r.rle -n 0 --every 1 --json",
    "soup 8",
    "identify xq4_153",
    "identify xq4_153 --json",
    "settle xq4_153",
    "census --soups 1",
    "census --soups 1 --csv",
    "census --soups 1 --json",
]


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (FULL, FULL))


@pytest.mark.parametrize("line", WRITERS)
def test_a_full_disk_leaves_the_old_file_and_nothing_else(vivace, line):
    path = Path(line.split()[-1])
    path.write_bytes(OLD)
    assert f"{path}: cannot write" in vivace.refusal(1, line, preexec_fn=fill_disk)
    assert path.read_bytes() == OLD
    assert names() == [path.name, "r.rle"]
    path.unlink()
    path.symlink_to("/dev/full")
    assert "No space" in vivace.refusal(1, line)
    assert path.is_symlink()


@pytest.mark.parametrize("line", CHECKPOINTERS)
def test_a_last_checkpoint_that_does_not_fit_is_a_failure(vivace, line):
    vivace.output(re.sub(r"(-n|--soups) \d+", r"\1 1", line))
    path = Path(line.split()[-1])
    before = path.read_bytes()
    done = vivace(line, preexec_fn=fill_disk)
    assert done.returncode == 1
    assert f"{path}: cannot write" in done.stderr.decode()
    assert (b"block" in done.stdout) == line.startswith("census")
    assert path.read_bytes() == before
    assert names() == [path.name, "r.rle"]


def test_a_census_outlasts_its_disk(vivace):
    vivace.output("census --soups 1 --checkpoint c")
    line = "census --soups 1e12 --json --checkpoint c --checkpoint-every 0.01"
    with vivace.start(line, preexec_fn=fill_disk) as process:
        for _ in range(2):
            assert b"going on without" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate(timeout=60)[0])["soups"] > 1
    assert vivace.json("census --soups 0 --checkpoint c")["soups"] == 1


def test_a_run_whose_folder_has_gone_is_kept_in_the_current_one(vivace):
    Path("far").mkdir()
    with vivace.start(f"run {FOR_EVER} -n 1e15 --every 10 -o far/a.rle") as process:
        for _ in range(3):
            process.stdout.readline()
        Path("far").rmdir()
        process.send_signal(signal.SIGINT)
        message = process.communicate(timeout=60)[1].decode()
    assert f"is saved in {names()[0]}" in message


@pytest.fixture
def as_a_user(vivace, monkeypatch):
    """Runs the program without root's rights, in a folder that such a user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        program = shutil.copy(PROGRAM, folder)
        shutil.copy(f"{PROGRAM}-render", folder)
        shutil.copy("r.rle", folder)
        monkeypatch.chdir(folder)
        monkeypatch.setattr(vivace, "words", lambda line: [program, *line.split()])
        rights = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
        yield lambda line: vivace.refusal(1, line, **rights)
        Path(folder).chmod(0o755)


@pytest.mark.parametrize("read_only", ["folder", "file"])
def test_a_read_only_place_is_refused_before_the_work(as_a_user, read_only):
    endless = [line.replace("-n 900", "-r B34/S34 -n 1e15") for line in WRITERS + CHECKPOINTERS]
    paths = {Path(line.split()[-1]) for line in endless}
    for path in paths:
        path.write_bytes(b"")
        path.chmod(0o444 if read_only == "file" else 0o666)
    Path().chmod(0o777 if read_only == "file" else 0o555)
    before = names()
    for line in endless:
        assert "cannot write: Permission denied" in as_a_user(line)
    assert names() == before
    assert not any(path.read_bytes() for path in paths)


def test_a_plot_keeps_permissions_and_links(vivace):
    Path("real.svg").write_bytes(OLD)
    Path("real.svg").chmod(0o600)
    Path("a.svg").symlink_to("real.svg")
    vivace.output("run r.rle -n 9 --plot a.svg")
    assert Path("real.svg").read_bytes().startswith(b"<svg")
    assert stat.S_IMODE(Path("real.svg").stat().st_mode) == 0o600


@pytest.mark.parametrize("line", [*PRINTERS, "--version", "--help", "run --help"])
def test_results_that_cannot_be_written_are_a_failure(vivace, line):
    with Path("/dev/full").open("wb") as full:
        assert "No space" in vivace.refusal(1, line, stdout=full)


@pytest.mark.parametrize("line", PRINTERS)
def test_a_closed_pipe_ends_a_command_quietly(vivace, line):
    reader, writer = os.pipe()
    os.close(reader)
    assert vivace.refusal(1, line, stdout=writer) == ""
    os.close(writer)
    assert names() == ["r.rle"]


@pytest.mark.parametrize("line", WRITERS)
def test_a_closed_pipe_under_a_name_is_a_failure(vivace, line):
    reader, writer = os.pipe()
    os.close(reader)
    Path(line.split()[-1]).symlink_to(f"/dev/fd/{writer}")
    assert "Broken pipe" in vivace.refusal(1, line, pass_fds=[writer])
    os.close(writer)


# ---- Signals at random moments ----

SOUP = "soup 1200 -r B34/S34:T1200 --density 0.3 -o soup.rle.gz"
STOPPED = {
    "run": "run soup.rle.gz -n 300 -e tiles -o a.rle.gz --plot a.svg",
    "checkpoints": "run soup.rle.gz -n 5000 -o a.rle --checkpoint c.rle --checkpoint-every 0.001",
    "hash": "run 300x300 -n 2^14 -e hash -o a.mc --checkpoint c.mc.gz --checkpoint-every 0.001",
    "census": "census --soups 3000 --csv --checkpoint c --checkpoint-every 0.001",
    "png": "render soup.rle.gz -n 500 --size 1200 -o a.png",
    "gif": "render r.rle -n 100 --size 300 -o a.gif",
}


def remove(pattern):
    for path in Path().glob(pattern):
        path.unlink()


def stop_after(vivace, line, seconds, number):
    """Returns whether the signal came in time. Only a killed save leaves a temporary file."""
    litter = set(Path().glob(".vivace*"))
    with vivace.start(line, stdout=subprocess.DEVNULL) as process:
        time.sleep(seconds)
        process.send_signal(number)
        message = process.communicate(timeout=60)[1]
    assert process.returncode in (0, -number, 130 if number == signal.SIGINT else 0), message
    assert b"not saved" not in message
    assert number == signal.SIGKILL or set(Path().glob(".vivace*")) <= litter
    return process.returncode != 0


@pytest.mark.parametrize("job", STOPPED)
def test_signals_at_random_moments_lose_nothing(vivace, job):
    """The moments are shares of the time that the job took, so they suit any machine."""
    line = STOPPED[job] + " -q"
    if "soup.rle" in line:
        vivace.output(SOUP)
    start = time.monotonic()
    printed = vivace.output(line)
    seconds = time.monotonic() - start
    right = {path: path.read_bytes() for path in Path().glob("a.*")}
    chance = random.Random(job)
    stops = 0
    for _ in range(int(os.environ.get("VIVACE_CASES", "1"))):
        remove("c*")
        for number in chance.sample([signal.SIGINT, signal.SIGKILL] * 2, 4):
            for path in right:
                path.write_bytes(OLD)
            stopped = stop_after(vivace, line, chance.random() ** 2 * seconds, number)
            stops += stopped
            seconds /= 1 if stopped else 4  # the machine was busier when the job was timed
            assert all(path.read_bytes() in (OLD, right[path]) for path in right)
            for rescued in Path().glob("a.gen*"):
                finished = vivace.output(f"run {rescued} --to 300 -o -")
                assert finished == vivace.output("run soup.rle.gz --to 300 -o -")
                rescued.unlink()
        assert vivace.output(line) == printed
        assert all(path.read_bytes() == right[path] for path in right)
        assert len(list(Path().glob(".vivace*"))) <= 1
    print(f"{job}: {stops} stops")
    assert stops > 0
