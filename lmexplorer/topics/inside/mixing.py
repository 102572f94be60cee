"""A mixture made ready for sliders: all that does not depend on the weights is worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.mixture.model import Mixture, MixtureSettings
from lmexplorer.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class PreparedMixture:
    mixture: Mixture
    fitted: Mixture
    """The same under EM's weights."""
    best: float
    """The dev perplexity under EM's weights."""
    alone: list[float]
    """The dev perplexity of each member and cache by itself."""
    held_out: bool
    """False if training text had to stand in for a dev text."""
    context: Ints
    distributions: Floats
    """(member or cache, word) after the context."""


def prepare_mixture(
    models: Sequence[Model], corpus: Corpus | None, context: str, monitor: Monitor = SILENT
) -> PreparedMixture:
    """Of one mixture as it is, or of other models with a cache."""
    mixture = models[0]
    if not isinstance(mixture, Mixture):
        assert corpus is not None
        mixture = registry.train(corpus, "mixture", MixtureSettings(), monitor, models)
        assert isinstance(mixture, Mixture)
    fitted = mixture.reweighted(())
    alone = [part.tuning_perplexity for part in _parts(mixture)]
    return PreparedMixture(
        mixture, fitted, fitted.tuning_perplexity, alone, mixture.held_out, *_forecast(mixture, context)
    )


def with_context(prepared: PreparedMixture, context: str, monitor: Monitor = SILENT) -> PreparedMixture:
    ids, distributions = _forecast(prepared.mixture, context)
    return replace(prepared, context=ids, distributions=distributions)


def _parts(mixture: Mixture) -> list[Mixture]:
    return [mixture.reweighted(only) for only in np.eye(len(mixture.weights)).tolist()]


def _forecast(mixture: Mixture, context: str) -> tuple[Ints, Floats]:
    ids = mixture.vocabulary.context(context)
    return ids, np.array([part.distribution(ids) for part in _parts(mixture)])
