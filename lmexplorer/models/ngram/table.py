"""The back-off form of a model, as ARPA files hold it."""

from dataclasses import dataclass

from lmexplorer.core.arrays import Floats
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.trie import Trie


@dataclass(frozen=True, eq=False)
class BackoffTable:
    """P(w | h) is the probability of h w if that is listed, and otherwise α(h) P(w | shorter h)."""

    trie: Trie
    probabilities: dict[int, Floats]
    """By order n, for each row of `trie[n]`."""
    weights: dict[int, Floats]
    """By order n from 2, for each history of that order: each row of `trie[n - 1]`."""

    def formula(self, at: Evidence, lower: Value) -> Value:
        listed = at.named(at.of_ngram(self.probabilities[at.n]), "P", "listed", of="w|h")
        if at.n == 1:
            return listed
        return at.if_seen(listed, at.named(at.of_history(self.weights[at.n]), "α", of="h") * lower)
