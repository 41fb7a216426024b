import json
import re
import signal
from pathlib import Path

import pytest

SPREAD = """@RULE Spread
@TABLE
n_states:5
neighborhood:Moore
symmetries:permute
0,1,1,0,0,0,0,0,0,1
1,0,0,0,0,0,0,0,0,4
1,1,0,0,0,0,0,0,0,2
2,1,0,0,0,0,0,0,0,0
"""


def facts(done):
    lines = [json.loads(line) for line in done.output.splitlines()]
    return [{k: v for k, v in line.items() if k not in ("engine", "seconds")} for line in lines]


@pytest.mark.parametrize(
    ("ranks", "size", "rule", "output"),
    [
        (1, "100x70", "B3/S23:T100,70", "rle"),
        (2, "70001x67", "B3/S23:T70001,67", "rle"),  # halos too long to be sent at once
        (3, "1001x778", "B36/S23:P1001,778", "rle.gz"),
        (4, "200x9001", "B2-a/S12:T333,9003", "cells"),
        (3, "130x131", "B013/S23:T130,131", "lif"),
        (4, "90x5", "345/2/4:T90,5", "rle"),  # too few rows for the ranks
        (3, "95x101", "LifeHistory:P99,101", "rle"),
        (2, "64x77", "Spread:T64,77", "rle"),
    ],
)
def test_a_soup_runs_as_in_one_process(job, ranks, size, rule, output):
    Path("Spread.rule").write_text(SPREAD)
    soup = f"{size} -r {rule} --rules . --seed 7 --density 0.2"
    job(0, f"soup {soup} -o soup.rle").finish()
    one = job(0, f"run soup.rle --rules . -n 101 --every 37 --json -o one.{output}").finish()
    many = job(ranks, f"run {soup} -n 101 --every 37 --json -o many.{output}").finish()
    assert facts(many) == facts(one)
    assert facts(one)[-1]["population"] > 0
    assert Path(f"many.{output}").read_bytes() == Path(f"one.{output}").read_bytes()


def test_a_pattern_with_its_rule_file_streams_in_and_out(job):
    Path("Spread.rule").write_text(SPREAD)
    job(0, "soup 4000x3001 -r Spread:T4000,3001 --rules . --density 0.01 -o soup.rle").finish()
    text = job(0, "run soup.rle -n 1 -o -").finish().output
    Path("Spread.rule").unlink()
    one, many = (job(ranks, "run - -n 3 -o -", text=text).finish() for ranks in (0, 3))
    assert many.output == one.output


def test_no_rank_has_room_for_the_grid(job):
    job(0, "soup 16384x16384 -r B3/S23:T16384,16384 --density 0.001 -o in.rle").finish()
    line = "run in.rle -n 1 --memory 28M"  # of 32 MiB at a bit a cell
    assert "out of memory" in job(1, line).finish(1).errors
    job(4, f"{line} -o many.rle").finish()
    job(0, "run in.rle -n 1 -o one.rle").finish()
    assert Path("many.rle").read_bytes() == Path("one.rle").read_bytes()


def resume_and_compare(job, ranks, source, start, generation):
    target = f"--to {generation + 75} -e dense"
    done = job(ranks, f"run {source} {target} -o many.rle").finish()
    job(0, f"run {start} {target} -o one.rle").finish()
    assert Path("many.rle").read_bytes() == Path("one.rle").read_bytes()
    return done


def generation_in(name):
    return int(re.search(r"Gen=(\d+)", Path(name).read_text())[1])


SOUP = "701x503 -r B34/S34:T701,503"


def test_a_killed_run_resumes_on_other_ranks(job):
    line = f"{SOUP} --checkpoint kept.rle"
    killed = job(3, f"run {line} -n 1e12 --checkpoint-every 0.05")
    killed.await_versions("kept.rle", 2)
    killed.signal_ranks(signal.SIGKILL)
    killed.finish(None)
    generation = generation_in("kept.rle")
    done = resume_and_compare(job, 2, line, SOUP, generation)
    assert f"resuming from generation {generation}" in done.errors


@pytest.mark.parametrize("way", ["ctrl-c", "usr1", "term"])
def test_a_stopped_run_saves_where_it_was(job, way):
    launch = "--mca odls_base_sigkill_timeout 2" if way == "ctrl-c" else ""
    stopped = job(2, f"run {SOUP} -n 1e12 --every 5000 -q", launch)
    for _ in range(2):
        stopped.process.stdout.readline()
    if way == "term":
        stopped.signal_ranks(signal.SIGTERM)
    else:
        stopped.process.send_signal(signal.SIGINT if way == "ctrl-c" else signal.SIGUSR1)
    stopped.finish({"ctrl-c": None, "usr1": 130, "term": 143}[way])
    (saved,) = Path().glob("701x503.gen*.rle")
    resume_and_compare(job, 0, saved, SOUP, generation_in(saved))


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("run bad.rle -n 1", 1, "bad.rle:2"),
        ("run 9x9 -n 1", 1, "a cluster needs a finite torus"),
        ("run 9x9 -n 1 -r R2,C2,S6-11,B7-9:T20,20", 1, "nearest neighbours"),
        ("run 9x9 -n 1 -r B3/S23:T9,9 -o out.mc", 1, "cannot save .mc"),
        ("run 9x9 -n 1 -e hash", 2, "dense engine"),
        ("run 9x9 --bogus", 2, "--bogus"),
        ("census --soups 9 --symmetry C3", 2, "C3"),
    ],
)
def test_bad_input_ends_all_ranks_with_one_message(job, line, status, cause):
    Path("bad.rle").write_text("x = 3, y = 3, rule = B3/S23:T9,9\nb2o$2o?$bo!\n")
    done = job(3, line).finish(status)
    (message,) = done.errors.splitlines()
    assert cause in message
    assert not done.output
