"""Katz back-off (1987), with Good-Turing discounts on small counts."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import setting
from lmexplorer.core.store import Record
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.text.text import look_up

_ONE_EACH = np.array([0.0, 1.0])


@dataclass(frozen=True)
class KatzSettings(NgramSettings):
    threshold: int = setting(5, "Counts above this are trusted, and not discounted.", low=2, high=20)


class Katz(Smoother[KatzSettings]):
    """`parameters` holds for each order the ratios dᵣ, and for each history its `cover`.

    α(h) = (1 − Σ P(w | h)) / (1 − Σ P(w | shorter h)), over the words w seen after h.
    The cover is the second sum.
    """

    name = "katz"
    title = "Katz back-off"
    summary = "Discounts small counts by Good-Turing, and turns to a shorter history only for unseen words."
    settings_type = KatzSettings

    def formula(self, at: Evidence, lower: Value) -> Value:
        ratio, kept = self._discounting(at)
        kept = at.named(kept, "ΣP", "seen", of="h")
        covered = at.named(at.of_history(self.parameters[at.n - 1]["cover"]), "ΣP′", "seen", of="h")
        remark = "What the words seen here leave over, out of what they leave after the shorter history."
        alpha = at.define((1 - kept) / (1 - covered), "α", remark=remark)
        return at.if_seen(at.named(ratio, "d", of="hw") * at.count / at.total, alpha * lower)

    def _discounting(self, at: Evidence) -> tuple[Value, Value]:
        """The ratio for each pair, and the probability that the words seen after its history keep."""
        ratios = self.parameters[at.n - 1]["ratios"]
        # After a common history, single precision would round what is kept up to 1, and leave nothing over.
        total = np.asarray(at.whole_total, np.float64)
        freed = at.sum_by_count(np.arange(len(ratios)) * (1 - ratios))
        # If every count is trusted, one imaginary token makes room. If every word was seen, none is needed.
        needs_room = at.sum_by_count(_ONE_EACH) < self.vocabulary.size
        undiscounted = np.where(needs_room, total / (total + 1), 1.0)
        discounted = needs_room & (freed > 0)
        ratio = np.where(discounted, ratios.take(at.whole_count, mode="clip"), undiscounted)
        return ratio, np.where(discounted, 1 - freed / total, undiscounted)

    def learn(self, monitor: Monitor) -> list[Record]:
        self.parameters, lowered, failed = [], [], []
        threshold, size = self.settings.threshold, self.vocabulary.size
        for n in range(1, self.order + 1):
            monitor.progress((n - 1) / self.order, "Working out back-off weights")
            counts = np.asarray(self.counts(n))
            having = np.array([np.count_nonzero(counts == r) for r in range(threshold + 2)])
            usable = (d for k in range(threshold, 1, -1) if (d := _ratios(having[: k + 2])) is not None)
            ratios = next(usable, None)
            matters = n > 1 or np.count_nonzero(counts) < size  # unigrams that leave no word unseen keep all
            if ratios is None:
                ratios = np.r_[1, 1 - 0.5 / np.arange(1, threshold + 1), 1]
                if matters:
                    failed.append(n)
            elif matters and len(ratios) < len(having):
                lowered.append(n)
            self.parameters.append({"ratios": ratios, "cover": self._cover(n)})
        self.announce_fallback(monitor, lowered, "a lower threshold is used")
        self.announce_fallback(monitor, failed, f"counts up to {threshold} are discounted by 0.5")
        return list(self.parameters)

    def _cover(self, n: int) -> Floats:
        """For each history, the probability that its followers have after the shorter history."""
        size, level = self.vocabulary.size, self.trie[n]
        if n == 1:
            seen = np.count_nonzero(np.asarray(level.counts))
            return np.array([seen / size if seen < size else 0.0])
        if level.derived.get("katz threshold") != self.settings.threshold:
            # A seen n-gram's suffix was seen too, so its probability needs nothing from further down.
            below = self._unigrams if n == 2 else self.tabulate_order(n - 1, 0.0)[0]
            cover = self.trie.sum_by_history(n, look_up(below, self.trie.suffixes(n)))
            cover[np.diff(level.starts) == size] = 0  # no word is left to back off for: avoid 0/0
            level.derived |= {"katz threshold": self.settings.threshold, "katz cover": cover}
        return np.asarray(level.derived["katz cover"])


def _ratios(having: Floats) -> Floats | None:
    """d₀ to dₖ₊₁ from the counts of counts N₀ to Nₖ₊₁, or None unless each is a true discount.

    dᵣ = (r*/r − s) / (1 − s), where r* is Good-Turing's count and s = (k + 1) Nₖ₊₁ / N₁.
    """
    k = len(having) - 2
    if not having[1:-1].all() or (spared := (k + 1) * having[k + 1] / having[1]) >= 1:
        return None
    r = np.arange(1, k + 1)
    turing = (r + 1) * having[r + 1] / having[r]
    ratios = (turing / r - spared) / (1 - spared)
    return np.r_[1, ratios, 1] if ((ratios > 0) & (ratios < 1)).all() else None
