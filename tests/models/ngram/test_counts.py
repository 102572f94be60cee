import pickle

import numpy as np
import pytest

from lmexplorer.models.ngram import counts, trie
from lmexplorer.models.ngram.counts import count, counts_of
from lmexplorer.models.ngram.sorting import search_ranges, sort_with_order
from lmexplorer.text.text import START
from tests.helpers import TOY, corpus_of, random_text
from tests.models.ngram.plain import Plain


def listed(counted, n):
    return [tuple(ids) for ids in counted.ngrams(n, np.arange(len(counted[n]))).tolist()]


@pytest.mark.parametrize("conventions", [{}, {"start": False}, {"end": False}, {"conventions": "nltk"}])
@pytest.mark.parametrize("block", [16, 1 << 15])
def test_counts_are_those_of_a_dictionary(monkeypatch, block, conventions):
    monkeypatch.setattr(counts, "_BLOCK", block)
    corpus = corpus_of(random_text(1, 150), min_count=6, **conventions)
    counted, plain = counts_of(corpus, 4), Plain(corpus, 4)
    for n in range(1, 5):
        ngrams = listed(counted, n)
        assert ngrams == sorted(ngrams)
        found = {ngram: c for ngram, c in zip(ngrams, counted[n].counts.tolist(), strict=True) if c}
        assert found == {ngram: c for ngram, c in plain.counts.items() if len(ngram) == n}
        if n < 4:
            assert counted[n].continuations.tolist() == [plain.count(ngram, True) for ngram in ngrams]


def test_links_between_orders(monkeypatch):
    monkeypatch.setattr(trie, "_BLOCK", 100)
    counted = counts_of(corpus_of(random_text(2)), 4)
    for n in (2, 3, 4):
        ngrams, shorter = listed(counted, n), listed(counted, n - 1)
        assert [shorter[row] for row in counted.histories(n)] == [ngram[:-1] for ngram in ngrams]
        assert [shorter[row] for row in counted.suffixes(n)] == [ngram[1:] for ngram in ngrams]
        assert [counted.row(ngram) for ngram in ngrams] == list(range(len(ngrams)))
        assert ngrams[counted.opening(n)] == [ngram for ngram in ngrams if ngram[0] == START]
        history = ngrams[len(ngrams) // 2][:-1]
        assert ngrams[counted.after(history)] == [ngram for ngram in ngrams if ngram[:-1] == history]
    assert counted.row([5, START]) == counted.row([5] * 5) == -1
    assert counted.find(2, np.array([-1, 5]), np.array([5, START])).tolist() == [-1, -1]


def test_one_count_serves_the_lower_orders():
    corpus = corpus_of(TOY)
    deep = counts_of(corpus, 4)
    assert counts_of(corpus, 2).levels == deep.levels[:2]
    assert counts_of(corpus, 5).order == 5


def test_counts_wider_than_a_byte():
    corpus = corpus_of("a b\n" * 300 + "c a b\n")
    counted = count(corpus.train, corpus.vocabulary, 3)
    a, b = corpus.vocabulary.ids("ab").tolist()
    assert counted[2].counts[counted.row([a, b])] == 301
    assert counted[2].continuations[[counted.row([a, b]), counted.row([START, a])]].tolist() == [2, 300]


def test_derived_arrays_are_not_pickled():
    counted = counts_of(corpus_of(random_text(3)), 3)
    before = len(pickle.dumps(counted))
    counted.suffixes(3)
    assert len(pickle.dumps(counted)) == before


@pytest.mark.parametrize("scale", [1, 1 << 58])
def test_sorting_with_and_without_spare_bits(scale):
    keys = np.random.default_rng(0).integers(0, 9, 50) * scale
    ordered, order = sort_with_order(keys.copy())
    assert order.tolist() == np.argsort(keys, kind="stable").tolist()
    assert ordered.tolist() == sorted(keys.tolist())


@pytest.mark.parametrize("longest", [1, 3, 700])
def test_many_binary_searches_at_once(longest):
    rng = np.random.default_rng(longest)
    ranges = [np.sort(rng.choice(1000, rng.integers(1, longest + 1), replace=False)) for _ in range(200)]
    sizes = np.array([len(each) for each in ranges])
    starts, places = np.cumsum(sizes) - sizes, rng.integers(0, sizes)
    values = np.concatenate(ranges)
    assert (search_ranges(values, starts, sizes, values[starts + places]) == starts + places).all()
