import csv
import gzip
from pathlib import Path

import pytest

FILES = Path(__file__).parents[1] / "files"
ROWS = list(csv.DictReader((FILES / "expected.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=[row["name"] for row in ROWS])
def test_sample_files(vivace, row):
    Path("sample").write_bytes((FILES / row["name"]).read_bytes())
    line = f"run sample -n {row['generations']}"
    if row["population"] == "-":
        message = vivace.refusal(1, line)
        assert message.startswith("vivace: sample:")
        assert row["names"] in message
        return
    got = vivace.json(line)
    box = got["bbox"] or {"width": 0, "height": 0}
    assert got["population"] == int(row["population"])
    assert (box["width"], box["height"]) == (int(row["width"]), int(row["height"]))
    if row["left"] != "-":
        assert (box["x"], box["y"]) == (int(row["left"]), int(row["top"]))


@pytest.mark.parametrize(
    "wrap",
    [
        gzip.compress,
        lambda text: gzip.compress(text[:1]) + gzip.compress(b"") + gzip.compress(text[1:]),
        lambda text: gzip.compress(text) + bytes(512),
        lambda text: text.decode().encode("utf-16"),
        lambda text: gzip.compress(("\ufeff" + text.decode()).encode("utf-16-be")),
    ],
)
def test_gzip_and_utf16_are_undone(vivace, wrap):
    comment = ("#C " + "\u00e9\U0001f600" * 30000 + "\n").encode()
    text = vivace.output("run - -n 0 -o -", comment + vivace.output("soup 600"))
    assert comment in text
    assert vivace.output("run - -n 0 -o -", wrap(text)) == text


def test_damaged_gzip_is_refused(vivace):
    packed = gzip.compress(vivace.output("soup 600"))
    for damaged in packed[:-1], packed[: len(packed) // 2], packed[:-5] + b"?" + packed[-4:]:
        assert "gzip data is damaged" in vivace.refusal(1, "run - -n 0", damaged)
