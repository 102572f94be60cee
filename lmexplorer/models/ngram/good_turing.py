"""Good-Turing smoothing (Good, 1953): every count r becomes r* = (r + 1) Nᵣ₊₁ / Nᵣ."""

from lmexplorer.core.monitor import Monitor
from lmexplorer.models.ngram.counts_of_counts import FALLBACK_SLOPE, counts_of_counts, turing
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother


class GoodTuring(Smoother[NgramSettings]):
    name = "good-turing"
    title = "Good-Turing"
    summary = "Adjusts each count by how many n-grams were seen once more; unseen words share alike."
    backs_off = False

    def formula(self, at: Evidence, lower: Value) -> Value:
        fit = counts_of_counts(self.trie, at.n, self.vocabulary)
        same, following = fit.terms(at.whole_count)
        estimate = turing(at.count, at.named(same, "N", "r"), at.named(following, "N", "r+1"))
        remark = (
            "Nᵣ is how many n-grams were seen r times, or an estimate of that where the counts of counts "
            "are sparse. Seen n-grams are scaled by a factor z, which keeps the total number of tokens."
        )
        adjusted = at.define(
            at.if_seen(at.named(fit.scale, "z") * estimate, estimate), "c*", of="hw", remark=remark
        )
        of_seen = at.named(at.sum(fit.adjusted(at.followers)), "Σc*", "seen", of="h")
        of_unseen = (at.named(self.vocabulary.size, "V") - at.types) * at.named(
            fit.adjusted_unseen, "c*", "0"
        )
        return adjusted / at.define(of_seen + of_unseen, "c*", remark="The sum of all adjusted counts here.")

    def learn(self, monitor: Monitor) -> None:
        lowest = min(self.order, 2) if self.vocabulary.conventions.start else 1
        fits = {n: counts_of_counts(self.trie, n, self.vocabulary) for n in range(lowest, self.order + 1)}
        failed = [n for n, fit in fits.items() if len(fit.r) and not fit.line]
        self.announce_fallback(monitor, failed, f"a line of slope {FALLBACK_SLOPE:g} is assumed")
