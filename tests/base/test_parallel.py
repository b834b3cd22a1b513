import threading

import pytest

from tui_regress.base import parallel
from tui_regress.base.background import Job
from tui_regress.base.parallel import at_most_threads, map_in_parallel
from tui_regress.base.progress import Cancelled, tick, watched_by

PATIENCE = 30


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "core_count", lambda: 2)
    monkeypatch.setattr("tui_regress.base.background.core_count", lambda: 2)
    threads_before = set(threading.enumerate())
    yield
    assert set(threading.enumerate()) <= threads_before


def threads_used():
    return set(map_in_parallel(lambda _: threading.current_thread(), range(50)))


def test_results_are_in_order_even_if_the_first_task_ends_last():
    last_is_done = threading.Event()

    def square(number):
        if number == 0:
            assert last_is_done.wait(PATIENCE)
        if number == 9:
            last_is_done.set()
        return number * number

    assert map_in_parallel(square, range(10)) == [number * number for number in range(10)]
    assert map_in_parallel(square, []) == []


@pytest.mark.parametrize("fails_on_caller", [True, False])
def test_an_error_on_either_thread_stops_the_other_and_reaches_the_caller(fails_on_caller):
    caller = threading.current_thread()
    both_have_begun = threading.Barrier(2)
    failed = threading.Event()
    begun = []

    def work(number):
        begun.append(number)
        both_have_begun.wait(PATIENCE)
        if (threading.current_thread() is caller) == fails_on_caller:
            failed.set()
            raise KeyError(number)
        failed.wait(PATIENCE)
        while fails_on_caller:
            tick(0.0)
        for thread in threading.enumerate():
            if thread is not caller and thread.name == caller.name:
                thread.join(PATIENCE)

    with pytest.raises(KeyError):
        map_in_parallel(work, range(100))
    assert sorted(begun) == [0, 1]


def test_the_caller_can_be_cancelled_while_it_waits_for_a_helpers_long_task():
    caller = threading.current_thread()
    both_have_begun = threading.Barrier(2)
    caller_is_done = threading.Event()

    def work(_):
        both_have_begun.wait(PATIENCE)
        while threading.current_thread() is not caller:
            tick(0.0)
        caller_is_done.set()

    def cancel(_):
        assert threading.current_thread() is caller
        if caller_is_done.is_set():
            raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        map_in_parallel(work, range(2))


def test_a_limit_a_task_within_a_task_and_a_background_job_each_keep_to_one_of_two_cores():
    with at_most_threads(1):
        assert threads_used() == {threading.current_thread()}
    assert [len(threads) for threads in map_in_parallel(lambda _: threads_used(), range(4))] == [1] * 4
    job = Job(threads_used)
    job.run()
    assert job.result() == {threading.current_thread()}


def test_the_work_is_done_even_if_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert map_in_parallel(abs, [-1, -2, -3]) == [1, 2, 3]
