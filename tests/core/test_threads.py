import pytest

from lmexplorer.core.threads import do_in_parallel, in_parallel


def test_parallel_results_keep_their_order():
    assert list(in_parallel(abs, range(-30, 0))) == list(range(30, 0, -1))


@pytest.mark.parametrize("items", [0, 1, 2, 500])
def test_shared_work_is_done_once(items):
    done = []
    do_in_parallel(done.append, range(items))
    assert sorted(done) == list(range(items))


@pytest.mark.parametrize("bad", range(4))
def test_an_error_in_either_thread_is_raised(bad):
    with pytest.raises(ZeroDivisionError):
        do_in_parallel(lambda n: 1 / (n - bad), range(4))
