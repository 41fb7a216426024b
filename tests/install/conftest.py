"""Each way of installing, tried outside the checkout. Only the clone is compiled afresh."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2].resolve()


def run(*words, **options):
    words = [str(word) for word in words]
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "MAKEFLAGS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that was staged for /opt/life, and so is not where it was meant to be."""
    stage = tmp_path_factory.mktemp("stage")
    run("make", "-C", ROOT, "install", "PREFIX=/opt/life", f"DESTDIR={stage}")
    return stage / "opt/life"
