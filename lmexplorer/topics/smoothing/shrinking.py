"""What pruning and quantising save in bytes, and cost in perplexity."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models.ngram.smoother import NgramSettings
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.smoothing.methods import smoothed, smoothers


@dataclass(frozen=True)
class Shrinking(Settings):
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


def shrink(corpus: Corpus, name: str, options: Shrinking, monitor: Monitor = SILENT) -> list[Record]:
    """Train, measure and publish each model. Its `bytes` are those that saving it would write."""
    if not len(corpus.dev):
        raise UserError("Perplexity needs text that training has not seen: give the corpus a dev share.")
    plans, points = list(product([None, *sorted(set(options.bits), reverse=True)], options.prunings())), []
    for i, (bits, prune) in enumerate(plans):
        stage = monitor.part(i / len(plans), (i + 1) / len(plans))
        model = smoothed(corpus, name, options.order, stage, prune=prune, bits=bits)
        errors = np.abs(model.backoff_form().sums() - 1) if bits else np.zeros(1)
        points.append(
            {
                "settings": model.settings.values(),
                "ngrams": sum(len(level) for level in model.trie.levels),
                "bytes": model.file_size(),
                "bits_per_token": model.score(corpus.dev).bits_per_token,
                "mean_error": float(errors.mean()),
                "worst_error": float(errors.max()),
            }
        )
        monitor.publish(points[-1])
    return points
