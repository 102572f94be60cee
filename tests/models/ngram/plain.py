"""Every smoother again, slowly, with dictionaries and nothing from the code under test."""

import math
import statistics
from collections import Counter, defaultdict
from functools import cache

from lmexplorer.text.text import END, START


def sentences(ids, conventions):
    """Each sentence with the symbols that the conventions put round it."""
    found, words = [], []
    for token in ids.tolist():
        if token == END:
            found.append((START,) * conventions.start + tuple(words) + (END,) * conventions.end)
            words = []
        else:
            words.append(token)
    return found


class Plain:
    def __init__(self, corpus, order):
        self.order, self.conventions = order, corpus.vocabulary.conventions
        self.words = [w for w, predicted in enumerate(corpus.vocabulary.predicted) if predicted]
        self.V = len(self.words)
        self.counts, self.before = Counter(), defaultdict(set)
        for sentence in sentences(corpus.train, self.conventions):
            for i in range(len(sentence)):
                for j in range(i + 1, min(i + order, len(sentence)) + 1):
                    if sentence[j - 1] in self.words:
                        self.counts[sentence[i:j]] += 1
                        self.before[sentence[i:j]].add(sentence[i - 1] if i else None)
        for name in ("after", "having", "katz", "turing_counts", "estimates"):
            setattr(self, name, cache(getattr(self, name)))

    def queries(self, ids):
        """(history, word) for each scored token."""
        for sentence in sentences(ids, self.conventions):
            for i in range(self.conventions.start, len(sentence)):
                yield sentence[max(i - self.order + 1, 0) : i], sentence[i]

    def count(self, ngram, continuation):
        if continuation and len(ngram) < self.order and (len(ngram) == 1 or ngram[0] != START):
            return len(self.before.get(ngram, ())) if ngram != (START,) else 0
        return self.counts[ngram]

    def after(self, h, continuation=False):
        return Counter({w: c for w in self.words if (c := self.count((*h, w), continuation))})

    def having(self, n, continuation=False):
        return Counter(self.count(ngram, continuation) for ngram in self.counts if len(ngram) == n)

    def lower(self, method, h, w, *parameters):
        return method(h[1:], w, *parameters) if h else 1 / self.V

    def mle(self, h, w):
        c = self.after(h)
        return c[w] / c.total() if c else self.mle(h[1:], w)

    def add_lambda(self, h, w, added):
        return (self.after(h)[w] + added) / (self.after(h).total() + added * self.V)

    def witten_bell(self, h, w):
        c, lower = self.after(h), self.lower(self.witten_bell, h, w)
        return (c[w] + len(c) * lower) / (c.total() + len(c)) if c else lower

    def stupid(self, h, w, alpha):
        c = self.after(h)
        return c[w] / c.total() if c[w] else alpha * self.lower(self.stupid, h, w, alpha)

    def interpolation(self, h, w, weights):
        terms = [(weights[-1], 1 / self.V)]
        for k in range(len(h) + 1):
            if c := self.after(h[len(h) - k :]):
                terms.append((weights[-2 - k], c[w] / c.total()))
        return sum(weight * p for weight, p in terms) / sum(weight for weight, _ in terms)

    def estimates(self, n, continuation, modified):
        N = self.having(n, continuation)
        if not modified:
            return [N[1] / (N[1] + 2 * N[2]) if N[1] and N[2] else 0.75] * 3
        if N[1] and N[2] and N[3]:
            D = [r - (r + 1) * N[1] / (N[1] + 2 * N[2]) * N[r + 1] / N[r] for r in (1, 2, 3)]
            if min(D) > 0:
                return D
        return [0.5, 1, 1.5]

    def discounted(self, h, w, continuation, modified):
        c, lower = self.after(h, continuation), self.lower(self.discounted, h, w, continuation, modified)
        if not c:
            return lower
        D = [0, *self.estimates(len(h) + 1, continuation, modified)]
        return (c[w] - D[min(c[w], 3)] + sum(D[min(r, 3)] for r in c.values()) * lower) / c.total()

    def katz_ratios(self, n):
        N = self.having(n)
        for k in (5, 4, 3, 2):
            if all(N[r] for r in range(1, k + 1)) and (A := (k + 1) * N[k + 1] / N[1]) < 1:
                d = {r: ((r + 1) * N[r + 1] / (r * N[r]) - A) / (1 - A) for r in range(1, k + 1)}
                if all(0 < ratio < 1 for ratio in d.values()):
                    return d
        return {r: (r - 0.5) / r for r in range(1, 6)}

    def katz(self, h, w):
        c, d = self.after(h), self.katz_ratios(len(h) + 1)
        if not c:
            return self.katz(h[1:], w)
        if len(c) == self.V:
            return c[w] / c.total()
        total = c.total() + all(r not in d for r in c.values())
        seen = {v: d.get(r, 1) * r / total for v, r in c.items()}
        if w in seen:
            return seen[w]
        unseen = sum(self.lower(self.katz, h, v) for v in self.words if v not in seen)
        return (1 - sum(seen.values())) * self.lower(self.katz, h, w) / unseen

    def turing_counts(self, n):
        """Gale and Sampson's steps, one by one."""
        N = self.having(n)
        rs, tokens = sorted(N), sum(r * types for r, types in N.items())
        N0 = len({ngram[:-1] for ngram in self.counts if len(ngram) == n}) * self.V - N.total()
        slope = 0
        if len(rs) >= 3 and (N[1] or not N0):
            gaps = zip([0, *rs[:-1]], rs, [*rs[1:], 2 * rs[-1] - rs[-2]], strict=True)
            log_z = [math.log(2 * N[r] / (t - q)) for q, r, t in gaps]
            slope = statistics.linear_regression([math.log(r) for r in rs], log_z).slope
        on_line, slope = (False, slope) if slope < -1 else (True, -2)
        on_line, star = on_line or not N[1], {}
        for r in rs:
            y, x = r * (1 + 1 / r) ** (slope + 1), (r + 1) * N[r + 1] / N[r]
            variance = (r + 1) ** 2 * N[r + 1] / N[r] ** 2 * (1 + N[r + 1] / N[r])
            on_line = on_line or not N[r + 1] or abs(x - y) <= 1.96 * math.sqrt(variance)
            star[r] = y if on_line else x
        unseen = 0 if not N0 else N[1] if 0 < N[1] < tokens else tokens * N.total() / (tokens + N.total())
        scale = (tokens - unseen) / sum(N[r] * star[r] for r in rs)
        return {r: scale * star[r] for r in rs} | {0: unseen / (N0 or 1)}

    def good_turing(self, h, w):
        if not (c := self.after(h)):
            return 1 / self.V
        star = self.turing_counts(len(h) + 1)
        return star[c[w]] / sum(star[c[v]] for v in self.words)


def method(name, order):
    """The settings to train with, and the plain formula that must agree."""
    weights = [k / 20 for k in range(order + 1, 0, -1)]
    return {
        "mle": ({}, Plain.mle),
        "add-lambda": ({"lambda": 0.1}, lambda plain, h, w: plain.add_lambda(h, w, 0.1)),
        "witten-bell": ({}, Plain.witten_bell),
        "good-turing": ({}, Plain.good_turing),
        "katz": ({}, Plain.katz),
        "interpolation": ({"weights": weights}, lambda plain, h, w: plain.interpolation(h, w, weights)),
        "absolute": ({}, lambda plain, h, w: plain.discounted(h, w, False, False)),
        "kneser-ney": ({}, lambda plain, h, w: plain.discounted(h, w, True, False)),
        "modified-kneser-ney": ({}, lambda plain, h, w: plain.discounted(h, w, True, True)),
        "stupid-backoff": ({}, lambda plain, h, w: plain.stupid(h, w, 0.4)),
    }[name]


NAMES = [
    *("mle", "add-lambda", "witten-bell", "good-turing", "katz", "interpolation", "absolute"),
    *("kneser-ney", "modified-kneser-ney", "stupid-backoff"),
]
NORMALISED = NAMES[:-1]
