import json
import os
import pty
import signal
from pathlib import Path

import pytest


def test_run_prints_one_json_object(vivace):
    got = vivace.json("run r.rle -n 1103")
    assert got.pop("seconds") > 0
    assert got.pop("engine") in vivace.output("run --help").decode()
    box = {"x": -240, "y": -258, "width": 501, "height": 525}
    assert got == {"rule": "B3/S23", "generation": 1103, "population": 116, "bbox": box}


def test_run_prints_for_a_person_unless_quiet(vivace):
    lines = vivace.output("run r.rle -n 1103").decode().splitlines()
    assert lines[1:4] == [
        "generation  1,103",
        "population  116",
        "bounds      501 x 525 at (-240, -258)",
    ]
    assert vivace.output("run r.rle -n 1 -q") == b""


def test_integers_past_2_to_the_53_are_strings(vivace):
    text = b"#CXRLE Pos=-9007199254740993,9007199254740992 Gen=9007199254740992\n2o$2o!"
    got = vivace.json("run - -n 1", text)
    assert got["generation"] == "9007199254740993"
    assert (got["bbox"]["x"], got["bbox"]["y"]) == ("-9007199254740993", 2**53)


@pytest.mark.parametrize(
    "line",
    [
        "run -n 1,000 r.rle",
        "run r.rle --generations=1e3 -j 2 --memory 1.5GiB --simd baseline --rules .",
        "run -e tiles -n1000 r.rle -r Life --memory 64m",
    ],
)
def test_options_go_anywhere(vivace, line, monkeypatch):
    monkeypatch.setenv("POSIXLY_CORRECT", "1")
    assert vivace.json(line)["population"] == 156


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (2, "", "Usage"),
        (2, "rnu r.rle", 'unknown command "rnu"; did you mean run?'),
        (2, "Idntify r.rle", "did you mean identify?"),
        (2, "play r.rle", "Usage"),
        (2, "run r.rle --generation=5", "did you mean --generations?"),
        (2, "run r.rle -n 5 --desnity 1", "did you mean --density?"),
        (2, "soup my_soup.rle", "WxH"),
        (2, "r.rle", "vivace run r.rle"),
        (2, "-n 5 run r.rle", "after a command"),
        (2, "run", "needs PATTERN"),
        (2, "run r.rle", "needs -n"),
        (2, "run r.rle 100", 'unexpected "100"'),
        (2, "run r.rle -n", "missing argument"),
        (2, "run r.rle -n -1", "0 or more"),
        (2, "run r.rle -n 1.5", "whole number"),
        (2, "run r.rle -n 2^99999", "below 2^"),
        (2, "run r.rle -n 1 --every 0", "1 or more"),
        (2, "run r.rle -n 1 --fast", "--fast: unknown option; see"),
        (2, "run r.rle -n 1 -e warp", "choose from auto"),
        (2, "run r.rle -n 1 -j 0", "--threads"),
        (2, "run r.rle -n 1 --memory 256", "512M"),
        (2, "run r.rle -n 1 --memory 4X", "512M"),
        (2, "run r.rle -n 1 --simd mmx", "avx2"),
        (2, "run missing.rle -n 1 -o out.png", "out.png: unknown format"),
        (2, "soup 8x", "height"),
        (2, "soup 8x8 --density 50", "from 0 to 1"),
        (2, "soup 8x8 --density nan", "from 0 to 1"),
        (2, "soup 8x8 -r Life:T4,4", "outside"),
        (1, "run missing.rle -n 1 -o none/out.rle", "none/out.rle: cannot write"),
        (1, "run missing.rle -n 1", "missing.rle: cannot open"),
        (1, "run . -n 1", "Is a directory"),
        (1, "run r.rle -n 1 -r B9/S", '"B9/S"'),
        (1, "run r.rle -n 1 --memory 1K", "out of memory"),
        (1, "soup 1e9x1e9", "out of memory"),
    ],
)
def test_mistakes_are_named(vivace, status, line, cause):
    assert cause in vivace.refusal(status, line)


def test_help_and_version(vivace):
    assert b"soup" in vivace.output("--help")
    assert b"--density" in vivace.output("soup -h") == vivace.output("help soup")
    assert vivace.output("--version").startswith(b"vivace 0.")


def test_every_reports_the_start_each_step_and_the_end(vivace):
    assert vivace.output("run r.rle -n 7 --every 3") == (
        b"generation\tpopulation\n0\t5\n3\t9\n6\t12\n7\t11\n"
    )
    lines = vivace.output("run r.rle -n 3 --every 1 --json").splitlines()
    assert [json.loads(line)["population"] for line in lines] == [5, 6, 7, 9]


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
@pytest.mark.parametrize("options", ["", "--json", "--every 1"])
def test_standard_output_stays_pure_rle(vivace, output, options):
    done = vivace(f"run r.rle -n 0 -o {output} {options}")
    assert done.stdout == Path("r.rle").read_bytes()
    assert b"population" in done.stderr


def test_a_seed_always_gives_the_same_soup(vivace):
    expected = b"#CXRLE Pos=-4,-1\nx = 8, y = 3, rule = B3/S23\n2obob3o$2obob3o$bobo2bo!\n"
    assert vivace.output("soup 8x3 --seed 7") == expected
    assert vivace.output("soup 8x3 --seed 8") != expected


def test_a_soup_has_its_density_and_fills_a_torus(vivace):
    soup = vivace.output("soup 301x200 --density 25%")
    got = vivace.json("run - -n 0 -r B3/S23:T301,200", soup)
    assert got["population"] == pytest.approx(301 * 200 / 4, rel=0.03)
    assert vivace.json("soup 9 --density 1 -r HighLife -o s.cells")["population"] == 81
    assert vivace.json("run s.cells -n 0")["rule"] == "B36/S23"


def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_old_file(vivace):
    vivace.output("soup 256 -r B34/S34:T256 -o boiling.rle")
    before = Path("r.rle").read_bytes()
    screen, terminal = pty.openpty()
    with vivace.start("run boiling.rle -n 1e15 -o r.rle", stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert b"\rgeneration " in shown
        while b"\n" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert b"interrupted at generation " in shown
    assert Path("r.rle").read_bytes() == before


def test_a_reader_that_leaves_ends_the_run_quietly(vivace):
    for line in "soup 4096", "run r.rle -n 1e15 --every 1":
        with vivace.start(line) as process:
            process.stdout.readline()
            process.stdout.close()
            assert process.wait(60) == 1
            assert process.stderr.read() == b""


def test_a_size_runs_its_soup(vivace):
    soup = "70x50 --seed 3 --density 0.3"
    piped = vivace.output("run - -n 9 -o -", vivace.output(f"soup {soup}"))
    assert vivace.output(f"run {soup} -n 9 -o -") == piped
    assert "need a size" in vivace.refusal(2, "run r.rle -n 1 --seed 3")
