import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmexplorer.core.errors import UserError
from lmexplorer.topics.information import (
    CodingCosts,
    Distributions,
    code_lengths,
    dragged,
    huffman,
)

weights = st.lists(st.integers(1, 50), min_size=2, max_size=5).map(lambda w: np.array(w) / sum(w))


@given(weights)
def test_no_prefix_code_is_shorter_than_huffmans(p):
    assert not any(a.startswith(b) for a, b in itertools.permutations(huffman(p), 2))
    possible = np.array(list(itertools.product(range(1, len(p)), repeat=len(p))))
    possible = possible[(0.5**possible).sum(1) <= 1]  # Kraft's inequality
    assert p @ code_lengths(p) == pytest.approx((possible @ p).min())


@given(weights, st.floats(-1, 2))
def test_a_drag_sets_one_bar_and_keeps_the_others_in_proportion(p, height):
    after = Distributions.parse(dragged(p, 0, height), "")
    assert not after.notices
    assert after.p[0] == pytest.approx(np.clip(height, 0, 1), abs=0.003)
    assert after.p[1:] == pytest.approx(p[1:] / p[1:].sum() * (1 - after.p[0]), abs=0.0011)


@pytest.mark.parametrize("typed", ["1/4 3/4", "1 / 4, 3 / 4", ".25,0.75", "0,25; 0,75", "1 3", "1/4,3/4"])
def test_ways_to_type_a_distribution(typed):
    assert Distributions.parse(typed, "").p.tolist() == [0.25, 0.75]


@pytest.mark.parametrize("typed", ["", "0 0", "1/0", "-1 2", "half", "1e999999999", "1 " * 40])
def test_what_is_no_distribution(typed):
    with pytest.raises(UserError):
        Distributions.parse(typed, "")


def test_a_model_that_rules_out_what_happens_pays_without_limit():
    pair = Distributions.parse("1/2 1/2", "1", names="राम sita")
    message = pair.encode("sita राम")
    costs = CodingCosts.of(pair.m, pair.p, message)
    assert message == [1, 0]
    assert (costs.entropy, costs.divergence, costs.message_length) == (0, math.inf, math.inf)
