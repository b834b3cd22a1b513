"""Each `Result` of the Python API owns its cache."""

import contextvars
import gc
import pickle
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from tui_regress import InputError, fit
from tui_regress.base.cache import Cache
from tui_regress.regression import fitting
from tui_regress.report.kinds import REPORTS


def columns(row_count):
    x, z, noise = np.random.default_rng(0).normal(size=(3, row_count))
    return {"x": x, "z": z, "y": x + noise}


def everything_from(result):
    return [*(result.report(kind) for kind in REPORTS), result.rows()["cooks_distance"].tobytes()]


def test_discarded_results_hold_no_memory():
    data = columns(20_000)
    everything_from(fit(data, "y ~ x"))  # so that every import is done
    tracemalloc.start()
    try:
        for excluded in range(1, 4):
            everything_from(fit(data, "y ~ x + z", exclude=[excluded]))
        gc.collect()
        arrays = tracemalloc.take_snapshot().filter_traces([tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)])
    finally:
        tracemalloc.stop()
    assert sum(trace.size for trace in arrays.traces) < data["x"].nbytes / 4


def test_threads_that_share_a_result_agree():
    data = columns(2000)
    wanted = everything_from(fit(data, "y ~ x + z", robust=True))
    shared = fit(data, "y ~ x + z", robust=True)
    with ThreadPoolExecutor(8) as threads:
        assert all(found == wanted for found in threads.map(everything_from, [shared] * 16))


def test_every_method_uses_the_cache_of_its_result(monkeypatch):
    result = fit(columns(50), "y ~ x")
    caches = set()
    find = Cache.find

    def recording_find(cache, function, arguments):
        caches.add(cache)
        return find(cache, function, arguments)

    monkeypatch.setattr(Cache, "find", recording_find)
    everything_from(result)
    contextvars.Context().run(everything_from, result)
    assert caches == {result._cache}


def test_a_request_that_is_checked_by_fitting_is_fitted_once(monkeypatch):
    prepare = Mock(wraps=fitting.prepare)
    monkeypatch.setattr(fitting, "prepare", prepare)
    everything_from(fit(columns(50), "y ~ x", weights="exp(z)", errors="newey-west"))
    assert prepare.call_count == 1


def test_a_result_can_be_pickled():
    result = fit(columns(50), "y ~ x + z")
    assert everything_from(pickle.loads(pickle.dumps(result))) == everything_from(result)


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_blas_keeps_to_one_thread_until_the_last_of_several_fits_ends():
    if not blas_threads():
        pytest.skip("this linear algebra library has no setting for its threads")
    data = {"x": [1.0, 2, 3, 5], "y": [2.0, 1, 4, 3]}
    seen = []

    def rows():
        """`fit` reads these while it holds the limit."""
        other = threading.Thread(target=fit, args=[data])
        other.start()
        other.join()
        seen.append(blas_threads())
        yield 9

    with threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        with pytest.raises(InputError, match="no row 9"):
            fit(data, exclude=rows())
        assert seen == [{1}]
        assert blas_threads() == before
