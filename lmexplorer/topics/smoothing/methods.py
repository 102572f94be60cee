"""The smoothing methods on offer, and trying one out without putting it on the shelf."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.lookup import Lookup
from lmexplorer.models.ngram.smoother import Smoother
from lmexplorer.models.scoring.score import Score
from lmexplorer.text.corpus import Corpus

RAW = "mle"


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


@dataclass(eq=False)
class AdjustableModel:
    """A model and its dev score, ready to be tried under other settings."""

    model: Model
    dev: Score | None
    _lookup: Lookup | None = None
    _last: tuple[Record, "AdjustableModel"] | None = None

    def adjusted(self, corpus: Corpus, changes: Record) -> "AdjustableModel":
        """The dev text is looked up once, so each further step only applies the formula again."""
        if not (changes and isinstance(self.model, Smoother)):
            return self
        if self._last is None or self._last[0] != changes:
            model = self.model.adjusted(**changes)
            model.training = self.model.training
            if self.dev and self._lookup is None:
                self._lookup = model.look_up(corpus.dev)
            self._last = (
                changes,
                AdjustableModel(model, model.score_of(self._lookup) if self._lookup else None),
            )
        return self._last[1]


def adjust_all(
    corpus: Corpus, models: Mapping[str, AdjustableModel], changes: Mapping[str, Record]
) -> dict[str, AdjustableModel]:
    """Changes that no longer fit their model, such as the weights of another order, are passed over."""
    adjusted = dict(models)
    for key, adjustable in models.items():
        with suppress(UserError):
            adjusted[key] = adjustable.adjusted(corpus, changes.get(key, {}))
    return adjusted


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
