import copy
import doctest
import pickle
from pathlib import Path

import numpy as np
import pytest
import vivace

ROOT = Path(__file__).parents[2]
GLIDER = "bo$2bo$3o!"
GUN = """24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$
11bo3bo$12b2o!"""


def test_the_examples_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/python.md").read_text().replace("```", "") + vivace.__doc__
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert failed == 0 and tried > 20


@pytest.mark.parametrize("bits", [2, 62, 63, 64, 65, 200, 15000])
def test_integers_of_any_size(bits):
    u = vivace.parse(GLIDER).rotated(2)
    x, y, *_ = u.bbox
    u.advance(4 << bits)
    assert u.generation == 4 << bits
    assert u.bbox == (x - 2**bits, y - 2**bits, 3, 3)
    assert repr(u).endswith("population 5>")


@pytest.mark.parametrize(
    ("error", "words", "action"),
    [
        (vivace.InputError, "unrecognised", lambda u: vivace.parse("<html>")),
        (FileNotFoundError, "nowhere.rle", lambda u: vivace.load("nowhere.rle")),
        (OSError, "nowhere", lambda u: u.save("/nowhere/x.rle")),
        (ValueError, "null", lambda u: vivace.load("a\0b")),
        (ValueError, "B9", lambda u: setattr(u, "rule", "B9/S23")),
        (ValueError, "unknown engine", lambda u: u.configure(engine="steam")),
        (ValueError, "-1", lambda u: u.configure(threads=-1)),
        (TypeError, "thread", lambda u: u.configure(thread=1)),
        (ValueError, "backwards", lambda u: u.advance(-1)),
        (TypeError, "integer", lambda u: u.advance(1.5)),
        (vivace.TooLargeError, "below", lambda u: u.advance(2**16001)),
        (OverflowError, "big", lambda u: u.advance(2**40000)),
        (OverflowError, "", lambda u: u.shift(2**64, 0)),
        (ValueError, "quarter turns", lambda u: u.rotate(90)),
        (ValueError, "mirror", lambda u: u.flip("z")),
        (ValueError, "-3", lambda u: u.clear((0, 0, -3, 3))),
        (ValueError, "step", lambda u: u[::2, :]),
        (TypeError, "index", lambda u: u[0]),
        (TypeError, "index", list),
        (ValueError, "impossible", lambda u: u.__setitem__((0, 0), 2)),
        (ValueError, "impossible", lambda u: u.__setitem__((0, 0), 256)),
        (ValueError, "shape", lambda u: u.__setitem__(np.s_[0:2, 0:3], np.ones((2, 3), int))),
        (MemoryError, "budget", lambda u: vivace.from_numpy(np.ones((3000, 3000), bool), memory=1)),
    ],
)
def test_refusals_change_nothing(error, words, action):
    u = vivace.parse(GLIDER)
    with pytest.raises(error, match=words):
        action(u)
    assert u.copy() == vivace.parse(GLIDER) and u.generation == 0


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T100,100", "23/3/5", "LifeHistory"])
def test_equality_across_engines(rule):
    start = vivace.Universe(rule)
    start.randomize((-20, -20, 40, 40))
    runs = [start.advanced(20)]
    for engine in ("tiles", "dense", "hash"):
        u = start.copy()
        u.configure(engine=engine)
        try:
            u.advance(20)
        except vivace.UnsupportedError:
            continue
        runs += [u, pickle.loads(pickle.dumps(u)), vivace.parse(u.to_text())]
    assert len(runs) > 3
    for a in runs:
        changed = copy.deepcopy(a)
        changed[45, 45] = 1
        assert all(a == b and changed != b and b != changed for b in runs)


def test_equality_of_huge_patterns():
    a = vivace.parse(GUN).advanced(2**100)
    assert a == vivace.parse(GUN).advanced(2**100 - 7).advanced(7) != a.advanced(30)
    assert vivace.parse(GLIDER) != vivace.parse(GLIDER, "B36/S23")
    assert vivace.parse("o!", engine="hash").advanced() == vivace.Universe() != "o!"


def test_pickles_keep_everything():
    u = vivace.parse(b"#C caf\xe9\n" + GLIDER.encode(), "B36/S23", engine="hash").advanced(2**70)
    for v in pickle.loads(pickle.dumps(u)), vivace.parse(u.to_text("mc"), engine="hash"):
        assert (v, v.generation, v.comments, v.engine) == (u, 2**70, b"#C caf\xe9\n", "hash")


def test_turns_agree_with_numpy():
    cells = np.random.default_rng(1).integers(0, 4, (70, 131))
    u = vivace.from_numpy(cells, "23/3/4", at=(-9, 5))
    for turns in range(-4, 5):
        assert np.array_equal(u.rotated(turns).to_numpy(), np.rot90(cells, -turns))
    mirrored = [cells[:, ::-1], cells[::-1], cells.T, cells[::-1, ::-1].T]
    for mirror, expected in zip(["x", "y", "diagonal", "antidiagonal"], mirrored, strict=True):
        assert np.array_equal(u.flipped(mirror).to_numpy(), expected)
    assert u.shifted(3, -2).bbox == (-6, 3, 131, 70)
    assert np.array_equal(u[:20, 10:].to_numpy(), cells[5:, :29])
    assert u[np.int8(-8), 7] == cells[2, 1]


@pytest.mark.parametrize(("mode", "row"), [("over", "3o"), ("toggle", "obo"), ("erase", "o")])
def test_paste(mode, row):
    u = vivace.parse("2o!")
    u.paste(u, 1, 0, mode)
    assert u == vivace.parse(row + "!")


def test_pictures(tmp_path):
    u = vivace.parse(GLIDER)
    for shown in u, vivace.Universe(), vivace.parse(GUN).advanced(2**100):
        assert shown._repr_png_().startswith(b"\x89PNG")
    png = u.picture(area=(0, 0, 3, 5), cell_size=4, lines=False, colours=[0x123456, 0xABCDEF])
    assert png[16:24] == bytes([0, 0, 0, 12, 0, 0, 0, 20]) and b"\x12\x34\x56\xab\xcd\xef" in png
    u.save_picture(tmp_path / "a.gif", generations=8)
    assert (tmp_path / "a.gif").read_bytes() == u.picture("gif", generations=8) != u.picture("gif")


def test_a_census_counts_what_its_soups_settle_into():
    found = vivace.census(5, "k_test", first=3)
    settled = [vivace.soup(f"k_test{index}").settle().objects for index in range(3, 8)]
    assert found.soups == 5 and found.names["xs4_33"] == "block"
    assert found.objects == sum(settled[1:], settled[0])


def test_a_folder_of_rule_files(tmp_path):
    table = "n_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n"
    (tmp_path / "Ageing.table").write_text(table)
    assert vivace.parse("o!", "Ageing", rules_dir=tmp_path).advanced()[0, 0] == 2
    with pytest.raises(ValueError, match="null byte"):
        vivace.Universe(rules_dir=f"{tmp_path}\0x")


@pytest.mark.parametrize("expected", [-1, float("nan"), 10, 10**6, 10**400])
def test_an_expectation_changes_no_result(expected):
    gun = vivace.parse(GUN)
    far = gun.advanced(50 * 4096)
    gun.expect(expected)
    for _ in range(50):
        gun.advance(4096)
    assert gun == far
