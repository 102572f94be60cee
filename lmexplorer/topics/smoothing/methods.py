"""The smoothing methods on offer, and trying one out without putting it on the shelf."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.lookup import Lookup
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.scoring.score import Score, perplexity_of
from lmexplorer.text.corpus import Corpus

RAW = "mle"
_LONG_DEV = 500_000
"""Beyond this many tokens a step waits on memory, and single precision still gives six digits."""


def smoothers() -> dict[str, type[Smoother]]:
    """Every registered method that smooths, by name."""
    slow_to_import = [name for name, path in registry.MODELS.items() if not path.startswith("ngram.")]
    kinds = (registry.model_type(name) for name in registry.names() if name not in slow_to_import)
    return {kind.name: kind for kind in kinds if issubclass(kind, Smoother) and kind.name != RAW}


def smoothed(corpus: Corpus, name: str, order: int, monitor: Monitor = SILENT, **settings: Any) -> Smoother:
    chosen = registry.model_type(name).settings_type.parse({"order": order, **settings})
    model = registry.train(corpus, name, chosen, monitor)
    assert isinstance(model, Smoother)
    return model


class DevPerplexity(NamedTuple):
    """The part of a `Score` that is shown beside sliders."""

    perplexity: float
    zero: str = ""


Dev = Score | DevPerplexity | None


@dataclass(eq=False)
class AdjustableModel:
    """A model and its dev score, ready to be tried under other settings. It remembers the last trial."""

    model: Model
    dev: Score | None
    _lookup: Lookup | None = None
    _adjusted: tuple[Record, Model] | None = None
    _scored: tuple[Model, Dev] | None = None

    def adjusted(self, changes: Record) -> Model:
        """Changes that no longer fit the model, such as the weights of another order, are passed over."""
        if not (changes and isinstance(self.model, Smoother)):
            return self.model
        if self._adjusted is None or self._adjusted[0] != changes:
            try:
                model = self.model.adjusted(**changes)
            except UserError:
                return self.model
            model.training = self.model.training
            self._adjusted = changes, model
        return self._adjusted[1]

    def dev_of(self, adjusted: Model, corpus: Corpus) -> Dev:
        """The dev text is looked up once, so each further step only applies the formula again."""
        if adjusted is self.model or not (self.dev and isinstance(adjusted, Smoother)):
            return self.dev
        scored = self._scored
        if scored is None or scored[0] is not adjusted:
            dtype = np.float32 if len(corpus.dev) > _LONG_DEV else np.float64
            self._lookup = self._lookup or adjusted.look_up(corpus.dev, dtype)
            scored = self._scored = adjusted, _perplexity(adjusted, self._lookup)
        return scored[1]


def _perplexity(model: Smoother, lookup: Lookup) -> Dev:
    bits = math.inf if lookup.has_impossible_token else model.total_bits(lookup)
    if math.isinf(bits):
        if lookup.dtype is np.float32 and not lookup.has_impossible_token:
            return model.score(lookup.ids)  # a probability may only be too small for single precision
        return model.score_of(lookup)  # which finds the token to blame
    return DevPerplexity(perplexity_of(bits / model.vocabulary.tokens_in(lookup.ids)))


def adjust_all(originals: Mapping[str, AdjustableModel], changes: Mapping[str, Record]) -> dict[str, Model]:
    return {key: original.adjusted(changes.get(key, {})) for key, original in originals.items()}


def score_all(
    originals: Mapping[str, AdjustableModel], adjusted: Mapping[str, Model], corpus: Corpus
) -> dict[str, Dev]:
    return {key: original.dev_of(adjusted[key], corpus) for key, original in originals.items()}


def train_methods(
    corpus: Corpus, order: int, names: Sequence[str], monitor: Monitor = SILENT
) -> tuple[Smoother, dict[str, AdjustableModel]]:
    """The unsmoothed model, and each method with its default settings."""
    counts_of(corpus, order, monitor.part(0, 0.4))
    models = {}
    for i, name in enumerate(names):
        stage = monitor.part(0.4, 1).step(i, len(names))
        model = smoothed(corpus, name, order, stage)
        models[name] = AdjustableModel(
            model, model.score(corpus.dev) if model.normalised and len(corpus.dev) else None
        )
    return smoothed(corpus, RAW, order), models
