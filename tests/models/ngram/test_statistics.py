import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.models.ngram.counts_of_counts import CountsOfCounts, counts_of_counts
from lmexplorer.models.ngram.statistics import adjusted_counts, counts_after, has_counts
from tests.helpers import SAM, corpus_of, random_text, trained
from tests.models.ngram.plain import NAMES, Plain


def test_counts_after_a_history():
    model = trained(corpus_of(SAM, conventions="textbook"), "add-lambda", order=2)
    am, sam, eggs = model.vocabulary.ids(["am", "Sam", "eggs"]).tolist()
    assert counts_after(model.trie, [am])[[sam, eggs]].tolist() == [2, 0]
    assert not counts_after(model.trie, [1]).any()


@pytest.mark.parametrize("order", [1, 3])
@pytest.mark.parametrize("name", NAMES)
def test_adjusted_counts_are_mean_effective_counts(name, order):
    corpus = corpus_of(random_text(1, 40, 12))
    model, plain, classes = trained(corpus, name, order=order), Plain(corpus, order), [[] for _ in range(99)]
    for history in {ngram[:-1] for ngram in plain.counts if len(ngram) == order}:
        effective = model.distribution_after(history) * plain.after(history).total()
        for word in plain.words:
            classes[plain.after(history)[word]].append(effective[word])
    expected = [np.mean(members) if members else np.nan for members in classes[:10]]
    assert adjusted_counts(model) == pytest.approx(expected, nan_ok=True)
    assert counts_of_counts(model.trie, order, model.vocabulary).unseen == len(classes[0])


def test_the_line_through_a_power_law():
    r = np.arange(1, 7)
    fit = CountsOfCounts(r, 3600 // r**2, unseen=100)
    assert fit.line == pytest.approx((-2, np.log(3600)))
    assert fit.adjusted_unseen == 36
    assert fit.adjusted(r) / fit.scale == pytest.approx(r**2 / (r + 1))


def test_a_pruned_model_has_no_counts():
    model = trained(corpus_of(SAM), "katz", prune=1)
    assert not has_counts(model)
    for ask in (lambda: adjusted_counts(model), lambda: counts_after(model.trie, [3])):
        with pytest.raises(UserError, match="keeps no counts"):
            ask()


def test_good_turing_takes_counts_in_the_billions():
    r = np.array([1, 2, 3, 5 * 10**9])
    fit = CountsOfCounts(r, np.array([40, 10, 3, 1]), 100)
    assert fit.line is None  # so the slope is −2
    assert fit.adjusted(r)[-1] / fit.scale == pytest.approx((r[-1] + 1) * (1 + 1 / r[-1]) ** -2, rel=1e-12)
    assert fit.adjusted(r) @ fit.types + 100 * fit.adjusted_unseen == pytest.approx(r @ fit.types, rel=1e-12)
