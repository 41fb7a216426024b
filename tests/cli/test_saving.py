import gzip
import os
import resource
import signal
import stat
import time
from pathlib import Path

import pytest
from conftest import names


@pytest.mark.parametrize("name", ["a.rle", "a.b.CELLS", "a.lif", "a.rle.gz", "a.lif.gz"])
def test_a_saved_run_resumes_to_the_same_result(vivace, name):
    vivace.output("soup 40x30 -r HighLife:P50,40 -o soup.rle")
    vivace.output(f"run soup.rle -n 30 -o {name}")
    assert vivace.output(f"run {name} -n 40 -o -") == vivace.output("run soup.rle -n 70 -o -")


def test_other_programs_can_unpack_our_gzip(vivace):
    vivace.output("soup 900 -o soup.rle.gz")
    assert gzip.decompress(Path("soup.rle.gz").read_bytes()) == vivace.output("soup 900")


def test_permissions_and_links_are_kept(vivace):
    Path("r.rle").chmod(0o640)
    Path("links").mkdir()
    Path("links/old.rle").symlink_to("../r.rle")
    Path("links/new.rle").symlink_to("../new.rle")
    vivace.output("run links/old.rle -n 3 -o links/old.rle")
    assert vivace("run r.rle -n 0 -o links/new.rle", umask=0o077).returncode == 0
    assert vivace.json("run new.rle -n 0")["generation"] == 3
    assert all(path.is_symlink() for path in Path("links").iterdir())
    assert stat.S_IMODE(Path("r.rle").stat().st_mode) == 0o640
    assert stat.S_IMODE(Path("new.rle").stat().st_mode) == 0o600
    Path("loop.rle").symlink_to("loop.rle")
    assert "symbolic links" in vivace.refusal(1, "run r.rle -n 0 -o loop.rle")


def test_a_fifo_is_written_and_not_replaced(vivace):
    os.mkfifo("pipe.cells")
    with vivace.start("run r.rle -n 0 -o pipe.cells") as process:
        assert Path("pipe.cells").read_text() == ".OO\nOO\n.O\n"
        assert process.wait(60) == 0
    assert Path("pipe.cells").is_fifo()


def test_dev_stdout_appends_where_the_shell_does(vivace):
    Path("log").write_text("first\n")
    with Path("log").open("ab") as log:
        assert vivace("run r.rle -n 0 -o /dev/stdout", stdout=log).returncode == 0
    assert Path("log").read_text() == "first\n" + Path("r.rle").read_text()


def test_a_failed_save_leaves_the_old_file_whole(vivace):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))

    Path("old.cells").write_text("OOO\n")
    message = vivace.refusal(1, "soup 1000 -o old.cells", preexec_fn=limit_file_size)
    assert "old.cells: cannot write" in message
    message = vivace.refusal(1, "run - -n 0 -o old.cells", b"o1099511627776bo!")
    assert "too large for plaintext" in message
    assert Path("old.cells").read_text() == "OOO\n"
    assert names() == ["old.cells", "r.rle"]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_an_interrupted_save_leaves_the_old_file_whole(vivace, number, status):
    Path("old.lif.gz").write_text("OOO\n")
    with vivace.start("soup 16384 -o old.lif.gz") as process:
        while len(names()) == 2 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(60) == status
    assert Path("old.lif.gz").read_text() == "OOO\n"
    assert names() == ["old.lif.gz", "r.rle"]
