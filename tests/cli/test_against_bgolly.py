"""Seeded random rules and grids, on vivace and on Golly's bgolly 3.3."""

import base64
import random
import re
import subprocess
from pathlib import Path

import pytest

GOLLY_RULES = "/usr/share/golly/Rules/"
LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"]
NEIGHBOURS = {"": 8, "H": 6, "V": 4}


def counts(draw, least, shape, letters):
    text = ""
    for count in range(least, NEIGHBOURS[shape] + 1):
        own = LETTERS[min(count, 8 - count)] if letters else ""
        if draw.random() < 0.4:
            text += str(count)
            if own and draw.random() < 0.8:
                chosen = draw.sample(own, draw.randrange(1, len(own)))
                text += draw.choice(["", "-"]) + "".join(chosen)
    return text


def halves(draw):
    shape = draw.choice(["", "", "", "H", "V"])
    letters = not shape and draw.random() < 0.7
    return counts(draw, 1, shape, letters), counts(draw, 0, shape, letters), shape


def table(draw, b0):
    size = draw.choice([512, 128, 32])
    bits = draw.getrandbits(size - 1) | b0 << (size - 1)
    return "MAP" + base64.b64encode(bits.to_bytes(size // 8, "big")).decode().rstrip("=")


def birth_survival(draw, b0=""):
    birth, survival, shape = halves(draw)
    return f"B{b0}{birth}/S{survival}{shape}", 2


def generations(draw):
    birth, survival, shape = halves(draw)
    states = draw.choice([3, 4, 5, 9, 24])
    if draw.random() < 0.3:
        return f"{table(draw, False)}/{states}", states
    return f"{survival}/{birth}/{states}{shape}", states


FAMILIES = {
    "counts and letters": ("QuickLife", birth_survival),
    "B0": ("QuickLife", lambda draw: birth_survival(draw, "0")),
    "MAP": ("QuickLife", lambda draw: (table(draw, draw.random() < 0.4), 2)),
    "Wolfram": ("QuickLife", lambda draw: (f"W{draw.randrange(0, 256, 2)}", 2)),
    "Generations": ("Generations", generations),
    "History": ("RuleLoader", lambda draw: ("LifeHistory", 7)),
}

GRIDS = [
    "",
    ":P{w},{h}",
    ":T{w},{h}",
    ":T{w}{s:+},{h}",
    ":T{w},{h}{s:+}",
    ":T0,{h}",
    ":T{w},0",
    ":P0,{h}",
    ":P{w},0",
    ":K{w}*,{h}",
    ":K{w},{h}",
    ":K{w}*{s:+},{h}",
    ":K{w},{h}*{s:+}",
    ":C{w},{h}",
    ":S{w}",
]


def soup(draw, width, height, states):
    letters = (
        "bo"
        if states == 2
        else "." * 2 * states + "A" * states + "BCDEFGHIJKLMNOPQRSTUVW"[: states - 2]
    )
    return "$\n".join("".join(draw.choices(letters, k=width)) for _ in range(height)) + "!\n"


def rule_and_cells(rle):
    """The size, the canonical rule and the cells, with runs written out."""
    header, *body = (line for line in rle.splitlines() if not line.startswith("#"))
    cells = re.sub(r"(\d+)(\D)", lambda run: run[2] * int(run[1]), "".join(body))
    return header, cells.translate(str.maketrans("bo", ".A"))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_bgolly_gives_the_same_cells_and_canonical_rule(vivace, family, grid):
    draw = random.Random(family + grid)
    algorithm, make_rule = FAMILIES[family]
    for _ in range(3):
        rule, states = make_rule(draw)
        width = draw.randint(4, 70)
        height = width if grid.startswith(":S") else draw.randint(4, 70)
        rule += grid.format(w=width, h=height, s=draw.randint(-80, 80))
        header = f"x = {width}, y = {height}, rule = {rule}\n"
        Path("soup.rle").write_text(header + soup(draw, width, height, states))
        steps = draw.randint(1, 40)
        options = ["-a", algorithm, "-s", GOLLY_RULES, "-m", str(steps), "-o", "golly.rle"]
        subprocess.run(
            ["bgolly", *options, "soup.rle"], capture_output=True, check=True, timeout=60
        )
        ours = vivace.output(f"run soup.rle -n {steps} -o -").decode()
        assert rule_and_cells(ours) == rule_and_cells(Path("golly.rle").read_text()), rule
