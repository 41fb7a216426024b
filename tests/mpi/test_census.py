import json
import signal
import time

import pytest


def results(done):
    found = json.loads(done.output)
    del found["seconds"]
    return found


@pytest.mark.parametrize(
    ("ranks", "options"),
    [
        (1, "--soups 700"),
        (2, "--soups 1501 --first 99 --seed k_test --symmetry D2_+1"),
        (3, "--soups 500 -r B36/S23 --max-generations 900"),
        (4, "--soups 3"),
    ],
)
def test_a_census_equals_that_of_one_process(job, ranks, options):
    one, many = (job(n, f"census {options} --json").finish() for n in (0, ranks))
    assert results(many) == results(one)
    assert results(one)["objects"]


def soups_in(job, checkpoint):
    return results(job(0, f"census --soups 0 --json --checkpoint {checkpoint}").finish())["soups"]


def test_a_stopped_or_killed_census_loses_and_repeats_no_soup(job):
    soups = 100_000
    line = f"census --soups {soups} --json"
    stopped = job(3, f"{line} --checkpoint kept")
    stopped.await_versions("kept", 1)
    time.sleep(0.3)  # into the ranges
    stopped.process.send_signal(signal.SIGUSR1)
    counted = results(stopped.finish(130))["soups"]
    assert soups_in(job, "kept") == counted

    killed = job(4, f"{line} --checkpoint kept --checkpoint-every 0.01")
    killed.await_versions("kept", 3)
    killed.signal_ranks(signal.SIGKILL)
    killed.finish(None)
    assert counted < soups_in(job, "kept") < soups

    assert results(job(2, f"{line} --checkpoint kept").finish()) == results(job(0, line).finish())


def test_failures_on_all_ranks_give_one_message(job):
    (message,) = job(3, "census --soups 1000 --memory 200K").finish(1).errors.splitlines()
    assert "out of memory" in message
