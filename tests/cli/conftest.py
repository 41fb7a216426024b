import json
import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("VIVACE", Path(__file__).parents[2] / "build" / "vivace")).resolve()


def names():
    return sorted(path.name for path in Path().iterdir())


class Vivace:
    """Runs the program with a command line that is split at blanks."""

    def words(self, line):
        return [str(PROGRAM), *line.split()]

    def __call__(self, line, text=b"", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run(self.words(line), input=text, timeout=120, check=False, **options)

    def output(self, line, text=b""):
        done = self(line, text)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, line, text=b""):
        return json.loads(self.output(line + " --json", text))

    def refusal(self, status, line, text=b"", **options):
        done = self(line, text, **options)
        assert done.returncode == status, done.stderr
        assert not done.stdout
        return done.stderr.decode()

    def start(self, line, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(self.words(line), **options)


@pytest.fixture
def vivace(tmp_path, monkeypatch):
    """The program, in a folder of its own that holds the R-pentomino as r.rle."""
    monkeypatch.chdir(tmp_path)
    Path("r.rle").write_text("x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n")
    return Vivace()
