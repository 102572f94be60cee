import numpy as np
import pytest

from lmexplorer.topics.information import entropy
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.next_word.forecast import forecasts
from tests.helpers import TOY, corpus_of, trained


def test_entropy():
    assert entropy(np.array([1 / 2, 1 / 8, 1 / 8, 1 / 4, 0])) == 1.75


def test_models_with_different_words_stand_side_by_side():
    mle = trained(corpus_of(TOY), "mle", order=2)
    other = trained(corpus_of("red owl\nred fox\nred fox\nred fox"), "mle", order=2)
    words, (first, second) = forecasts(
        [NamedModel("a", 0, mle), NamedModel("b", 1, other)], "red", top=1, sought=["owl"]
    )
    assert words == ["fox", "owl"]
    assert first.probabilities == pytest.approx([1 / 2, np.nan], nan_ok=True)
    assert (first.entropy, first.tail) == (1, 1 / 2)
    assert (second.probabilities.tolist(), second.ranks, second.tail) == ([3 / 4, 1 / 4], [1, 2], 0)
