import re
import signal
import time
from pathlib import Path

import pytest
from conftest import names

GUN = (
    b"#N Gosper gun\nx = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
    b"2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!\n"
)
BOILING = "soup 256 -r B34/S34:T256 -o boiling.rle"


def wait_until(process, condition):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.001)


def saved(message):
    """The generation and the file that a message names."""
    generation, name = re.search(r"generation (\d+) is saved in (.*)", message).groups()
    return int(generation), name


def assert_runs_on(vivace, name, generation, pattern):
    assert vivace.json(f"run {name} -n 0")["generation"] == generation
    end = f"--to {generation + 50} -o -"
    assert vivace.output(f"run {name} {end}") == vivace.output(f"run {pattern} {end}")


def test_to_is_absolute(vivace):
    vivace.output("run r.rle --to 100 -o a.mc")
    assert vivace.json("run a.mc --to 1103")["population"] == 116
    assert vivace.json("run a.mc --to 100")["generation"] == 100
    assert "already past 99" in vivace.refusal(1, "run a.mc --to 99")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--to 5", "not both"),
        ("--checkpoint-every 5s", "needs --checkpoint"),
        ("--checkpoint c.mc --checkpoint-every 0", "such as 30s"),
        ("--checkpoint c.mc --checkpoint-every 5x", "such as 30s"),
        ("--checkpoint c.mc -o c.mc", "different files"),
        ("--checkpoint /dev/null", "plain file"),
        ("--checkpoint c.png", "unknown format"),
    ],
)
def test_wrong_usage(vivace, options, cause):
    assert cause in vivace.refusal(2, f"run r.rle -n 5 {options}")


@pytest.mark.parametrize("name", ["c.mc", "c.mc.gz", "c.rle", "c.cells", "c.lif"])
def test_the_same_command_resumes(vivace, name):
    vivace.output(f"run - -n 100 --checkpoint {name}", GUN)
    done = vivace(f"run - -n 300 --checkpoint {name} -o -", GUN)
    assert b"resuming from generation 100" in done.stderr
    assert done.stdout == vivace.output("run - -n 300 -o -", GUN)
    vivace.output(f"run {name} --to 400 --checkpoint {name}")
    assert "400, already past" in vivace.refusal(1, f"run - -n 300 --checkpoint {name}", GUN)


def test_a_resumed_series_keeps_its_steps(vivace):
    vivace.output("run r.rle -n 103 --checkpoint c.mc")
    lines = vivace.output("run r.rle -n 125 --every 10 -q --checkpoint c.mc").splitlines()
    assert [int(line.split()[0]) for line in lines] == [103, 110, 120, 125]


def test_other_files_are_neither_resumed_nor_overwritten(vivace):
    vivace.output("run r.rle -n 10 --checkpoint c.mc")
    vivace.output("run c.mc -n 1 -r HighLife -o child.mc")
    Path("notes.mc").write_text("my notes\n")
    before = {name: Path(name).read_bytes() for name in names()}
    for line, cause in [
        ("- --checkpoint c.mc", "different pattern or rule"),
        ("r.rle -r HighLife --checkpoint c.mc", "different pattern or rule"),
        ("c.mc -r HighLife --checkpoint c.mc", "different pattern or rule"),
        ("r.rle --checkpoint child.mc", "not a checkpoint"),
        ("r.rle --checkpoint r.rle", "not a checkpoint"),
        ("r.rle --checkpoint notes.mc", "cannot resume"),
    ]:
        assert cause in vivace.refusal(1, f"run {line} -n 20", GUN)
    assert before == {name: Path(name).read_bytes() for name in names()}


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
@pytest.mark.parametrize("option", ["", "--checkpoint c.mc"])
def test_a_signal_saves_the_generation_reached(vivace, number, status, option):
    vivace.output(BOILING)
    before = Path("r.rle").read_bytes()
    with vivace.start(f"run boiling.rle -n 1e15 --every 1000 -o r.rle {option}") as process:
        for _ in range(3):
            process.stdout.readline()
        process.send_signal(number)
        process.send_signal(number)
        generation, name = saved(process.communicate(timeout=60)[1].decode())
    assert process.returncode == status
    assert name == ("c.mc" if option else f"r.gen{generation}.rle")
    assert Path("r.rle").read_bytes() == before
    assert_runs_on(vivace, name, generation, "boiling.rle")


def test_kill_during_a_checkpoint_leaves_the_old_one_and_no_pile(vivace):
    vivace.output("soup 1024 -r B34/S34:T1024 -o boiling.rle")
    option = "--checkpoint c.mc.gz --checkpoint-every 0.01"
    vivace.output(f"run boiling.rle -n 1 {option}")
    caught = 0
    while caught < 3:
        with vivace.start(f"run boiling.rle -n 1e15 {option}") as process:
            old = Path("c.mc.gz").stat().st_mtime_ns
            wait_until(process, lambda old=old: Path("c.mc.gz").stat().st_mtime_ns != old)
            wait_until(process, lambda: len(names()) > 3)
            process.kill()
        assert len(names()) <= 4
        caught += len(names()) == 4
    generation = vivace.json("run c.mc.gz -n 0")["generation"]
    assert_runs_on(vivace, "c.mc.gz", generation, "boiling.rle")
    vivace.output(f"run boiling.rle --to {generation + 1} {option}")
    assert names() == ["boiling.rle", "c.mc.gz", "r.rle"]


@pytest.mark.parametrize("output", ["gun.rle", "gun.cells.gz", "gun.lif"])
def test_a_result_too_large_for_its_format_is_kept_as_macrocell(vivace, output):
    Path(f"gun.gen{2**40}.mc").write_text("taken")
    message = vivace.refusal(1, f"run - -n 2^40 -o {output}", GUN)
    assert "save it as .mc" in message
    assert saved(message) == (2**40, f"gun.gen{2**40}-2.mc")
    assert "save it as .mc" in vivace.refusal(1, f"run {saved(message)[1]} -n 0 -o {output}")
    assert len(names()) == 3
    assert vivace.json(f"run {saved(message)[1]} -n 0")["generation"] == 2**40


@pytest.mark.parametrize("engine", ["hash", "auto", "tiles"])
def test_running_out_of_memory_keeps_the_last_generation(vivace, engine):
    vivace.output("soup 64 -r B2/S -o seeds.rle")
    message = vivace.refusal(1, f"run seeds.rle -n 1e9 -e {engine} --memory 6M")
    assert "out of memory" in message
    generation, name = saved(message)
    assert_runs_on(vivace, name, generation, "seeds.rle")
