"""Seeded random Larger than Life rules, on vivace and on Golly's bgolly 3.3."""

import random
import subprocess
from pathlib import Path

import pytest
from test_against_bgolly import rule_and_cells, soup

SIZES = {
    "M": lambda r: (2 * r + 1) ** 2,
    "N": lambda r: 2 * r * (r + 1) + 1,
    "C": lambda r: 3 * r * (r + 1),  # a little under
}


def random_rule(draw, shape, radius, states, *, b0):
    """The spans lie around the counts in a soup, which is half or a quarter alive."""
    usual = SIZES[shape](radius) // (2 if states == 2 else 4)
    lows = [max(1, draw.randint(usual // 3, usual)) for _ in "SB"]
    highs = [draw.randint(low, usual + usual // 8 + 1) for low in lows]
    spans = f"S{lows[0]}..{highs[0]},B{0 if b0 else lows[1]}..{highs[1]}"
    return f"R{radius},C{states if states > 2 else 0},M{draw.randint(0, 1)},{spans},N{shape}"


@pytest.mark.parametrize("grid", ["", ":T", ":P"])
@pytest.mark.parametrize("radius", [1, 2, 5, 8, 13, 33])
@pytest.mark.parametrize("shape", SIZES)
def test_bgolly_gives_the_same_cells_and_canonical_rule(vivace, shape, radius, grid):
    draw = random.Random(f"{shape}{radius}{grid}")
    for states in (2, 2, 3, 20):
        # With two states, B0 means something else to this version of Golly.
        rule = random_rule(draw, shape, radius, states, b0=bool(grid) and states == 20)
        width, height = (2 * radius + draw.choice([1, draw.randint(2, 90)]) for _ in "xy")
        rule += grid and f"{grid}{width},{height}"
        header = f"x = {width}, y = {height}, rule = {rule}\n"
        Path("soup.rle").write_text(header + soup(draw, width, height, states))
        steps = draw.randint(1, 2 + 40 // radius)
        options = ["-a", "Larger than Life", "-m", str(steps), "-o", "golly.rle"]
        subprocess.run(
            ["bgolly", *options, "soup.rle"], capture_output=True, check=True, timeout=60
        )
        ours = vivace.output(f"run soup.rle -n {steps} -o -").decode()
        assert rule_and_cells(ours) == rule_and_cells(Path("golly.rle").read_text()), rule


def test_another_engine_names_the_one_that_can(vivace):
    assert "or range" in vivace.refusal(1, "run r.rle -n 1 -r 5,34,45,34,58 -e tiles")
    assert "or tiles" in vivace.refusal(1, "run r.rle -n 1 -e range")


def test_a_run_saved_at_an_odd_generation_resumes(vivace):
    rule = "-r R2,C2,S1-3,B0-2,20-22"
    vivace.output(f"run r.rle -n 7 {rule} -o odd.rle")
    assert vivace.output("run odd.rle -n 6 -o -") == vivace.output(f"run r.rle -n 13 {rule} -o -")


def test_a_grid_that_b0_would_fill_past_the_budget_is_refused(vivace):
    assert "out of memory" in vivace.refusal(1, "run r.rle -n 1 -r R2,C3,S,B0:T2000000000")
