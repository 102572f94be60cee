from collections import Counter

import numpy as np
import pytest

from lmexplorer.models.sampling import Sampling, reshape, sample
from lmexplorer.topics.next_word.copying import copied
from tests.helpers import TOY, corpus_of, trained

P = np.array([0, 0.1, 0, 0.5, 0.4])


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (Sampling(), P),
        (Sampling(temperature=0.5), np.array([0, 1, 0, 25, 16]) / 42),
        (Sampling(top_k=1), [0, 0, 0, 1, 0]),
        (Sampling(top_p=0.6), np.array([0, 0, 0, 5, 4]) / 9),
    ],
)
def test_reshaping(sampling, expected):
    assert reshape(P, sampling) == pytest.approx(expected)


def test_sentences_come_as_often_as_the_model_says():
    model = trained(corpus_of(TOY), "mle", order=2)
    sentences = sample(model, np.zeros(0, np.int32), Sampling(sentences=1500))
    counts = Counter(" ".join(model.vocabulary.decode(sentence)) for sentence in sentences)
    assert counts["red hen runs </s>"] / 1500 == pytest.approx(1 / 3, abs=0.04)
    assert counts["red fox sleeps </s>"] / 1500 == pytest.approx(1 / 6, abs=0.04)
    assert sample(model, np.zeros(0, np.int32), Sampling(sentences=9)) == sentences[:9]


def test_only_long_enough_stretches_count_as_copied():
    marks = copied([[9, 3, 4, 5, 9, 4, 5], [3]], np.array([3, 4, 5, 6, 1]), 3)
    assert [mark.tolist() for mark in marks] == [[0, 1, 1, 1, 0, 0, 0], [0]]
