"""The manual's links, commands and C, against an installation. Its Python runs in tests/python."""

import doctest
import os
import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GOLLY = Path("/usr/share/golly/Patterns")
SAMPLES = {
    "acorn.rle": ROOT / "examples/acorn.rle",
    "examples/acorn.rle": ROOT / "examples/acorn.rle",
    "gun.rle": GOLLY / "Life/Guns/period-52-glider-gun.rle",
    "breeder.rle": GOLLY / "Life/Breeders/rake-breeder.rle",
    "loops.rle": GOLLY / "Loops/Langtons-Loops.rle",
}
# In a block, or in the last column of a table.
COMMAND = r"^(?:    |\|.*\| `)?((?:build/)?vivace [a-z]+ .*?)(?:` \||  .*)?$"
# A synopsis, a server, or what needs a GPU.
NOT_TO_RUN = r"PATTERN|\[|vivace view|cuda|16384"

# What the fragments of C take for granted.
PROGRAM = """
#include <stdio.h>
#include <vivace.h>
uint8_t terrain_at(int64_t x, int64_t y) { return (uint8_t)(x ^ y); }
void paint(int64_t x, int64_t y, int state) {}
const void *download(vivace_region strip) { static char cells[64]; return cells; }
%s
int main(void) {
    const size_t cell_size = 1;
    vivace_window *window;
    vivace_window_options options = {.cell_size = cell_size, .width = 8, .height = 8};
    vivace_universe *universe = vivace_create();
    if (vivace_load(universe, "acorn.rle", NULL) || vivace_window_create(&options, &window))
        return 1;
    { %s }
}
"""

for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def at_hand(elsewhere, prefix, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    Path("build").symlink_to(prefix / "bin")
    Path("examples").mkdir()
    for name, source in SAMPLES.items():
        shutil.copy(source, name)


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [text for name, text in found if re.fullmatch(language, name)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@for_each_page
def test_links(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text()


@for_each_page
def test_commands(page):
    code = re.findall(r"^(?:    |\|).*\n", page.read_text(), re.MULTILINE) + blocks(page, "|sh")
    for line in re.findall(COMMAND, "".join(code), re.MULTILINE):
        if not re.search(NOT_TO_RUN, line):
            run("bash", "-o", "pipefail", "-c", re.sub(r"--soups \S+", "--soups 20", line))


@for_each_page
def test_transcripts(page):
    for block in blocks(page):
        if block.startswith("$ "):
            line, shown = block[2:].split("\n", 1)
            printed = run("bash", "-c", f"{line} 2>&1 || true")
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@for_each_page
def test_c(page, prefix):
    for block in blocks(page, "c"):
        parts = re.fullmatch(r"(static \w+ \w+\(.*?\n}\n)?(.*)", block, re.DOTALL).groups("")
        Path("a.c").write_text(PROGRAM % parts)
        run("cc", "-Werror", "a.c", f"-I{prefix}/include", f"-L{prefix}/lib", "-lvivace")
        run("./a.out", env={"LD_LIBRARY_PATH": prefix / "lib"})
