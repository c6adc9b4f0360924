"""Runs take turns, and none can keep the others waiting for good."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event
from time import sleep

import pytest

from nblab.web.run_queue import Turns

PATIENCE = 30  # seconds


def test_runs_that_come_together_do_not_overlap():
    turns = Turns(longest=PATIENCE)
    log = []

    def run(_):
        with turns.turn():
            log.append("in")
            sleep(0.002)
            log.append("out")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(24)))
    assert log == ["in", "out"] * 24


def test_a_slow_run_goes_on_beside_the_next():
    turns = Turns(longest=0.01)
    next_has_run = Event()

    def next_run():
        with turns.turn():
            next_has_run.set()

    with ThreadPoolExecutor(1) as pool, turns.turn():
        pool.submit(next_run)
        assert next_has_run.wait(PATIENCE)


def test_a_run_that_is_stopped_gives_up_its_turn():
    turns = Turns(longest=10 * PATIENCE)
    with pytest.raises(KeyboardInterrupt), turns.turn():
        raise KeyboardInterrupt

    def next_run():
        with turns.turn():
            return "ran"

    assert ThreadPoolExecutor(1).submit(next_run).result(PATIENCE) == "ran"
