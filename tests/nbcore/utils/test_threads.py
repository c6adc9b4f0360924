from threadpoolctl import threadpool_info, threadpool_limits

from nbcore.utils.threads import one_thread


def threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_the_limit_lasts_until_the_last_of_overlapping_callers_leaves():
    with threadpool_limits(2):
        before, first, second = threads(), one_thread(), one_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        during = threads()
        second.__exit__(None, None, None)
        assert set(during) <= {1}
        assert threads() == before
