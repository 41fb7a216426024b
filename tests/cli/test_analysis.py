import csv
import json
import signal
import time
from pathlib import Path

GOLLY = "/usr/share/golly/Patterns/Life"


def test_an_apgcode_is_a_pattern(vivace):
    assert vivace.json("run xq4_153 -n 8")["population"] == 5
    assert vivace.json("run - -n 8", b"xq4_153\n")["population"] == 5
    found = vivace.json("identify xq4_153")
    assert (found["kind"], found["period"], found["name"]) == ("spaceship", 4, "glider")
    assert "holds no cells" in vivace.refusal(1, "identify zz_LINEAR")


def test_settle_and_its_limits(vivace):
    found = vivace.json("settle r.rle")
    assert (found["lifespan"], found["population"], found["objects"]["xq4_153"]) == (1103, 116, 6)
    assert vivace.json("settle r.rle --max-generations 500")["lifespan"] is None
    assert b"unknown" in vivace.output("identify r.rle --max-population 50")


def test_a_census_counts_as_apgsearch_does(vivace):
    found = vivace.json("census --soups 4000 --symmetry D8_1")
    assert (found["objects"]["xs8_6996"], found["objects"]["xp14_j9d0d9j"]) == (792, 4)
    soup = vivace.output(f"soup {found['samples']['xp14_j9d0d9j'][0]} --symmetry D8_1")
    assert "xp14_j9d0d9j" in vivace.json("settle -", soup)["objects"]


def test_a_census_counts_the_trail_of_a_switch_engine(vivace):
    found = vivace.json("census --soups 1 --seed k_fresh --first 181358 --max-generations 40000")
    assert found["unsettled"] == 1
    assert "block-laying switch engine" in found["names"].values()
    assert 700 < found["objects"]["xs4_33"] < 900  # 8 in 288 generations, until 30,000


def test_golly_patterns(vivace):
    found = vivace.json(f"identify {GOLLY}/Guns/gun-p165mwss.rle")
    assert (found["kind"], found["period"]) == ("gun", 165)
    assert vivace.json(f"settle {GOLLY}/Oscillators/traffic-light-hasslers.rle")["lifespan"] == 0


def test_a_seed_stays_text_in_csv(vivace):
    text = vivace.output('census --soups 5 --csv --seed =a,"b').decode()
    assert next(csv.DictReader(text.splitlines()))["samples"].startswith("'=a,\"b")


def test_an_interrupted_census_reports_and_resumes(vivace):
    process = vivace.start("census --soups 1e12 --json --checkpoint c --checkpoint-every 0.1s")
    while not (Path("c").exists() and "object" in Path("c").read_text()):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    soups = json.loads(process.communicate()[0])["soups"] + 50
    assert process.returncode == 130
    resumed = vivace.json(f"census --soups {soups} --checkpoint c")
    assert resumed["objects"] == vivace.json(f"census --soups {soups}")["objects"]
    assert "differ" in vivace.refusal(1, "census --soups 9 --seed other --checkpoint c")
    assert "not a saved census" in vivace.refusal(1, "census --soups 9 --checkpoint r.rle")
