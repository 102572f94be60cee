"""Telling from its n-grams whether a model that keeps no record of its training has learned a text."""

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.ngram.lookup import Lookup, LookupBatch
from lmexplorer.text.text import END

_FEWEST_CASES = 30
_RIGHT_IF_LEARNED = 0.9
_LISTED_IF_LEARNED = 0.5


def lists_ngrams_of(model: Model, ids: Ints) -> bool:
    """Whether an ARPA model, or the like, was made from most of this text.

    Where a model lists only one token after a history, a text that it has learned always goes on with that
    token. A new text often does not, however large the model is. Pruning leaves no such trace.
    """
    if model.members:
        return any(lists_ngrams_of(member, ids) for member in model.members)
    if model.training.seen or not isinstance(model, HasNgrams):
        return False
    tallies = [np.zeros(3, int)]

    def tally(batch: LookupBatch) -> None:
        if batch.n == model.order:
            match = batch.match
            one_follower = (match.sizes == 1)[match.history]
            flags = one_follower, match.seen & one_follower, match.seen[batch.pair]
            tallies.append(np.array([np.count_nonzero(each) for each in flags]))

    Lookup(model.trie, model.vocabulary, np.asarray(ids), keep=False).visit(model.order, tally)
    cases, right, listed = np.sum(tallies, axis=0)
    # The first tokens of a sentence have no n-gram of the highest order.
    ngrams = len(ids) - np.count_nonzero(ids == END) * max(model.order - 2, 0)
    is_mostly_listed = listed >= _LISTED_IF_LEARNED * ngrams
    return bool(cases >= _FEWEST_CASES and right >= _RIGHT_IF_LEARNED * cases and is_mostly_listed)
