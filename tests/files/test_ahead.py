import threading

import pytest

from tui_regress.files.ahead import map_ahead


def test_results_come_in_order_though_the_first_ends_last():
    second_is_done = threading.Event()

    def work(task):
        if task == 0:
            assert second_is_done.wait(10)
        second_is_done.set()
        return 2 * task

    assert list(map_ahead(work, range(9))) == list(range(0, 18, 2))


def test_an_error_in_the_tasks_or_the_work_comes_in_its_turn():
    for results in (map_ahead(abs, (6 // n for n in [3, 2, 0])), map_ahead(lambda n: 6 // n, [3, 2, 0, 1])):
        assert [next(results), next(results)] == [2, 3]
        with pytest.raises(ZeroDivisionError):
            next(results)


def test_the_work_is_done_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert list(map_ahead(abs, [-1, -2, -3, -4])) == [1, 2, 3, 4]
