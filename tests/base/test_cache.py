import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.states import from_columns, from_sample
from tui_regress.base.background import Background, if_ready
from tui_regress.base.cache import LARGE_CELL_COUNT, Cache, cached
from tui_regress.regression.results import coefficient_table


def test_the_least_recently_used_result_goes_first():
    computed = []

    @cached(keep=2)
    def double(number):
        computed.append(number)
        return 2 * number

    assert [double(number) for number in (1, 2, 1, 3, 1, 2)] == [2, 4, 2, 6, 2, 4]
    assert computed == [1, 2, 3, 2]


def test_threads_that_share_a_cache_get_one_model(result_cache):
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    doc = from_columns("y ~ x", x=x, y=y).doc
    together = threading.Barrier(4)

    def read_often(_):
        together.wait()
        with result_cache.in_use():
            return [doc.model for _ in range(300)]

    with ThreadPoolExecutor(4) as pool:
        models = [model for some in pool.map(read_often, range(4)) for model in some]
    assert len({id(model) for model in models}) == 1


def test_a_cache_frees_its_results_with_itself():
    cache = Cache()
    with cache.in_use():
        state = from_sample("cars")
        table = weakref.ref(state.request.table)
        assert state.model.fit.n == 50
    del state
    assert table() is not None
    del cache
    assert table() is None


def test_a_model_fitted_again_equals_the_first(result_cache):
    doc = from_sample("duncan").doc
    first = doc.model
    results = coefficient_table(first)[1]
    result_cache.clear()
    assert doc.model is not first and doc.model == first
    assert coefficient_table(doc.model)[1] == results


def test_a_result_that_made_do_without_pending_work_is_not_remembered():
    may_finish = threading.Event()
    has_finished = threading.Event()

    @cached(keep=1, cells=lambda _: LARGE_CELL_COUNT + 1)
    def slow(number):
        may_finish.wait()
        return number

    @cached(keep=1)
    def described(number):
        return if_ready(lambda: slow(number)) or "pending"

    with Cache().in_use(), Background(has_finished.set).in_use():
        meanwhile = described(7)
        may_finish.set()
        has_finished.wait()
        assert (meanwhile, described(7)) == ("pending", 7)
