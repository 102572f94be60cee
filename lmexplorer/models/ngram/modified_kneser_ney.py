"""Modified Kneser-Ney."""

import numpy as np

from lmexplorer.models.ngram.smoother import Smoother


class ModifiedKneserNey(Smoother):
    name = "modified-kneser-ney"
    title = "Modified Kneser-Ney"
    summary = "Kneser-Ney with separate discounts for n-grams seen once, twice and more often."

    def counts(self, n):
        return self.trie[n].counts if n == self.order else self.trie[n].continuations

    def formula(self, at, lower):
        d1, d2, d3 = (at.named(d, "D", r) for d, r in zip(self.parameters[at.n - 1], ("1", "2", "3+")))
        freed = d1 * at.types_seen(1) + d2 * at.types_seen(2) + d3 * at.types_seen(3, or_more=True)
        gamma = at.define(freed / at.total, "γ")
        return (at.count - at.by_count(0, d1, d2, d3)) / at.total + gamma * lower

    def learn(self, monitor):
        found = []
        for n in range(1, self.order + 1):
            N = [int(np.count_nonzero(self.counts(n) == r)) for r in range(5)]
            d = (
                [r - (r + 1) * N[1] / (N[1] + 2 * N[2]) * N[r + 1] / N[r] for r in (1, 2, 3)]
                if all(N[1:])
                else [0]
            )
            found.append(d if min(d) > 0 else [0.5, 1, 1.5])
        return found
