"""Rule files and states, from the command line and against Golly."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

GOLLY_RULES = Path("/usr/share/golly/Rules")
needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")

SYMMETRIES = {
    ("vonNeumann", 4): "none rotate4 rotate4reflect reflect_horizontal permute",
    ("Moore", 8): "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    ("hexagonal", 6): "none rotate2 rotate3 rotate6 rotate6reflect permute",
    ("oneDimensional", 2): "none reflect permute",
}


def painter(state):
    """A table in which state 1 turns into the given one."""
    return f"n_states:9\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{state}\n"


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)


def test_places_are_searched_in_order(vivace):
    def result():
        return vivace.output("run own/p.rle -n 1 --rules shelf -o -").decode().splitlines()[2]

    write("own/p.rle", "x = 1, y = 1, rule = WireWorld\nA!\n")
    assert "needs a folder" in vivace.refusal(2, "run own/p.rle -n 1 --rules shelf")
    Path("shelf").mkdir()
    assert result() == "B!"
    write("own/WireWorld.table", painter(3))
    assert result() == "C!"
    write("own/WireWorld.rule", "@RULE WireWorld\n@TABLE\n" + painter(4))
    assert result() == "D!"
    write("shelf/WireWorld.table", painter(5))
    assert result() == "E!"
    write("own/p.rle", "x = 1, y = 1, rule = WireWorld\nA!\n@RULE WireWorld\n@TABLE\n" + painter(6))
    assert result() == "F!"


@pytest.mark.parametrize("saved", ["out.rle", "out.mc.gz"])
@pytest.mark.parametrize("kind, head", [("table", ""), ("rule", "@RULE Other\n@TABLE\n")])
def test_a_rule_from_beside_the_pattern_goes_with_it(vivace, saved, kind, head):
    write("own/p.rle", "x = 1, y = 1, rule = Paint\nA!\n")
    write(f"own/Paint.{kind}", head + painter(3))
    vivace.output(f"run own/p.rle -n 0 -o {saved}")
    expected = "x = 1, y = 1, rule = Paint\nC!\n@RULE Paint\n@TABLE\n" + painter(3)
    assert vivace.output(f"run {saved} -n 1 -o -").decode().endswith(expected)


def test_refusals_name_the_places_and_lines(vivace):
    write("own/p.rle", "x = 1, y = 1, rule = Paint\nA!\n")
    Path("shelf").mkdir()
    message = vivace.refusal(1, "run own/p.rle -n 0 --rules shelf")
    assert all(part in message for part in ['"Paint"', "in shelf", "beside own/p.rle"])
    write("shelf/Paint.table", painter(9))
    assert "shelf/Paint.table:4: state" in vivace.refusal(1, "run own/p.rle -n 0 --rules shelf")
    write("Paint.table", painter(2))
    vivace.refusal(1, "run own/p.rle -n 0 --rules shelf -r ../Paint")
    write("own/Paint.rule", "#" * (17 << 20))
    assert "limit of 16 MiB" in vivace.refusal(1, "run own/p.rle -n 0")


def test_live_cells_are_counted_beside_the_population(vivace):
    fading = b"x = 3, y = 1, rule = /2/3\nABB!"
    found = vivace.json("run - -n 0", fading)
    assert (found["population"], found["live"]) == (3, 1)
    assert b"population  3\nlive        1\n" in vivace.output("run - -n 0", fading)
    assert "live" not in vivace.json("run r.rle -n 0")
    assert "only two states" in vivace.refusal(1, "run - -n 1e30 -o out.cells", fading)
    assert sorted(path.name for path in Path().iterdir()) == ["r.rle"]


def letters(state):
    prefix, letter = divmod(state - 1, 24)
    return ("", *"pqrstuvwxy")[prefix] + chr(ord("A") + letter) if state else "."


def assert_as_in_golly(vivace, rule, states, folder, dice, algorithm="RuleLoader"):
    def run():
        return letters(dice.choice([0, dice.randrange(states)])) * dice.choice([1, 1, 1, 2, 12])

    rows = "$\n".join("".join(run() for _ in range(24)) for _ in range(40))
    write("in.rle", f"x = 0, y = 0, rule = {rule}\n{rows}!\n")
    vivace.output(f"run in.rle -n 2 --rules {folder} -o half.mc")
    Path("golly.rle").unlink(missing_ok=True)
    ours = vivace.output(f"run in.rle -n 5 --rules {folder} -o -").decode().split("\n", 1)[1]
    for source in ["in.rle", "half.mc"]:
        golly = f"bgolly -a {algorithm} -s {folder}/ -m 5 -o golly.rle {source}"
        subprocess.run(golly.split(), check=True, capture_output=True)
        assert ours.strip() == Path("golly.rle").read_text().strip()


@needs_golly
@pytest.mark.parametrize(
    "shape, symmetry",
    [(shape, name) for shape, names in SYMMETRIES.items() for name in names.split()],
)
def test_random_tables_run_as_in_golly(vivace, shape, symmetry):
    dice = random.Random(f"{shape}{symmetry}")
    ring = shape[1]
    states = {2: 60, 4: 6}.get(ring, 3)
    names = ["b", "Z", "a10", "a9", "c", "_", "d", "e", "f"]
    lines = [f"n_states:{states}", f"neighborhood:{shape[0]}", f"symmetries:{symmetry}"]
    for name in names:
        members = dice.sample(range(states), dice.randint(states * 2 // 3, states))
        lines.append(f"var {name}={{{','.join(map(str, members))}}}")
    lines.append(",".join("0" * (ring + 2)))
    for _ in range(12):
        inputs = dice.sample(names, ring + 1)
        for _ in range(ring // 2):
            inputs[dice.randint(0, ring)] = dice.choice(["0", "1", inputs[1]])
        lines.append(",".join([*inputs, dice.choice([*inputs, str(dice.randrange(states))])]))
    write("shelf/Random.rule", "@RULE Random\n@TABLE\n" + "\n".join(lines) + "\n")
    assert_as_in_golly(vivace, "Random", states, "shelf", dice)


@needs_golly
@pytest.mark.parametrize("path", sorted(GOLLY_RULES.glob("*.rule")), ids=lambda path: path.stem)
def test_gollys_rules_run_as_in_golly(vivace, path):
    text = path.read_text(errors="replace")
    states = next(
        int(line.replace("=", ":").split(":")[1])
        for line in text.splitlines()
        if line.startswith(("n_states", "num_states"))
    )
    write("shelf/Copy.rule", text.replace(f"@RULE {path.stem}", "@RULE Copy"))
    assert_as_in_golly(vivace, "Copy", states, "shelf", random.Random(path.stem))


@needs_golly
@pytest.mark.parametrize("rule, states", [("jvn29", 29), ("Nobili32", 32), ("HUTTON32", 32)])
def test_von_neumanns_rules_run_as_in_golly(vivace, rule, states):
    assert_as_in_golly(vivace, rule, states, ".", random.Random(rule), "JvN")


def test_von_neumanns_rules_need_no_file(vivace):
    write("JvN29.rule", "@RULE JvN29\n@COLORS\n1 2 3 4\n")
    write("p.rle", "x = 2, y = 1, rule = jvn-29:T8,8\nM.!\n")
    assert vivace.output("run p.rle -n 2 -o -").endswith(b"rule = JvN29:T8,8\nIB!\n")


def test_a_file_takes_over_a_common_name(vivace):
    pattern = b"x = 1, y = 1, rule = Maze\no!\n"
    frozen = b"@RULE Maze\n@TABLE\nn_states:%d\nneighborhood:Moore\nsymmetries:none\n"
    assert vivace.json("run - -n 1", pattern)["population"] == 0
    saved = vivace.output("run - -n 1 -o -", pattern + frozen % 2)
    resumed = vivace.json("run - -n 1", saved)
    assert (resumed["rule"], resumed["population"]) == ("Maze", 1)
    assert "rename" in vivace.refusal(1, "run - -n 1", pattern + frozen % 3)


@pytest.mark.parametrize("place", range(65530, 65537))
def test_a_long_utf16_rule_file_with_a_wide_character_at_the_end_of_a_buffer(vivace, place):
    head = "@RULE Wide\n" + ("#" + "x" * 62 + "\n") * 1000
    text = head.ljust(place, "#") + "\N{EM DASH}\n@TABLE\n" + painter(5)
    Path("Wide.rule").write_text(text, encoding="utf-16")
    assert vivace.output("run - -r Wide --rules . -n 1 -o -", b"A!").endswith(b"\nE!\n")
