import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("BUILD", Path(__file__).parents[2] / "build")).resolve()

# Open MPI on the loopback interface alone, as any user and with more ranks than cores.
ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


class Job:
    """vivace-mpi on some ranks, or vivace on 0, with a command line that is split at blanks."""

    def __init__(self, ranks, line, launch="", text=b""):
        launcher = ["mpirun", "-q", "-n", str(ranks), *launch.split()] if ranks else []
        words = [*launcher, BUILD / ("vivace-mpi" if ranks else "vivace"), *line.split()]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(words, env=ENVIRONMENT, **pipes)
        self.text = text

    def finish(self, status=0):
        output, errors = self.process.communicate(self.text, timeout=120)
        assert status in (None, self.process.returncode), errors
        self.output, self.errors = output, errors.decode()
        return self

    def await_versions(self, name, count):
        """Waits until the file has been seen with this many different contents."""
        path, seen, deadline = Path(name), set(), time.monotonic() + 60
        while len(seen) < count:
            assert self.process.poll() is None
            assert time.monotonic() < deadline
            if path.exists():
                seen.add(path.read_bytes())
            time.sleep(0.01)

    def ranks(self):
        pid = self.process.pid
        return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()

    def signal_ranks(self, number):
        """As a batch system does."""
        for pid in self.ranks():
            try:
                os.kill(int(pid), number)
            except ProcessLookupError:  # the launcher was quicker
                assert number == signal.SIGKILL


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Starts jobs in a folder of their own, and ends any that a failed test leaves."""
    monkeypatch.chdir(tmp_path)
    jobs = []

    def start(*arguments, **options):
        jobs.append(Job(*arguments, **options))
        return jobs[-1]

    yield start
    for each in jobs:
        if each.process.poll() is None:
            each.signal_ranks(signal.SIGKILL)
            each.process.kill()
