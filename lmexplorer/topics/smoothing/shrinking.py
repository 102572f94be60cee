"""What pruning and quantising save in bytes, and cost in perplexity."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor, ProgressOnly
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models.ngram.lookup import Lookup, LookupBatch
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.topics.measurements import Plan, PlanInputs
from lmexplorer.topics.smoothing.methods import smoothed, smoothers


@dataclass(frozen=True)
class ShrinkSettings(Settings):
    order: int = setting(3, "The n of the n-gram.", low=2, high=10)
    thresholds: tuple[int, ...] = setting(
        (1, 2, 5),
        "Each number gives a model without the n-grams that were seen that often or less.",
        label="Prune counts up to",
        low=1,
        high=1_000_000,
        more=True,
    )
    bits: tuple[int, ...] = setting(
        (8, 6, 4), "Each number gives a model rounded to that many bits.", low=4, high=8, more=True
    )

    def prunings(self) -> list[tuple[int, ...]]:
        """From none to the hardest. The mildest threshold is also tried with the bigrams spared."""
        thresholds = sorted(set(self.thresholds))
        mild = [(0, 0, each) for each in thresholds[:1] if self.order > 2]
        return [(), *mild, *((0, each) for each in thresholds)]


def shrinkable() -> list[str]:
    return [name for name, kind in smoothers().items() if issubclass(kind.settings_type, NgramSettings)]


@dataclass(frozen=True)
class SizePoint:
    settings: Record
    ngrams: int
    bytes: int
    """As many as saving the model would write."""
    bits_per_token: float
    """On the dev text, as the model gives them."""
    mean_error: float
    """How far from 1 the probabilities after a history add up."""
    worst_error: float
    excess_bits: float = 0.0
    """What a dev token gains, on average, from distributions that add up to more than 1."""


@dataclass(frozen=True)
class SizePlan(Plan[SizePoint]):
    """Trains one method under each pruning and each rounding."""

    kind = "size"

    method: str
    settings: ShrinkSettings

    def run(self, inputs: PlanInputs, done: Sequence[SizePoint], monitor: Monitor) -> None:
        corpus = inputs.required_corpus()
        if not len(corpus.dev):
            raise UserError("Perplexity needs text that training has not seen: give the corpus a dev share.")
        roundings = [None, *sorted(set(self.settings.bits), reverse=True)]
        todo = list(product(roundings, self.settings.prunings()))[len(done) :]
        for n, (bits, prune) in enumerate(todo):
            stage = ProgressOnly(monitor.step(n, len(todo)))
            model = smoothed(corpus, self.method, self.settings.order, stage, prune=prune, bits=bits)
            sums = model.backoff_form().sums() if bits else np.ones(1)
            errors = np.abs(sums - 1)
            point = SizePoint(
                settings=model.settings.values(),
                ngrams=sum(len(level) for level in model.trie.levels),
                bytes=model.file_size(),
                bits_per_token=model.score(corpus.dev).bits_per_token,
                mean_error=float(errors.mean()),
                worst_error=float(errors.max()),
                excess_bits=_excess_bits(model, sums, corpus.dev) if bits else 0.0,
            )
            monitor.publish(point)

    @classmethod
    def restore(cls, record: Record) -> Self:
        return cls(str(record["method"]), ShrinkSettings.parse(record["settings"]))

    def restore_point(self, record: Record) -> SizePoint:
        return SizePoint(**record)


def _excess_bits(model: Smoother, sums: Floats, ids: Ints) -> float:
    """The mean log₂ of the sum of each token's distribution. `sums` are the `BackoffTable`'s."""
    first_of_level = np.cumsum([1, *(len(level) for level in model.trie.levels)])
    totals = np.full(len(ids), sums[0])

    def fill(batch: LookupBatch) -> None:  # longer histories come later
        histories = batch.match.histories[batch.match.history[batch.pair]]
        totals[batch.tokens] = sums[first_of_level[batch.n - 2] + histories]

    Lookup(model.trie, model.vocabulary, ids, keep=False).visit(model.order, fill)
    return float(np.log2(totals[model.vocabulary.scored(ids)]).mean())
