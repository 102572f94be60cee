import pytest

import lmexplorer
from tests.helpers import corpus_of, random_text, trained


def test_each_point_is_the_model_that_so_many_merges_give():
    corpus = corpus_of(random_text(1, sentences=80), tokens="words", dev=0.2)
    result = lmexplorer.sweep(corpus, "witten-bell", "merges", [0, 3, 20], order=2)
    expected = []
    for merges in (0, 3, 20):
        pieces = corpus.read_as(corpus.text.reading.replace(tokens="subwords", merges=merges))
        expected.append(trained(pieces, "witten-bell", order=2).score(corpus.dev).bits_per_character)
    assert result.column("Dev") == pytest.approx(expected)
    assert result.best.score(corpus.dev).bits_per_character == pytest.approx(min(expected))
    plot = lmexplorer.plot.sweep(result)
    assert (plot.y.label, plot.series[0].y) == ("Bits per character", pytest.approx(expected))
