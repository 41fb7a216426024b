"""Each interruption comes from a Python thread, which can only run if the GIL is free."""

import faulthandler
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest
import vivace


@pytest.fixture(autouse=True)
def default_handler_and_no_hang(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.dump_traceback_later(120, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()
    signal.signal(signal.SIGINT, before)


def chaos():
    u = vivace.Universe("B34/S34:T512,512")
    u.randomize(u.grid)
    return u


def soon(number=signal.SIGINT):
    threading.Timer(0.1, os.kill, (os.getpid(), number)).start()


def fifo():
    os.mkfifo("pipe.rle")
    return "pipe.rle"


ENDLESS = {
    "advance": lambda u: u.advance(10**15),
    "evolve": lambda u: vivace.evolve(
        np.eye(32, dtype=bool) | np.zeros((1500, 1, 1), bool), 10**15
    ),
    "load": lambda u: vivace.load(fifo()),
    "save": lambda u: u.save(fifo()),
    "identify": lambda u: u.identify(max_generations=10**8, max_population=10**9),
    "census": lambda u: vivace.census(10**12),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c(name):
    u = chaos()
    with pytest.raises(KeyboardInterrupt):
        soon()
        ENDLESS[name](u)
    u.advance(3)
    assert u == chaos().advanced(u.generation)


def test_other_handlers_run_but_cannot_enter_the_universe():
    u = chaos()
    before = signal.signal(signal.SIGUSR1, lambda *_: (chaos().advance(5), u.clear()))
    with pytest.raises(RuntimeError, match="another call"):
        soon(signal.SIGUSR1)
        u.advance(10**15)
    signal.signal(signal.SIGUSR1, before)
    assert u.population > 0


def test_a_handler_that_raises_nothing():
    seen = []
    signal.signal(signal.SIGINT, lambda number, _: seen.append(number))
    with pytest.raises(vivace.CancelledError):
        soon()
        chaos().advance(10**15)
    assert seen == [signal.SIGINT]


def test_cancel_stops_only_a_call_in_progress():
    u = chaos()
    u.cancel()
    u.advance(1)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(u.advance, 10**15)
        while not wait([running], 0.01).done:
            u.cancel()
    assert isinstance(running.exception(), vivace.CancelledError)
    u.advance(1)


def test_threads_take_turns():
    u, v = chaos(), chaos()

    def work(index):
        u.advance(5)
        v.advance(5)
        return u == v if index % 2 else v == u

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(100)))
    assert u.generation == 500 and u == v == chaos().advanced(500)
