import numpy as np
import pytest

from lmexplorer.models.ngram.range_sums import Places, RangeSums


@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 1000])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_running_counts_are_those_of_plain_sums(length, dtype):
    counts = np.minimum(np.random.default_rng(length).zipf(1.5, length), 255).astype(dtype)
    sums, places, plain = RangeSums.of(counts), Places(np.arange(length + 1)), counts.tolist()
    for times in (1, 2, 3, 7):
        expected = [sum(count >= times for count in plain[:row]) for row in range(length + 1)]
        assert sums.at_least(times, places).tolist() == expected
    beyond_two = [sum(max(count - 2, 0) for count in plain[:row]) for row in range(length + 1)]
    assert sums.excess(sums.at_least(3, places)).tolist() == beyond_two
