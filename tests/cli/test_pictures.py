from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageSequence

GLIDER = b"bo$2bo$3o!"
GUN = (
    b"24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
    b"11bo3bo$12b2o!"
)


def frames(vivace, pattern, options=""):
    vivace.output(f"render - -o out.gif {options}", pattern)
    with Image.open("out.gif") as gif:
        assert gif.info["loop"] == 0
        return [frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)]


def picture(vivace, pattern, options=""):
    vivace.output(f"render - -o out.png {options}", pattern)
    return Image.open("out.png").convert("RGB")


def test_a_gif_of_a_ship_loops_on_its_period(vivace):
    period = frames(vivace, GLIDER)
    assert len(set(period)) == len(period) == 4
    assert frames(vivace, GLIDER, "-n 8") == period * 2


def test_a_gif_of_a_gun_has_one_period(vivace):
    assert len(frames(vivace, GUN)) == 30
    assert len(frames(vivace, GUN, "-n 100 --step 7")) == 15


def test_a_viewport_is_drawn_cell_for_cell(vivace):
    options = "-n 4 --viewport 1,1,3,3 --cell-size 1 --colours ffffff,#000000"
    assert picture(vivace, GLIDER, options).convert("L").tobytes() == bytes(
        255 * (cell == ".") for cell in ".o...oooo"
    )


def test_a_rule_file_gives_the_colours(vivace):
    rule = b"@RULE Own\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n@COLORS\n2 1 2 3\n"
    image = picture(vivace, b"x = 1, y = 1, rule = Own\nB!\n" + rule, "--cell-size 1")
    assert image.getpixel((2, 2)) == (1, 2, 3)


def test_a_huge_pattern_is_scaled_to_fit(vivace):
    image = picture(vivace, GUN, "-n 2^100")
    assert 384 <= image.height <= 768
    ground = image.getpixel((0, 0))
    assert image.getpixel((image.width // 2, 20)) == ground
    assert any(image.getpixel((x, image.height // 2)) != ground for x in range(image.width))


@pytest.mark.parametrize(
    ("status", "options", "cause"),
    [
        (1, "-o out.png --cell-size 9000", "at most 16384"),
        (1, "-o out.png --cell-size 1 --viewport 0,0,1e30,5", "at most 16384"),
        (1, "-o out.gif -n 1e9 --step 1", "at most 10000 frames"),
        (2, "-o out.png --size 99999x5", "at most 16384"),
        (2, "-o out.png --viewport 0,0,0,5", "empty"),
        (2, "-o out.png --colours red", "colours such as"),
        (2, "-o out.jpg", ".png"),
        (1, "-o missing/out.png", "missing/out.png"),
    ],
)
def test_refusals(vivace, status, options, cause):
    assert cause in vivace.refusal(status, f"render r.rle {options}")
    assert [path.name for path in Path().iterdir()] == ["r.rle"]


def test_a_plot_has_the_populations(vivace):
    series = vivace.output("run r.rle -n 50 --every 1 -q").decode().splitlines()
    populations = [int(line.split()[1]) for line in series]
    assert vivace.json("run r.rle -n 50 --plot p.svg")["generation"] == 50
    curve = ElementTree.parse("p.svg").find("{*}polyline").get("points").split()
    heights = [384 - float(point.split(",")[1]) for point in curve]
    scale = max(populations) / max(heights)
    assert [round(height * scale) for height in heights] == populations
    assert sorted(path.name for path in Path().iterdir()) == ["p.svg", "r.rle"]
    assert "cannot write" in vivace.refusal(1, "run r.rle -n 1e30 --plot missing/p.svg")
