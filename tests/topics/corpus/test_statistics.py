import pytest

from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.tokenize import tokenize
from lmexplorer.topics.corpus.statistics import PartSize, growth, sizes, zipf
from tests.helpers import TOY, corpus_of


@pytest.fixture
def corpus():
    test = tokenize("red owl runs\nred hen runs\nred hen runs\nred fox", Reading())
    return Corpus.build("toy", tokenize(TOY, Reading()), Split(min_count=2), test=test)


def test_sizes(corpus):
    assert sizes(corpus) == [PartSize("train", 3, 12, 6, 3), PartSize("test", 4, 15, 5, 3)]
    assert sizes(corpus)[1].unknown_rate == 3 / 15


def test_zipf_finds_the_exponent():
    curve = zipf(corpus_of(" ".join(f"w{rank} " * (60 // rank) for rank in range(1, 7)), min_count=11))
    assert curve.counts.tolist() == [60, 30, 20, 15, 12, 10]
    assert curve.words[-1] == "w6"
    assert curve.exponent == pytest.approx(1)
    assert curve.fitted == pytest.approx(curve.counts)


def test_growth(corpus):
    assert growth(corpus).types.tolist() == [1, 2, 3, 4, 4, 5, 5, 6, 6]
    all_new = growth(corpus_of(" ".join(map(str, range(5000)))))
    assert (all_new.tokens[-1], all_new.exponent) == (5000, pytest.approx(1))
    assert len(all_new.tokens) <= 400
